//===- Primitives.h - The stock primitives on a device ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A bitset of `size` bits has `wordsFor(size)` words. Bits past the last one
// are ignored on input and zero on output. A buffer that a call writes may not
// overlap any other of its buffers. docs/reference/primitives.md has the rest.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_PRIMITIVES_H
#define VYRE_RUNTIME_PRIMITIVES_H

#include "Vyre/Runtime/Device.h"

#include <map>

namespace vyre::rt {
namespace detail {
struct Kernels;
struct LoadedKernels;
} // namespace detail

using Words = Buffer<uint32_t>;

constexpr uint32_t wordsFor(uint32_t bits) {
  return bits / 32 + (bits % 32 != 0);
}

struct DeviceQueue {
  Words slots;
  /// One word. It counts past the capacity, so that an overflow shows.
  Words length;
};

enum class SetOperation {
  Union,
  Intersection,
  Difference,
  SymmetricDifference
};

/// Artifacts of `vyre-compile --primitive NAME`, by that name. Each stands in
/// for all built-in variants of its primitive, and what it has fixed with
/// `--set` overrides what a call asks for.
using Substitutes = std::map<std::string, Artifact, std::less<>>;

/// The primitives that were compiled with the library. It is a handle, which
/// any thread may use; its copies load each program once, when first needed.
class Primitives {
public:
  explicit Primitives(Device device, Substitutes substitutes = {});

  const Device &device() const;
  /// The same programs, launched in this shape. No result depends on it.
  Primitives withLaunch(const LaunchOptions &options) const;

  /// Writes the sum of the `values` before each, and of all to one word.
  Status exclusiveScan(const Words &values, const Words &sums,
                       const Words &total) const;

  /// Sorts pairs by their keys. Those with one key keep their order.
  Status sortByKey(const Words &keys, const Words &values,
                   const Words &sortedKeys, const Words &sortedValues) const;

  Status combineBits(SetOperation operation, const Words &lhs, const Words &rhs,
                     const Words &result, uint32_t size) const;
  Status complementBits(const Words &bits, const Words &result,
                        uint32_t size) const;
  /// Writes the number of members to one word.
  Status countBits(const Words &bits, uint32_t size, const Words &count) const;

  /// Makes `queue` the members of `bits` in ascending order. If they do not all
  /// fit, it holds the lowest.
  Status bitsetToQueue(const Words &bits, uint32_t size,
                       const DeviceQueue &queue) const;
  /// Makes `bits` the set of those values in `queue` that are below `size`.
  Status queueToBitset(const DeviceQueue &queue, const Words &bits,
                       uint32_t size) const;

private:
  friend struct detail::Kernels;
  std::shared_ptr<detail::LoadedKernels> modules;
  LaunchOptions launch;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_PRIMITIVES_H
