//===- BucketPlan.h - Rows to compare, by signature -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_BUCKETPLAN_H
#define VYRE_RUNTIME_EGRAPH_BUCKETPLAN_H

#include "Vyre/Runtime/EGraph/Snapshot.h"

namespace vyre::rt::egraph {

/// A hash of the op and the children, with only the bits of `hashMask`. It is
/// the same on the host and on every device. Congruent rows have equal
/// signatures, and so may others.
uint32_t signatureOf(uint32_t op, std::span<const ClassId> children,
                     uint32_t hashMask = UINT32_MAX);
/// One for each row.
Result<std::vector<uint32_t>> signaturesOf(const Snapshot &snapshot,
                                           uint32_t hashMask = UINT32_MAX);

/// Two or more rows of one signature.
struct Bucket {
  uint32_t signature;
  /// In `BucketPlan::bucketRows`.
  uint32_t firstRow, rowCount;
  uint64_t pairCount;

  /// Positions among its rows: (0,1), (0,2), ..., (1,2), ... For a `number`
  /// below `pairCount`.
  std::pair<uint32_t, uint32_t> pairAt(uint64_t number) const;
  bool operator==(const Bucket &) const = default;
};

struct Wave {
  uint32_t bucket;
  uint64_t firstPair;
  uint32_t pairCount, blocks;

  bool operator==(const Wave &) const = default;
};

struct PlanOptions {
  uint32_t threadsPerBlock = 256, maxBlocks = 65535;
};

struct BucketPlan {
  static constexpr uint32_t maxWaves = 1u << 26;

  /// Of the e-graph that it is for.
  Counts counts;
  /// By ascending signature.
  std::vector<Bucket> buckets;
  std::vector<uint32_t> bucketRows;
  std::vector<Wave> waves;
  uint64_t totalPairs = 0, totalBlocks = 0;

  bool operator==(const BucketPlan &) const = default;
};

/// An `Error`, which `VYRE_TRY` passes on as such, with its reason.
struct PlanError : Error {
  enum class Reason {
    /// It is not about the plan; see `kind`.
    Other,
    ZeroThreads,
    ZeroBlocks,
    RowCountMismatch,
    ChildCountMismatch,
    ClassCountMismatch,
    CountOverflow
  };

  PlanError(Error error, Reason reason = Reason::Other)
      : Error(std::move(error)), reason(reason) {}

  Reason reason;
};

template <typename T>
using PlanResult = tl::expected<T, PlanError>;

/// `signatures` has one for each row of an e-graph with these counts.
PlanResult<BucketPlan> planBuckets(const Counts &counts,
                                   std::span<const uint32_t> signatures,
                                   const PlanOptions &options = {});

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_BUCKETPLAN_H
