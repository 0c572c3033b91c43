//===- Primitives.cpp - Scans, bitset algebra, compaction -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Support.h"
#include "lib/Primitives/Host/Kernels.h"

namespace vyre::rt {
using namespace detail;

Primitives Primitives::withLaunch(const LaunchOptions &options) const {
  Primitives shaped = *this;
  shaped.launch = options;
  return shaped;
}

static Status run(const Primitives &primitives, std::string_view variant,
                  std::initializer_list<Argument> arguments) {
  return catchOutOfMemory(
      [&] { return generalKernels.launch(primitives, variant, arguments); });
}

Status Primitives::exclusiveScan(const Words &values, const Words &sums,
                                 const Words &total) const {
  return run(*this, "scan",
             {{"values", values}, {"sums", sums}, {"total", total}});
}

Status Primitives::sortByKey(const Words &keys, const Words &values,
                             const Words &sortedKeys,
                             const Words &sortedValues) const {
  return run(*this, "sort",
             {{"keys", keys},
              {"values", values},
              {"sorted_keys", sortedKeys},
              {"sorted_values", sortedValues}});
}

Status Primitives::combineBits(SetOperation operation, const Words &lhs,
                               const Words &rhs, const Words &result,
                               uint32_t size) const {
  constexpr std::string_view variants[] = {
      "bitset_combine.union", "bitset_combine.intersection",
      "bitset_combine.difference", "bitset_combine.symmetric_difference"};
  return run(*this, variants[size_t(operation)],
             {{"size", size}, {"lhs", lhs}, {"rhs", rhs}, {"result", result}});
}

Status Primitives::complementBits(const Words &bits, const Words &result,
                                  uint32_t size) const {
  return run(*this, "bitset_complement",
             {{"size", size}, {"bits", bits}, {"result", result}});
}

Status Primitives::countBits(const Words &bits, uint32_t size,
                             const Words &count) const {
  return run(*this, "bitset_count",
             {{"size", size}, {"bits", bits}, {"count", count}});
}

Status Primitives::bitsetToQueue(const Words &bits, uint32_t size,
                                 const DeviceQueue &queue) const {
  return run(*this, "bitset_to_queue",
             {{"size", size},
              {"bits", bits},
              {"queue", queue.slots},
              {"queue_len", queue.length}});
}

Status Primitives::queueToBitset(const DeviceQueue &queue, const Words &bits,
                                 uint32_t size) const {
  return run(*this, "queue_to_bitset",
             {{"size", size},
              {"queue", queue.slots},
              {"queue_len", queue.length},
              {"bits", bits}});
}

} // namespace vyre::rt
