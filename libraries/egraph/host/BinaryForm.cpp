//===- BinaryForm.cpp - Snapshots as saturation's rows, and back ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/BinaryForm.h"

#include "Vyre/Runtime/EGraph/Abi.h"
#include "Vyre/Runtime/EGraph/BucketPlan.h"

#include <unordered_set>

namespace vyre::rt::detail {
using namespace abi::saturation;
using namespace egraph;

/// By a class's number, its position among the classes.
static std::vector<uint32_t> positionsOf(const ClassSet &ids) {
  std::vector<uint32_t> positions(ids.bound());
  uint32_t next = 0;
  for (ClassId id : ids.ids())
    positions[ids.numberOf(id)] = next++;
  return positions;
}

std::vector<uint32_t> toRows(const Snapshot &input, const ClassSet &ids,
                             RowCodec &codec) {
  std::vector<uint32_t> positions = positionsOf(ids), words;
  auto numberOf = [&](ClassId id) { return positions[ids.numberOf(id)]; };
  uint32_t classes = ids.size();
  for (size_t row = 0; row < input.rowCount(); ++row) {
    std::span<const ClassId> children = *input.childrenOf(row);
    RowKey key = codec.keyOf(input.ops[row], children.size());
    uint32_t left = children.empty() ? key.left : numberOf(children.front());
    uint32_t right =
        children.size() < 2 ? key.right : numberOf(children.back());
    for (size_t i = children.size(); i > 2; --i) {
      words.insert(words.end(),
                   {tupleOp, numberOf(children[i - 2]), right, classes});
      right = classes++;
    }
    words.insert(words.end(),
                 {key.op, left, right, numberOf(input.classes[row])});
  }
  return words;
}

namespace {

/// Writes the input's nodes first, so that they keep their names and costs.
class Exporter {
public:
  explicit Exporter(Snapshot &output) : output(output) {}

  /// Adds a row with the children that were appended since the last one. If
  /// that repeats a row that is remembered, takes it back and gives that.
  uint32_t add(ClassId id, uint32_t op, bool mayRepeat, bool isRemembered) {
    uint32_t row = output.rowCount();
    output.ops.push_back(op);
    output.childOffsets.push_back(end);
    output.childCounts.push_back(output.children.size() - end);
    if (auto twin = mayRepeat ? known.find(row) : known.end();
        twin != known.end()) {
      for (auto *column :
           {&output.ops, &output.childOffsets, &output.childCounts})
        column->pop_back();
      output.children.resize(end);
      return *twin;
    }
    if (isRemembered)
      known.insert(row);
    output.classes.push_back(id);
    end = output.children.size();
    return row;
  }

private:
  struct ByNode {
    size_t operator()(uint32_t row) const {
      return signatureOf(rows->ops[row], *rows->childrenOf(row));
    }
    bool operator()(uint32_t row, uint32_t other) const {
      return rows->ops[row] == rows->ops[other] &&
             std::ranges::equal(*rows->childrenOf(row),
                                *rows->childrenOf(other));
    }
    const Snapshot *rows;
  };

  Snapshot &output;
  size_t end = 0;
  std::unordered_set<uint32_t, ByNode, ByNode> known{0, {&output}, {&output}};
};

} // namespace

static void exportInput(Exporter &exporter, const Snapshot &input,
                        const ClassSet &ids, Spellings &spellings,
                        Saturated &result) {
  std::vector<uint32_t> positions = positionsOf(ids);
  auto rename = [&](ClassId id) {
    return result.representatives[positions[ids.numberOf(id)]].right;
  };
  Snapshot &output = result.snapshot;
  for (uint32_t row = 0; row < input.rowCount(); ++row) {
    std::ranges::transform(*input.childrenOf(row),
                           std::back_inserter(output.children), rename);
    uint32_t place = exporter.add(
        rename(input.classes[row]),
        spellings.canonical(input.ops[row], input.childCounts[row]),
        /*mayRepeat=*/true, /*isRemembered=*/true);
    if (place == result.inputRows.size()) {
      result.inputRows.push_back(row);
      output.costs.push_back(INFINITY);
      output.subsumed.push_back(false);
    }
    output.costs[place] = std::min(output.costs[place], input.costOf(row));
    if (input.isSubsumed(row))
      output.subsumed[place] = true;
  }
}

static void priceNewRows(Snapshot &output, const OpCosts &costs) {
  output.subsumed.resize(output.rowCount());
  if (costs.empty() &&
      std::ranges::all_of(output.costs, [](double cost) { return cost == 1; }))
    return output.costs.clear();
  std::vector<double> byOp(output.registry.size(), 1);
  for (const auto &[name, cost] : costs)
    if (std::optional<uint32_t> op = output.registry.find(name))
      byOp[*op] = cost;
  while (output.costs.size() < output.rowCount())
    output.costs.push_back(byOp[output.ops[output.costs.size()]]);
}

Status fromRows(const ClosedRows &closed, RowCodec &codec,
                const Snapshot &input, const ClassSet &ids,
                const OpCosts &costs, Saturated &result) {
  std::vector<ClassId> inputIds = ids.ids();
  size_t nextId = inputIds.empty() ? 0 : size_t{inputIds.back()} + 1;
  if (nextId + closed.classCount > noId)
    return fail(ErrorKind::InvalidArgument, "the class id ", inputIds.back(),
                " leaves no room for new ones above it");
  ClassId firstNew = nextId;

  // By a class's number: its id, or for a tuple where its row is.
  std::vector<uint32_t> names(closed.classCount, noId);
  for (size_t i = 0; i < inputIds.size(); ++i) {
    ClassId &smallest = names[closed.tracked[i]];
    smallest = std::min(smallest, inputIds[i]);
    result.representatives.push_back({inputIds[i], smallest});
  }
  const std::vector<uint32_t> &words = closed.words;
  auto nameOf = [&](size_t at) -> uint32_t & {
    return names[words[at + RowClass] & ~freshBit];
  };
  std::vector<Constant> constants;
  for (size_t at = 0; at < words.size(); at += RowWords) {
    if (words[at + RowOp] != holeOp && nameOf(at) == noId)
      nameOf(at) = words[at + RowOp] == tupleOp ? at : nextId++;
    if (Constant value = RowCodec::constantOf(&words[at]))
      constants.push_back(value);
  }
  // The numbers of ops break ties, so they must not depend on the rows' order.
  std::ranges::sort(constants);
  for (Constant value : constants)
    codec.spellings.opOf(value);

  Snapshot &output = result.snapshot;
  for (auto *column : {&output.classes, &output.ops, &output.childOffsets,
                       &output.childCounts})
    column->reserve(result.report.nodes + 1);
  output.children.reserve(2 * result.report.nodes);
  Exporter exporter(output);
  exportInput(exporter, input, ids, codec.spellings, result);
  for (size_t at = 0; at < words.size(); at += RowWords) {
    if (words[at + RowOp] == holeOp || words[at + RowOp] == tupleOp)
      continue;
    auto [op, arity] = codec.kindOf(&words[at]);
    bool mayRepeat = nameOf(at) < firstNew;
    for (size_t i = 0, link = at; i < arity; ++i) {
      bool isLast = i > 0 && i + 1 == arity;
      if (i > 0 && !isLast)
        link = names[words[link + RowRight]];
      output.children.push_back(
          names[words[link + (isLast ? RowRight : RowLeft)]]);
      mayRepeat &= output.children.back() < firstNew;
    }
    exporter.add(nameOf(at), op, mayRepeat, /*isRemembered=*/false);
  }
  priceNewRows(output, costs);
  return {};
}

} // namespace vyre::rt::detail
