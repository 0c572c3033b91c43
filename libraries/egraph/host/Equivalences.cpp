//===- Equivalences.cpp - Plans on a device, and what they find -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/DeviceEGraph.h"

#include "Vyre/Runtime/Support.h"

#include <algorithm>
#include <bit>

namespace vyre::rt::egraph {
using namespace detail;

Status DeviceEGraph::refreshSignatures() {
  return catchOutOfMemory([&]() -> Status {
    VYRE_LET(column, currentSignatures ? *currentSignatures
                                       : primitives.device().allocate<uint32_t>(
                                             resident.ops.size()));
    VYRE_TRY(launch("egraph_signatures",
                    {{"hash_mask", hashMask}, {"signatures", column}}));
    currentSignatures = column;
    return {};
  });
}

Result<Words> DeviceEGraph::signatures() {
  if (!currentSignatures)
    VYRE_TRY(refreshSignatures());
  return *currentSignatures;
}

PlanResult<void> DeviceEGraph::checkCounts(const Counts &given) const {
  using enum PlanError::Reason;
  Counts own = counts();
  for (auto [reason, name, field] :
       {std::tuple(RowCountMismatch, "row", &Counts::rows),
        std::tuple(ChildCountMismatch, "child", &Counts::children),
        std::tuple(ClassCountMismatch, "class", &Counts::classes)})
    if (given.*field != own.*field)
      return tl::unexpected(
          PlanError(fail(ErrorKind::InvalidArgument, "the ", name, " count is ",
                         given.*field, ", but the device's is ", own.*field)
                        .value(),
                    reason));
  return {};
}

PlanResult<BucketPlan> DeviceEGraph::planBuckets(const PlanOptions &options) {
  VYRE_LET(column, signatures());
  VYRE_LET(values, column.download());
  return egraph::planBuckets(counts(), values, options);
}

PlanResult<BucketPlan> DeviceEGraph::planBuckets(const Snapshot &image,
                                                 const PlanOptions &options) {
  VYRE_TRY(catchOutOfMemory([&] { return checkCounts(image.counts()); }));
  return planBuckets(options);
}

static Result<std::vector<Argument>> uploadPlan(const Device &device,
                                                const BucketPlan &plan) {
  std::vector<uint32_t> firstRows, rowCounts, pairCounts;
  std::vector<uint64_t> firstPairs;
  for (const Wave &wave : plan.waves) {
    if (wave.bucket >= plan.buckets.size())
      return fail(ErrorKind::InvalidArgument, "a wave names the bucket ",
                  wave.bucket, ", but the plan has ", plan.buckets.size());
    firstRows.push_back(plan.buckets[wave.bucket].firstRow);
    rowCounts.push_back(plan.buckets[wave.bucket].rowCount);
    firstPairs.push_back(wave.firstPair);
    pairCounts.push_back(wave.pairCount);
  }
  std::vector<Argument> arguments;
  auto add = [&](std::string_view name, const auto &values) {
    return device.upload(values).map(
        [&](const AnyBuffer &buffer) { arguments.emplace_back(name, buffer); });
  };
  VYRE_TRY(add("bucket_rows", plan.bucketRows));
  VYRE_TRY(add("first_rows", firstRows));
  VYRE_TRY(add("row_counts", rowCounts));
  VYRE_TRY(add("first_pairs", firstPairs));
  VYRE_TRY(add("pair_counts", pairCounts));
  return arguments;
}

PlanResult<std::vector<ClassPair>>
DeviceEGraph::findEquivalences(const BucketPlan &plan) const {
  VYRE_TRY(checkCounts(plan.counts));
  return catchOutOfMemory([&]() -> PlanResult<std::vector<ClassPair>> {
    const Device &device = primitives.device();
    VYRE_LET(waves, uploadPlan(device, plan));
    VYRE_LET(flag, device.allocate<uint32_t>(1));
    // A launch ends soon after its table fills, so the last one dominates.
    for (size_t slots = std::bit_ceil(2 * plan.bucketRows.size());;
         slots *= 4) {
      VYRE_LET(found, device.zeros<uint64_t>(slots));
      std::vector<Argument> arguments = waves;
      arguments.insert(arguments.end(), {{"classes", resident.classes},
                                         {"found", found},
                                         {"is_complete", flag}});
      VYRE_TRY(launch("egraph_equivalences", std::move(arguments)));
      VYRE_LET(isComplete, flag.get(0));
      if (!isComplete)
        continue;
      VYRE_LET(entries, found.download());
      std::erase(entries, 0);
      std::ranges::sort(entries);
      std::vector<ClassPair> pairs;
      pairs.reserve(entries.size());
      for (uint64_t entry : entries)
        pairs.push_back({ClassId(entry >> 32), ClassId(entry)});
      return pairs;
    }
  });
}

} // namespace vyre::rt::egraph
