//===- ProblemFile.cpp - Reads a problem from JSON ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/Files.h"
#include "io/JsonKeys.h"
#include "io/JsonReader.h"
#include "io/LineReader.h"
#include "io/Text.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace vyre::rt::ifds {
using namespace rt::detail;

namespace {

using Column = std::vector<uint32_t>;
using TableOfCalls = Tables<Column>::Calls;
using Pairs = Tables<Column>::Pairs;

class ProblemReader {
public:
  ProblemReader(JsonReader &json, const ReadOptions &options)
      : json(json), options(options) {}

  Result<Problem> read();

private:
  /// Of `blocks` or `facts`.
  struct Sizes {
    Column numbers;
    bool isList = false;
  };

  Status readMember(const std::string &key);
  /// A value that is just left unread would not be checked.
  Status skipValue() {
    VYRE_TRY(json.raw());
    return {};
  }
  Status readSize(Column &sizes);
  Status readSizes(Sizes &sizes);
  Status readField(Column &column);
  /// `readMore` takes one element after the fields, if it is given.
  Status readRow(std::string_view shape, std::initializer_list<Column *> fields,
                 const std::function<Status()> &readMore = {});
  Status readTable(std::string_view shape,
                   std::initializer_list<Column *> fields) {
    return json.array([&] {
      rowPlaces->push_back(json.offset());
      return readRow(shape, fields);
    });
  }
  Status readCalls(TableOfCalls &calls, Pairs &pairs);
  Status readSeeds();
  Status readStrings(std::vector<std::string> &names);
  Status readNames();
  Status makeLayout();
  Status checkRanges();

  JsonReader &json;
  const ReadOptions &options;
  /// Where each key's value starts.
  std::map<std::string, uint32_t> places;
  /// Where each row of each table starts, and of the table that is being read.
  std::map<std::string, Column> rowPlacesOf;
  Column *rowPlaces = nullptr;
  Problem problem;
  Column procs;
  Sizes blocks, facts;
  Pairs returnPairs;
  std::vector<std::pair<Node, uint32_t>> seeds;
};

constexpr const char *skipAdvice =
    "; correct the row, or pass --skip-invalid to leave such rows out";

Status ProblemReader::readSize(Column &sizes) {
  VYRE_LET(size, json.natural(UINT32_MAX));
  sizes.push_back(size);
  return {};
}

Status ProblemReader::readSizes(Sizes &sizes) {
  sizes.isList = json.type() == JsonReader::Type::Array;
  auto readOne = [&] { return readSize(sizes.numbers); };
  return sizes.isList ? json.array(readOne) : readOne();
}

Status ProblemReader::readField(Column &column) {
  VYRE_LET(value, json.number());
  if (std::trunc(value) != value)
    return json.expected("a whole number");
  bool fits = value >= 0 && value <= UINT32_MAX;
  if (!fits && !options.skipsInvalid)
    return json.error(value < 0 ? "a negative field" : "a field past 32 bits",
                      " is out of range", skipAdvice);
  // No proc, block, fact or site is this large, so the row will be skipped.
  column.push_back(fits ? uint32_t(value) : UINT32_MAX);
  return {};
}

Status ProblemReader::readRow(std::string_view shape,
                              std::initializer_list<Column *> fields,
                              const std::function<Status()> &readMore) {
  if (json.type() != JsonReader::Type::Array)
    return json.expected(shape);
  size_t count = 0;
  VYRE_TRY(json.array([&]() -> Status {
    if (size_t field = count++; field < fields.size())
      return readField(*fields.begin()[field]);
    return readMore && count == fields.size() + 1 ? readMore() : Status();
  }));
  if (count < fields.size() || count > fields.size() + bool(readMore))
    return json.error("expected ", shape, ", found ", count,
                      count == 1 ? " element" : " elements");
  return {};
}

Status ProblemReader::readCalls(TableOfCalls &calls, Pairs &pairs) {
  std::function<Status()> readList = [&]() -> Status {
    if (json.type() == JsonReader::Type::Null)
      return skipValue();
    size_t before = pairs.from.size();
    VYRE_TRY(json.array(
        [&] { return readRow("[from, to]", {&pairs.from, &pairs.to}); }));
    calls.pairs.back() = pairs.from.size() - before;
    return {};
  };
  return json.array([&] {
    rowPlaces->push_back(json.offset());
    calls.pairs.push_back(noList);
    return readRow("[src_proc, src_block, dst_proc, dst_block, site], perhaps "
                   "with a list of pairs",
                   {&calls.srcProc, &calls.srcBlock, &calls.dstProc,
                    &calls.dstBlock, &calls.site},
                   readList);
  });
}

Status ProblemReader::readSeeds() {
  problem.seeds.clear();
  Column fields;
  return json.array([&]() -> Status {
    fields.clear();
    if (json.type() != JsonReader::Type::Array)
      return json.expected("a seed as [proc, block, fact]");
    VYRE_TRY(json.array([&] { return readSize(fields); }));
    if (fields.size() != 3)
      return json.error("expected a seed as [proc, block, fact], found ",
                        fields.size(), " numbers");
    seeds.push_back({{fields[0], fields[1], fields[2]}, json.offset()});
    return {};
  });
}

Status ProblemReader::readStrings(std::vector<std::string> &names) {
  return json.array([&]() -> Status {
    VYRE_LET(name, json.string());
    names.emplace_back(name);
    return {};
  });
}

Status ProblemReader::readNames() {
  static constexpr std::string_view known[] = {"procs", "blocks", "facts"};
  JsonKeys keys(json, known, JsonKeys::Remarks::Scalars);
  Names &names = problem.names;
  VYRE_TRY(json.object([&](std::string_view given) -> Status {
    std::string key = lowerCase(trim(given));
    VYRE_TRY(keys.note(key));
    if (key == "procs")
      return readStrings(names.procs = {});
    if (key != "blocks" && key != "facts")
      return skipValue();
    auto &lists = (key == "blocks" ? names.blocks : names.facts) = {};
    return json.array([&] { return readStrings(lists.emplace_back()); });
  }));
  return keys.check(options.warn);
}

Status ProblemReader::readMember(const std::string &key) {
  auto &[intra, kill, gen, flow, inter, call, ret, pair] = problem.tables;
  rowPlaces = &rowPlacesOf[key];
  if (key == "procs")
    return readSize(procs);
  if (key == "blocks" || key == "facts")
    return readSizes(key == "blocks" ? blocks : facts);
  if (json.type() == JsonReader::Type::Null)
    return skipValue();
  if (key == "intra")
    return readTable("[proc, src, dst]", {&intra.proc, &intra.src, &intra.dst});
  if (key == "kill" || key == "gen") {
    auto &rules = key == "kill" ? kill : gen;
    return readTable("[proc, block, fact]",
                     {&rules.proc, &rules.block, &rules.fact});
  }
  if (key == "flow")
    return readTable("[proc, block, from, to]",
                     {&flow.proc, &flow.block, &flow.from, &flow.to});
  if (key == "inter")
    return readTable(
        "[src_proc, src_block, dst_proc, dst_block]",
        {&inter.srcProc, &inter.srcBlock, &inter.dstProc, &inter.dstBlock});
  if (key == "call")
    return readCalls(call, pair);
  if (key == "return")
    return readCalls(ret, returnPairs);
  if (key == "seeds")
    return readSeeds();
  if (key == "names")
    return readNames();
  places.erase(key);
  return skipValue();
}

Status ProblemReader::makeLayout() {
  for (const char *key : {"procs", "blocks", "facts"})
    if (!places.contains(key))
      return json.error("the problem has no '", key, "'");
  for (auto [key, sizes] : {std::pair("blocks", &blocks), {"facts", &facts}})
    if (sizes->isList && sizes->numbers.size() != procs[0])
      return json.errorAt(places[key], "expected the ", key, " of ", procs[0],
                          " procs, found a list of ", sizes->numbers.size());
  auto hasZero = [](const Sizes &sizes) {
    return std::ranges::count(sizes.numbers, 0u) != 0;
  };
  uint32_t place = places[hasZero(blocks)  ? "blocks"
                          : hasZero(facts) ? "facts"
                                           : "procs"];
  Result<Layout> layout = Layout::make(procs[0], std::move(blocks.numbers),
                                       std::move(facts.numbers));
  if (!layout)
    return json.errorAt(place, layout.error().message);
  problem.layout = std::move(*layout);
  return {};
}

Status ProblemReader::checkRanges() {
  const Tables<Column> &tables = problem.tables;
  auto checkRows = [&](const char *key, auto checkRow) -> Status {
    const Column &starts = rowPlacesOf[key];
    for (size_t row = 0; row < starts.size(); ++row)
      if (Status status = checkRow(row); !status)
        return json.errorAt(starts[row], key, ": ", status.error().message,
                            skipAdvice);
    return {};
  };
  auto checkEdge = [&](Node from, Node to) -> Status {
    VYRE_TRY(problem.layout.numberOf(from));
    VYRE_TRY(problem.layout.numberOf(to));
    return {};
  };
  auto checkCrossing = [&](const Tables<Column>::Inter &edges, size_t row,
                           uint32_t from, uint32_t to) {
    return checkEdge({edges.srcProc[row], edges.srcBlock[row], from},
                     {edges.dstProc[row], edges.dstBlock[row], to});
  };
  auto checkRules = [&](const char *key, const Tables<Column>::Rules &rules) {
    return checkRows(key, [&](size_t row) {
      Node node{rules.proc[row], rules.block[row], rules.fact[row]};
      return checkEdge(node, node);
    });
  };
  size_t pair = 0;
  auto checkCalls = [&](const char *key, const TableOfCalls &calls) {
    return checkRows(key, [&](size_t row) -> Status {
      if (calls.site[row] > maxSite)
        return fail(ErrorKind::BadInput, "site ", calls.site[row],
                    " is out of range: the last is ", maxSite);
      uint32_t count = calls.pairs[row] == noList ? 0 : calls.pairs[row];
      for (size_t end = pair + count; pair < end; ++pair)
        VYRE_TRY(checkCrossing(calls, row, tables.pair.from[pair],
                               tables.pair.to[pair]));
      return checkCrossing(calls, row, 0, 0);
    });
  };

  VYRE_TRY(checkRows("intra", [&](size_t row) {
    const auto &[proc, src, dst] = tables.intra;
    return checkEdge({proc[row], src[row], 0}, {proc[row], dst[row], 0});
  }));
  VYRE_TRY(checkRules("kill", tables.kill));
  VYRE_TRY(checkRules("gen", tables.gen));
  VYRE_TRY(checkRows("flow", [&](size_t row) {
    const auto &[proc, block, from, to] = tables.flow;
    return checkEdge({proc[row], block[row], from[row]},
                     {proc[row], block[row], to[row]});
  }));
  VYRE_TRY(checkRows("inter", [&](size_t row) {
    return checkCrossing(tables.inter, row, 0, 0);
  }));
  VYRE_TRY(checkCalls("call", tables.call));
  return checkCalls("return", tables.ret);
}

Result<Problem> ProblemReader::read() {
  static constexpr std::string_view known[] = {
      "procs", "blocks", "facts", "intra",  "kill",  "gen",
      "flow",  "inter",  "call",  "return", "names", "seeds"};
  JsonKeys keys(json, known, JsonKeys::Remarks::Scalars);
  VYRE_TRY(json.object([&](std::string_view given) -> Status {
    std::string key = lowerCase(trim(given));
    if (!places.emplace(key, json.offset()).second)
      return json.error("the key ", quote(key), " comes twice");
    // A null holds no rows, under whatever key.
    if (json.type() != JsonReader::Type::Null)
      VYRE_TRY(keys.note(key));
    return readMember(key);
  }));
  VYRE_TRY(keys.check(options.warn));
  VYRE_TRY(makeLayout());
  for (auto [seed, place] : seeds) {
    Result<uint32_t> node = problem.layout.numberOf(seed);
    if (!node)
      return json.errorAt(place, "seed [", seed.proc, ", ", seed.block, ", ",
                          seed.fact, "]: ", node.error().message);
    problem.seeds.push_back(*node);
  }
  Pairs &pairs = problem.tables.pair;
  std::ranges::copy(returnPairs.from, std::back_inserter(pairs.from));
  std::ranges::copy(returnPairs.to, std::back_inserter(pairs.to));
  if (!options.skipsInvalid)
    VYRE_TRY(checkRanges());
  return std::move(problem);
}

} // namespace

Result<Problem> readProblem(const std::filesystem::path &path,
                            const ReadOptions &options) try {
  VYRE_LET(json, JsonReader::open(path, options.progress));
  return ProblemReader(json, options).read();
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt::ifds
