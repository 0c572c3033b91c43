//===- DeviceEGraph.cpp - Uploading, rebuilding and extracting ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/DeviceEGraph.h"

#include "Vyre/Runtime/Support.h"
#include "io/Text.h"
#include "libraries/egraph/host/Assign.h"
#include "libraries/egraph/host/ClassSet.h"
#include "libraries/egraph/host/Kernels.h"

#include <cmath>

namespace vyre::rt::egraph {
using namespace detail;

Result<DeviceEGraph> DeviceEGraph::upload(const Primitives &primitives,
                                          const Snapshot &snapshot,
                                          uint32_t hashMask) {
  return catchOutOfMemory([&]() -> Result<DeviceEGraph> {
    VYRE_LET(ids, checkAndCollect(snapshot));
    std::vector<uint32_t> subsumed(wordsFor(snapshot.subsumed.size()));
    for (size_t row = 0; row < snapshot.subsumed.size(); ++row)
      subsumed[row / 32] |= uint32_t{snapshot.subsumed[row]} << row % 32;

    for (const char *program :
         {"egraph_count", "egraph_rebuild", "egraph_extract"})
      VYRE_TRY(egraphKernels.load(primitives, program));

    const Device &device = primitives.device();
    DeviceEGraph graph(primitives, hashMask);
    DeviceColumns &to = graph.resident;
    VYRE_TRY(assign(to.classes, device.upload(snapshot.classes)));
    VYRE_TRY(assign(to.ops, device.upload(snapshot.ops)));
    VYRE_TRY(assign(to.childOffsets, device.upload(snapshot.childOffsets)));
    VYRE_TRY(assign(to.childCounts, device.upload(snapshot.childCounts)));
    VYRE_TRY(assign(to.children, device.upload(snapshot.children)));
    VYRE_TRY(assign(to.costs, device.upload(snapshot.costs)));
    VYRE_TRY(assign(to.subsumed, device.upload(subsumed)));
    if (ids.isSparse())
      VYRE_TRY(assign(graph.sparseIds, device.upload(ids.ids())));
    graph.ids = std::make_shared<ClassSet>(std::move(ids));
    return graph;
  });
}

Counts DeviceEGraph::counts() const {
  return {resident.classes.size(), resident.children.size(),
          latest ? latest->classCount() : ids->size()};
}

Status DeviceEGraph::download(Snapshot &image) const {
  return catchOutOfMemory([&]() -> Status {
    VYRE_TRY(assign(image.classes, resident.classes.download()));
    VYRE_TRY(assign(image.ops, resident.ops.download()));
    VYRE_TRY(assign(image.childOffsets, resident.childOffsets.download()));
    VYRE_TRY(assign(image.childCounts, resident.childCounts.download()));
    VYRE_TRY(assign(image.children, resident.children.download()));
    VYRE_TRY(assign(image.costs, resident.costs.download()));
    VYRE_LET(words, resident.subsumed.download());
    image.subsumed.resize(words.empty() ? 0 : image.rowCount());
    for (size_t row = 0; row < image.subsumed.size(); ++row)
      image.subsumed[row] = words[row / 32] >> row % 32 & 1;
    return {};
  });
}

Status DeviceEGraph::launch(std::string_view program,
                            std::vector<Argument> others) const {
  others.insert(others.end(), {{"ops", resident.ops},
                               {"child_offsets", resident.childOffsets},
                               {"child_counts", resident.childCounts},
                               {"children", resident.children}});
  return egraphKernels.launch(primitives, program, std::move(others));
}

/// With the columns holding the classes' numbers while the program runs.
Status DeviceEGraph::launchOnNumbers(std::string_view program,
                                     std::vector<Argument> others) {
  auto renumber = [&](bool toIds) -> Status {
    if (!ids->isSparse())
      return {};
    for (const Words &column : {resident.classes, resident.children})
      VYRE_TRY(egraphKernels.launch(
          primitives, "egraph_renumber",
          {{"ids", sparseIds}, {"values", column}, {"to_ids", +toIds}}));
    return {};
  };
  others.insert(others.end(), {{"class_bound", ids->bound()},
                               {"classes", resident.classes},
                               {"costs", resident.costs},
                               {"subsumed", resident.subsumed}});
  VYRE_TRY(renumber(false));
  Status status = launch(program, std::move(others));
  Status restored = renumber(true);
  return status ? restored : status;
}

//===----------------------------------------------------------------------===//
// Unions
//===----------------------------------------------------------------------===//

Result<std::vector<ClassPair>> Closure::representatives() const {
  return catchOutOfMemory([&]() -> Result<std::vector<ClassPair>> {
    VYRE_LET(smallest, numbers.download());
    std::vector<ClassPair> pairs;
    pairs.reserve(ids->size());
    for (ClassId id : ids->ids())
      pairs.push_back({id, ids->idOf(smallest[ids->numberOf(id)])});
    return pairs;
  });
}

Result<std::vector<ClassPair>> Closure::equivalences() const {
  VYRE_LET(pairs, representatives());
  std::erase_if(pairs, [](ClassPair pair) { return pair.left == pair.right; });
  return std::move(pairs);
}

/// Writes the classes' numbers to `to`, from its pair `first` on. They pass
/// through a block that stays in the cache.
static Status uploadNumbers(const Words &to, size_t first, const ClassSet &ids,
                            std::span<const ClassPair> pairs) {
  constexpr size_t blockPairs = size_t{1} << 15;
  std::vector<uint32_t> numbers;
  for (size_t start = 0; start < pairs.size(); start += blockPairs) {
    size_t size = std::min(blockPairs, pairs.size() - start);
    numbers.resize(2 * size);
    for (size_t i = 0; i < size; ++i) {
      auto [left, right] = pairs[start + i];
      uint32_t one = ids.numberOf(left), other = ids.numberOf(right);
      if (one == noId || other == noId)
        return fail(ErrorKind::InvalidArgument, "union ", start + i,
                    " has the id ", one == noId ? left : right,
                    ", which names no class");
      numbers[2 * i] = one;
      numbers[2 * i + 1] = other;
    }
    VYRE_TRY(to.upload(numbers, 2 * (first + start)));
  }
  return {};
}

/// Each rebuild counts anew, since the caller may have changed the columns.
static Result<uint32_t> countExtraChildren(const Primitives &primitives,
                                           const Words &childCounts) {
  VYRE_LET(extra, primitives.device().allocate<uint32_t>(1));
  VYRE_TRY(egraphKernels.launch(
      primitives, "egraph_count",
      {{"child_counts", childCounts}, {"extra_children", extra}}));
  return extra.get(0);
}

Result<Closure> DeviceEGraph::rebuild(std::span<const ClassPair> unions) {
  return catchOutOfMemory([&]() -> Result<Closure> {
    VYRE_LET(earlier,
             latest ? latest->equivalences() : std::vector<ClassPair>());
    const Device &device = primitives.device();
    VYRE_LET(pairs,
             device.allocate<uint32_t>(2 * (unions.size() + earlier.size())));
    VYRE_TRY(uploadNumbers(pairs, 0, *ids, unions));
    VYRE_TRY(uploadNumbers(pairs, unions.size(), *ids, earlier));
    VYRE_LET(smallest, device.allocate<uint32_t>(ids->bound()));
    VYRE_LET(distinct, device.allocate<uint32_t>(resident.classes.size()));
    VYRE_LET(length, device.allocate<uint32_t>(1));
    VYRE_LET(merged, device.allocate<uint32_t>(1));
    VYRE_LET(extraChildren,
             countExtraChildren(primitives, resident.childCounts));
    currentSignatures.reset();
    VYRE_TRY(
        launchOnNumbers("egraph_rebuild", {{"hash_mask", hashMask},
                                           {"extra_children", extraChildren},
                                           {"unions", pairs},
                                           {"representatives", smallest},
                                           {"distinct", distinct},
                                           {"distinct_len", length},
                                           {"merged", merged}}));
    VYRE_LET(nodeCount, length.get(0));
    VYRE_LET(mergedCount, merged.get(0));
    Closure closure;
    closure.ids = ids;
    closure.numbers = smallest;
    closure.classes = ids->size() - mergedCount;
    VYRE_TRY(assign(closure.distinct, distinct.slice(0, nodeCount)));
    return *(latest = closure);
  });
}

Result<std::vector<ClassPair>> unite(const Primitives &primitives,
                                     std::span<const ClassPair> pairs) {
  return catchOutOfMemory([&]() -> Result<std::vector<ClassPair>> {
    std::vector<ClassId> ends;
    for (ClassPair pair : pairs)
      ends.insert(ends.end(), {pair.left, pair.right});
    ClassSet ids(ends);
    for (ClassId &end : ends)
      end = ids.numberOf(end);
    VYRE_LET(unions, primitives.device().upload(ends));
    VYRE_LET(numbers, primitives.device().allocate<uint32_t>(ids.bound()));
    VYRE_TRY(egraphKernels.launch(
        primitives, "egraph_union",
        {{"unions", unions}, {"representatives", numbers}}));
    VYRE_LET(smallest, numbers.download());
    std::vector<ClassPair> changed;
    for (uint32_t number = 0; number < smallest.size(); ++number)
      if (smallest[number] != number)
        changed.push_back({ids.idOf(number), ids.idOf(smallest[number])});
    return changed;
  });
}

//===----------------------------------------------------------------------===//
// Extraction
//===----------------------------------------------------------------------===//

static std::string nameOf(ClassId id, std::span<const std::string> names) {
  return id < names.size() ? quote(names[id]) : std::to_string(id);
}

static Status sumRoots(Extraction &extraction, std::span<const ClassId> roots,
                       std::span<const std::string> names) {
  for (ClassId root : roots) {
    auto refuse = [&](const char *cause) {
      return fail(ErrorKind::InvalidArgument, "the root ", nameOf(root, names),
                  cause);
    };
    const Choice *choice = extraction.find(root);
    if (!choice)
      return refuse(" names no class");
    if (choice->row == noId)
      return refuse(" has no finite term: each of its terms is cyclic, is "
                    "subsumed, or costs more than a double can hold");
    extraction.total += choice->cost;
    if (!std::isfinite(extraction.total))
      return refuse(" takes the total cost past what a double can hold");
  }
  return {};
}

Result<Extraction> DeviceEGraph::extract(std::span<const ClassId> roots,
                                         std::span<const std::string> names) {
  return catchOutOfMemory([&]() -> Result<Extraction> {
    const Device &device = primitives.device();
    VYRE_LET(costBuffer, device.allocate<double>(ids->bound()));
    VYRE_LET(rowBuffer, device.allocate<uint32_t>(ids->bound()));
    VYRE_LET(cycleBuffer, device.allocate<uint32_t>(1));
    VYRE_TRY(
        launchOnNumbers("egraph_extract", {{"class_costs", costBuffer},
                                           {"choices", rowBuffer},
                                           {"negative_cycle", cycleBuffer}}));
    VYRE_LET(cycle, cycleBuffer.get(0));
    if (cycle != noId)
      return fail(ErrorKind::InvalidArgument, "the class ",
                  nameOf(ids->idOf(cycle), names),
                  " lies on a cycle of negative cost, so no term is cheapest");

    VYRE_LET(costs, costBuffer.download());
    VYRE_LET(rows, rowBuffer.download());
    VYRE_LET(smallest, (latest ? latest->numbers : Words()).download());
    Extraction extraction;
    extraction.choices.reserve(ids->size());
    for (ClassId id : ids->ids()) {
      uint32_t number = ids->numberOf(id);
      number = latest ? smallest[number] : number;
      extraction.choices.push_back({id, rows[number], costs[number]});
    }
    VYRE_TRY(sumRoots(extraction, roots, names));
    return extraction;
  });
}

} // namespace vyre::rt::egraph
