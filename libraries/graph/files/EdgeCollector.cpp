//===- EdgeCollector.cpp - Edges between ids of any kind ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/EdgeCollector.h"
#include "io/Text.h"

namespace vyre::rt::detail {

/// Enough work to be worth a thread.
static constexpr size_t batchIds = size_t{1} << 16;
static constexpr size_t batchBytes = size_t{1} << 20;

void EdgeCollector::add(Integer source, Integer target) {
  bool negative = anyNegative, pastSigned = anyPastSigned;
  for (Integer id : {source, target}) {
    negative |= id.negative;
    pastSigned |= !id.negative && id.bits >> 63;
  }
  if (form == Form::Text || (negative && pastSigned)) {
    widenToText();
    addText(source.toString(), target.toString());
    return;
  }
  anyNegative = negative;
  anyPastSigned = pastSigned;
  if (form == Form::Small) {
    integers = tabulateIntegers(edges);
    form = Form::Integers;
  }
  filling.integers.push_back(source.bits);
  filling.integers.push_back(target.bits);
  if (filling.integers.size() == batchIds)
    submit();
}

void EdgeCollector::add(std::string_view source, std::string_view target) {
  if (form != Form::Text) {
    std::optional<Integer> from = parsePlainInteger(source),
                           to = parsePlainInteger(target);
    if (from && to)
      return from->negative || to->negative ? add(*from, *to)
                                            : add(from->bits, to->bits);
    widenToText();
  }
  addText(source, target);
}

void EdgeCollector::addText(std::string_view source, std::string_view target) {
  filling.names.push(source);
  filling.names.push(target);
  filling.lines.push_back(lines.lineNumber());
  if (filling.names.size() == batchIds ||
      filling.names.byteCount() > batchBytes)
    submit();
}

void EdgeCollector::widenToText() {
  if (form == Form::Text)
    return;
  flush();
  if (form == Form::Small)
    integers = tabulateIntegers(edges);
  form = Form::Text;
  // Both tables number by first appearance, so the edges stay as they are.
  PagedArray<uint64_t> values = integers.takeKeys();
  if (!values.empty())
    survey.noteIntegers(values.size());
  values.drain([&](size_t i) {
    std::string text =
        Integer{values[i], anyNegative && values[i] >> 63}.toString();
    std::string_view id = text;
    uint32_t number = 0;
    names.insert({&id, 1}, &number);
  });
}

void EdgeCollector::submit() {
  worker.wait();
  std::swap(filling, working);
  worker.start([this] { tabulate(working); });
}

void EdgeCollector::flush() {
  worker.wait();
  tabulate(filling);
}

template <typename Key>
void EdgeCollector::appendEdges(IdTable<Key> &table, std::span<const Key> ids) {
  tooManyNodes |= table.keys().size() + ids.size() > Csr::maxNodes;
  if (tooManyNodes)
    return;
  uint32_t numbers[IdTable<Key>::maxBatch];
  table.insert(ids, numbers);
  for (size_t i = 0; i + 1 < ids.size(); i += 2)
    edges.list.push({numbers[i], numbers[i + 1]});
}

void EdgeCollector::tabulate(Batch &batch) {
  constexpr size_t step = IdTable<uint64_t>::maxBatch;
  for (std::span<const uint64_t> rest = batch.integers; !rest.empty();) {
    size_t count = std::min(step, rest.size());
    appendEdges(integers, rest.first(count));
    rest = rest.subspan(count);
  }
  for (size_t first = 0; first < batch.names.size(); first += step) {
    size_t count = std::min(step, batch.names.size() - first);
    std::string_view ids[step];
    for (size_t i = 0; i < count; ++i) {
      ids[i] = batch.names[first + i];
      if (!survey.hasInteger(i % 2) && !isLetter(ids[i][0]) &&
          parseNumeral(ids[i]))
        survey.noteInteger(i % 2);
    }
    size_t known = names.keys().size(), firstEdge = edges.list.size();
    appendEdges<std::string_view>(names, {ids, count});
    for (size_t i = 0; known < names.keys().size(); ++i) {
      Edge edge = edges.list[firstEdge + i / 2];
      if ((i % 2 ? edge.target : edge.source) == known) {
        survey.classify(ids[i],
                        {2 * firstEdge + i, batch.lines[(first + i) / 2]});
        ++known;
      }
    }
  }
  if (!batch.lines.empty())
    lastLine = batch.lines.back();
  batch.integers.clear();
  batch.names.clear();
  batch.lines.clear();
}

/// The values of `numerals`, if they are plain and fit signed 64 bits.
static std::optional<PagedArray<uint64_t>>
signedValuesOf(const StringList &numerals) {
  PagedArray<uint64_t> values;
  for (size_t i = 0; i < numerals.size(); ++i) {
    std::optional<Integer> value = parsePlainInteger(numerals[i]);
    if (!value || (!value->negative && value->bits >> 63))
      return std::nullopt;
    values.push(value->bits);
  }
  return values;
}

static StringList numeralsOf(StringList spellings) {
  StringList numerals;
  for (size_t i = 0; i < spellings.size(); ++i)
    numerals.push(parseNumeral(spellings[i])->text);
  return numerals;
}

Result<SharedIds> EdgeCollector::numberText() {
  VYRE_LET(areNames,
           survey.decide(
               hasNames, {0, lastLine},
               [&](IdSurvey::Place) -> const FileMessages & { return lines; }));
  if (areNames)
    return nameIds(std::move(names));
  StringList numerals = numeralsOf(names.takeKeys());
  if (std::optional<PagedArray<uint64_t>> values = signedValuesOf(numerals)) {
    numerals = {};
    return numberIntegers(edges, std::move(*values), true);
  }
  SharedIds ids = numberNumerals(edges, numerals);
  if (std::optional<std::string> twins = describeTwins(*ids))
    lines.warnAt(0, *twins);
  return ids;
}

Result<EdgeCollector::Numbered> EdgeCollector::finish() {
  if (hasNames)
    widenToText();
  flush();
  filling = {};
  working = {};
  edges.kinds = std::move(kinds);
  if (tooManyNodes || edges.list.size() > Csr::maxArcs)
    return lines.errorAt(0, "the graph is past the limit of ", Csr::maxNodes,
                         " nodes or ", Csr::maxArcs, " arcs");
  Result<SharedIds> ids =
      form == Form::Small ? numberSmallIntegers(edges)
      : form == Form::Integers
          ? numberIntegers(edges, integers.takeKeys(), anyNegative)
          : numberText();
  if (!ids)
    return tl::make_unexpected(ids.error());
  return Numbered{std::move(edges), std::move(*ids)};
}

} // namespace vyre::rt::detail
