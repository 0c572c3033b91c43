//===- Numbering.cpp - Numbers the ids that the ranks hold ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/ranks/Numbering.h"
#include "io/Numbers.h"
#include "io/Text.h"

namespace vyre::rt::detail {

Result<SpreadIds> numberHeldIntegers(const Ranks &ranks, HeldEdges &held,
                                     std::vector<uint64_t> &nodes) {
  PagedArray<uint64_t> values = held.integers.takeKeys();
  nodes.reserve(values.size());
  values.drain([&](size_t i) { nodes.push_back(values[i]); });
  VYRE_LET(keys, numberKeys<uint64_t>(
                     ranks, nodes.size(), [&](size_t i) { return nodes[i]; },
                     [&](size_t i, uint64_t node) { nodes[i] = node; }));
  values.append(keys.own.data(), keys.own.size());
  return SpreadIds(ranks, keys.starts, sortedIds(std::move(values)));
}

namespace {

/// Gives each distinct spelling one home, which orders it for all ranks.
class TextNumbering {
public:
  TextNumbering(const Ranks &ranks, SharedInput &input,
                std::vector<uint64_t> &nodes)
      : ranks(ranks), input(input), nodes(nodes) {}

  Result<SpreadIds> run(bool hasNames, FileMessages &whole);

private:
  Status findHomes();
  Result<SpreadIds> orderNames();
  Result<SpreadIds> orderNumerals(FileMessages &whole);

  const Ranks &ranks;
  SharedInput &input;
  /// Until the end, the number of each held id among `spellings`.
  std::vector<uint64_t> &nodes;
  IdSurvey survey;
  SortedKeys<std::string> spellings;
  /// For each own spelling.
  std::vector<IdSurvey::Place> firsts;
  std::vector<uint64_t> ownNodes;
};

} // namespace

Status TextNumbering::findHomes() {
  HeldEdges &held = *input.held;
  held.widenToNames();
  StringList ids = held.names.takeKeys();
  std::vector<uint64_t> positions;
  std::vector<bool> isInteger;
  held.forEachEnd([&](uint64_t position, uint32_t id) {
    if (id == positions.size()) {
      positions.push_back(position);
      isInteger.push_back(parseNumeral(ids[id]).has_value());
    }
    if (isInteger[id])
      survey.noteInteger(position % 2);
  });

  nodes.resize(ids.size());
  VYRE_LET(keys, numberKeys<std::string>(
                     ranks, ids.size(), [&](size_t i) { return ids[i]; },
                     [&](size_t i, uint64_t number) { nodes[i] = number; }));
  spellings = std::move(keys);
  firsts.assign(spellings.own.size(), {UINT64_MAX, 0});
  struct Sighting {
    uint64_t number;
    IdSurvey::Place place;
  };
  return scatter<Sighting>(
      ranks, nodes.size(),
      [&](size_t i, auto send) {
        uint64_t above = input.linesBefore[input.pieceOf(positions[i])];
        send(ownerOf(spellings.starts, nodes[i]),
             {nodes[i], {positions[i], above + held.firstLines[i]}});
      },
      [&](std::span<const Sighting> sightings) {
        for (auto [number, place] : sightings)
          if (auto &first = firsts[number - spellings.starts[ranks.rank()]];
              place.position < first.position)
            first = place;
      });
}

Result<SpreadIds> TextNumbering::orderNames() {
  VYRE_LET(order, numberKeys<uint64_t>(
                      ranks, firsts.size(),
                      [&](size_t i) { return firsts[i].position; },
                      [&](size_t i, uint64_t node) { ownNodes[i] = node; }));
  std::vector<std::string> names(order.own.size());
  using Name = std::pair<uint64_t, std::string>;
  VYRE_TRY(scatter<Name>(
      ranks, ownNodes.size(),
      [&](size_t i, auto send) {
        send(ownerOf(order.starts, ownNodes[i]),
             {ownNodes[i], std::move(spellings.own[i])});
      },
      [&](std::span<Name> items) {
        for (auto &[node, name] : items)
          names[node - order.starts[ranks.rank()]] = std::move(name);
      }));
  spellings.own = std::vector<std::string>();
  IdTable<std::string_view> table;
  table.insertAll(
      names.size(), [&](size_t i) { return std::string_view(names[i]); },
      [](size_t, uint32_t) {});
  return SpreadIds(ranks, order.starts, nameIds(std::move(table)));
}

Result<SpreadIds> TextNumbering::orderNumerals(FileMessages &whole) {
  // Ids that differ only in leading zeros must be found on one rank.
  VYRE_LET(order,
           numberKeys<std::string>(
               ranks, firsts.size(),
               [&](size_t i) { return parseNumeral(spellings.own[i])->text; },
               [&](size_t i, uint64_t node) { ownNodes[i] = node; },
               precedesNumeral,
               [](std::string_view left, std::string_view right) {
                 return compareValues(left, right) < 0;
               }));
  StringList numerals;
  for (const std::string &numeral : order.own)
    numerals.push(numeral);
  SharedIds own = sortedIds(std::move(numerals));
  VYRE_LET(warnings, gather(ranks, describeTwins(*own)));
  if (auto first = std::ranges::find_if(
          warnings, [](const auto &warning) { return warning.has_value(); });
      first != warnings.end())
    whole.warnAt(0, **first);
  return SpreadIds(ranks, order.starts, own);
}

Result<SpreadIds> TextNumbering::run(bool hasNames, FileMessages &whole) {
  VYRE_TRY(findHomes());
  for (size_t i = 0; i < firsts.size(); ++i)
    survey.classify(spellings.own[i], firsts[i]);
  VYRE_LET(surveys, gather(ranks, survey));
  IdSurvey all;
  for (const IdSurvey &each : surveys)
    all.merge(each);
  VYRE_LET(areNames,
           all.decide(hasNames, input.lastEdge,
                      [&](IdSurvey::Place place) -> const FileMessages & {
                        return input.fileOf(place.position).messages;
                      }));
  ownNodes.resize(firsts.size());
  VYRE_LET(ids, areNames ? orderNames() : orderNumerals(whole));
  VYRE_LET(found, lookUp(ranks, spellings.starts, ownNodes, nodes));
  nodes = std::move(found);
  return std::move(ids);
}

Result<SpreadIds> numberHeldText(const Ranks &ranks, SharedInput &input,
                                 bool hasNames, FileMessages &whole,
                                 std::vector<uint64_t> &nodes) {
  return TextNumbering(ranks, input, nodes).run(hasNames, whole);
}

} // namespace vyre::rt::detail
