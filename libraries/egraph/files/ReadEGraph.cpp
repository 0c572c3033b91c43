//===- ReadEGraph.cpp - Reads an e-graph's JSON ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/EGraphFile.h"

#include "io/IdTable.h"
#include "io/JsonKeys.h"
#include "io/JsonReader.h"
#include "io/LineReader.h"
#include "io/Text.h"

#include <cfloat>
#include <cmath>
#include <deque>
#include <nlohmann/json.hpp>

namespace vyre::rt::egraph {
using namespace detail;
namespace {

using Type = JsonReader::Type;
using Names = std::vector<std::string_view>;
using NameTable = IdTable<std::string_view>;

/// Numbers `names` by their first appearance in `table`.
std::vector<uint32_t> number(NameTable &table, const Names &names) {
  std::vector<uint32_t> numbers(names.size());
  for (size_t i = 0; i < names.size(); i += NameTable::maxBatch)
    table.insert(std::span(names).subspan(
                     i, std::min(NameTable::maxBatch, names.size() - i)),
                 &numbers[i]);
  return numbers;
}

std::vector<std::string> keysOf(const NameTable &table) {
  std::vector<std::string> keys(table.keys().size());
  for (size_t i = 0; i < keys.size(); ++i)
    keys[i] = table.keys()[i];
  return keys;
}

std::string typeIn(const std::string &classData) {
  auto json =
      nlohmann::json::parse(classData, nullptr, /*allow_exceptions=*/false);
  auto type = json.find("type");
  return type != json.end() && type->is_string() ? type->get<std::string>()
                                                 : "";
}

/// Collects names first, since a node may come after those that use it.
class Reader {
public:
  explicit Reader(JsonReader &json) : json(json) {}

  Result<EGraphFile> read() {
    bool hasNodes = false;
    static constexpr std::string_view names[] = {"root_eclasses"};
    JsonKeys optional(json, names);
    VYRE_TRY(json.object([&](std::string_view key) -> Status {
      if (key == "nodes") {
        hasNodes = true;
        return json.object([&](std::string_view id) { return readNode(id); });
      }
      VYRE_TRY(optional.note(key));
      if (key == "root_eclasses") {
        roots.clear();
        return readIds(roots);
      }
      if (key != "class_data" || json.type() == Type::Null)
        return {};
      return json.object([&](std::string_view id) {
        return json.raw().map(
            [&](std::string text) { data.emplace_back(id, std::move(text)); });
      });
    }));
    if (!hasNodes)
      return json.error("expected an e-graph, but there is no key 'nodes'");
    VYRE_TRY(optional.check());
    VYRE_TRY(resolve());
    return std::move(file);
  }

private:
  /// A script that numbers its nodes often leaves out the quotes.
  Result<std::string_view> readId() {
    if (json.type() != Type::Number)
      return json.string();
    VYRE_LET(digits, json.raw());
    return numerals.emplace_back(std::move(digits));
  }

  Status readIds(Names &ids) {
    if (json.type() == Type::Null)
      return {};
    return json.array([&] {
      return readId().map([&](std::string_view id) { ids.push_back(id); });
    });
  }

  Status readNode(std::string_view id) {
    std::optional<std::string_view> op, owner;
    double cost = 1;
    bool isSubsumed = false;
    size_t first = children.size();
    static constexpr std::string_view names[] = {"children", "cost",
                                                 "subsumed"};
    JsonKeys optional(json, names);
    VYRE_TRY(json.object([&](std::string_view key) -> Status {
      if (key == "op" || key == "eclass")
        return readId().map(
            [&](std::string_view text) { (key == "op" ? op : owner) = text; });
      VYRE_TRY(optional.note(key));
      if (key == "children") {
        children.resize(first);
        return readIds(children);
      }
      if (key == "subsumed")
        return json.boolean().map([&](bool value) { isSubsumed = value; });
      if (key != "cost")
        return {};
      // An infinite cost is null from egraph-serialize, and DBL_MAX from Vyre.
      if (json.type() == Type::Null)
        return json.raw().map([&](const std::string &) { cost = INFINITY; });
      return json.number().map(
          [&](double value) { cost = value == DBL_MAX ? INFINITY : value; });
    }));
    if (!op || !owner)
      return json.error("the node ", quote(id), " has no '",
                        op ? "eclass" : "op", "'");
    VYRE_TRY(optional.check());
    nodes.push_back(id);
    owners.push_back(*owner);
    places.push_back(json.offset());
    Snapshot &snapshot = file.snapshot;
    uint32_t row = snapshot.add(0, *op, {}, cost, isSubsumed);
    snapshot.childOffsets[row] = first;
    snapshot.childCounts[row] = children.size() - first;
    return {};
  }

  Status resolve() {
    Snapshot &snapshot = file.snapshot;
    NameTable nodeTable, classTable;
    std::vector<uint32_t> rows = number(nodeTable, nodes);
    for (uint32_t row = 0; row < rows.size(); ++row)
      if (rows[row] != row)
        return json.errorAt(places[row], "the node ", quote(nodes[row]),
                            " is defined twice");
    snapshot.classes = number(classTable, owners);
    snapshot.children = number(nodeTable, children);
    for (uint32_t row = 0, i = 0; row < rows.size(); ++row)
      for (uint32_t end = i + snapshot.childCounts[row]; i < end; ++i) {
        if (snapshot.children[i] >= rows.size())
          return json.errorAt(places[row], "the node ", quote(nodes[row]),
                              " has the child ", quote(children[i]),
                              ", which names no node",
                              classTable.find(children[i])
                                  ? "; it is a class, so name one of its nodes"
                                  : "");
        snapshot.children[i] = snapshot.classes[snapshot.children[i]];
      }

    file.classData.resize(data.empty() ? 0 : classTable.keys().size());
    file.classTypes.resize(file.classData.size());
    for (auto &[name, text] : data)
      if (std::optional<uint32_t> id = classTable.find(name)) {
        file.classTypes[*id] = typeIn(text);
        file.classData[*id] = std::move(text);
      }
    file.roots = number(classTable, roots);
    file.nodeNames = keysOf(nodeTable);
    file.classNames = keysOf(classTable);
    return {};
  }

  JsonReader &json;
  EGraphFile file;
  /// By row.
  Names nodes, owners;
  std::vector<uint32_t> places;
  Names children, roots;
  std::vector<std::pair<std::string_view, std::string>> data;
  std::deque<std::string> numerals;
};

} // namespace

Result<EGraphFile> readEGraph(const std::filesystem::path &path,
                              Progress progress) try {
  VYRE_LET(json, JsonReader::open(path, std::move(progress)));
  return Reader(json).read();
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

Result<EGraphFile> parseEGraph(std::string text, const std::string &name) try {
  VYRE_LET(json, JsonReader::fromText(std::move(text), name));
  return Reader(json).read();
} catch (const std::bad_alloc &) {
  return outOfMemory(name);
}

void EGraphFile::keep(std::span<const uint32_t> rows) {
  std::vector<std::string> kept;
  kept.reserve(rows.size());
  for (uint32_t row : rows)
    kept.push_back(nodeNames[row]);
  nodeNames = std::move(kept);
  snapshot.keep(rows);
}

} // namespace vyre::rt::egraph
