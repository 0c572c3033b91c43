//===- BucketPlan.cpp - Rows to compare, by signature ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/BucketPlan.h"

#include "Vyre/Runtime/Support.h"

#include <algorithm>
#include <ranges>

namespace vyre::rt::egraph {
using Reason = PlanError::Reason;

// It repeats what `EGraph::signatureOf` builds.
uint32_t signatureOf(uint32_t op, std::span<const ClassId> children,
                     uint32_t hashMask) {
  uint32_t hash = 1;
  auto combine = [&](uint32_t word) {
    hash = (hash ^ word) * 0x9E3779B1u;
    hash ^= hash >> 15;
  };
  combine(op);
  combine(children.size());
  std::ranges::for_each(children, combine);
  hash = (hash ^ (hash >> 16)) * 0x85EBCA6Bu;
  hash = (hash ^ (hash >> 13)) * 0xC2B2AE35u;
  return (hash ^ (hash >> 16)) & hashMask;
}

Result<std::vector<uint32_t>> signaturesOf(const Snapshot &snapshot,
                                           uint32_t hashMask) {
  return detail::catchOutOfMemory([&]() -> Result<std::vector<uint32_t>> {
    VYRE_TRY(validate(snapshot));
    std::vector<uint32_t> signatures(snapshot.rowCount());
    for (size_t row = 0; row < signatures.size(); ++row)
      signatures[row] =
          signatureOf(snapshot.ops[row], *snapshot.childrenOf(row), hashMask);
    return signatures;
  });
}

std::pair<uint32_t, uint32_t> Bucket::pairAt(uint64_t number) const {
  auto pairsBefore = [&](uint64_t i) {
    return i * (2ull * rowCount - i - 1) / 2;
  };
  uint32_t first = 0;
  for (uint32_t end = rowCount - 1; end - first > 1;) {
    uint32_t middle = first + (end - first) / 2;
    (pairsBefore(middle) <= number ? first : end) = middle;
  }
  return {first, first + 1 + (number - pairsBefore(first))};
}

template <typename... Parts>
static tl::unexpected<PlanError> refuse(Reason reason, const Parts &...parts) {
  return tl::unexpected(
      PlanError(fail(ErrorKind::InvalidArgument, parts...).value(), reason));
}

static uint64_t ceilDiv(uint64_t x, uint64_t y) { return x / y + (x % y != 0); }

static void findBuckets(std::span<const uint32_t> signatures,
                        BucketPlan &plan) {
  std::vector<uint64_t> keys(signatures.size());
  for (size_t row = 0; row < keys.size(); ++row)
    keys[row] = uint64_t{signatures[row]} << 32 | row;
  std::ranges::sort(keys);
  for (size_t first = 0, end = 0; first < keys.size(); first = end) {
    uint32_t signature = keys[first] >> 32;
    while (end < keys.size() && keys[end] >> 32 == signature)
      ++end;
    uint32_t count = end - first;
    if (count < 2)
      continue;
    uint64_t pairs = uint64_t{count} * (count - 1) / 2;
    plan.buckets.push_back(
        {signature, uint32_t(plan.bucketRows.size()), count, pairs});
    plan.totalPairs += pairs;
    for (size_t i = first; i < end; ++i)
      plan.bucketRows.push_back(uint32_t(keys[i]));
  }
}

PlanResult<BucketPlan> planBuckets(const Counts &counts,
                                   std::span<const uint32_t> signatures,
                                   const PlanOptions &options) {
  if (options.threadsPerBlock == 0)
    return refuse(Reason::ZeroThreads, "a plan needs a thread in each block");
  if (options.maxBlocks == 0)
    return refuse(Reason::ZeroBlocks, "a plan needs a block in each wave");
  if (counts.rows > maxRows)
    return refuse(Reason::CountOverflow,
                  "the row count overflows: expected at "
                  "most ",
                  maxRows, ", found ", counts.rows);
  if (signatures.size() != counts.rows)
    return refuse(Reason::RowCountMismatch, "the row count is ", counts.rows,
                  ", but there are ", signatures.size(), " signatures");

  return detail::catchOutOfMemory([&]() -> PlanResult<BucketPlan> {
    BucketPlan plan{counts};
    findBuckets(signatures, plan);
    // A wave's pairs are counted in 32 bits.
    uint64_t perWave =
        uint64_t{options.threadsPerBlock} *
        std::min(options.maxBlocks, UINT32_MAX / options.threadsPerBlock);
    uint64_t waves = 0;
    for (const Bucket &bucket : plan.buckets)
      waves += ceilDiv(bucket.pairCount, perWave);
    if (waves > BucketPlan::maxWaves)
      return refuse(Reason::CountOverflow,
                    "the wave count overflows: expected at most ",
                    BucketPlan::maxWaves, ", found ", waves,
                    "; allow more threads or blocks");
    plan.waves.reserve(waves);
    for (uint32_t bucket = 0; bucket < plan.buckets.size(); ++bucket) {
      uint64_t all = plan.buckets[bucket].pairCount;
      for (uint64_t first = 0; first < all; first += perWave) {
        uint32_t pairs = std::min(perWave, all - first);
        uint32_t blocks = ceilDiv(pairs, options.threadsPerBlock);
        plan.waves.push_back({bucket, first, pairs, blocks});
        plan.totalBlocks += blocks;
      }
    }
    return plan;
  });
}

} // namespace vyre::rt::egraph
