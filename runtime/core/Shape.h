//===- Shape.h - Computing the sizes of a launch ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_SHAPE_H
#define VYRE_RUNTIME_CORE_SHAPE_H

#include "Vyre/Runtime/Module.h"

namespace vyre::rt::detail {

struct Evaluator {
  /// `expression` has passed `Artifact::verify`.
  Result<uint64_t> operator()(const Expression &expression);

  /// What `Op::Argument` gives.
  std::vector<uint64_t> arguments;
  uint64_t gridSize = 0;
  uint64_t workgroupSize = 0;

private:
  std::vector<uint64_t> values;
};

/// Ids and sizes are 32 bits wide.
constexpr uint64_t maxInvocations = UINT32_MAX;
/// On every device, since the compiler leaves out checks that rely on it.
constexpr uint32_t maxWorkgroup = 1024;

/// The product of the axes, or a number past `maxInvocations` if it is.
inline uint64_t volume(Dim3 size) {
  return std::min(uint64_t(size.x) * size.y, maxInvocations + 1) * size.z;
}

/// Such as "4x2x1", or "4" for one axis.
std::string describe(Dim3 size);

struct Shape {
  Dim3 grid;
  Dim3 workgroup;

  /// Exact once `check` has passed.
  uint64_t invocations() const { return volume(grid) * volume(workgroup); }
  Status check() const;
};

struct ShapeRequest {
  /// The fixed size, else the caller's, else `otherwise`.
  Result<Dim3> workgroup(uint32_t otherwise) const;
  /// The program's default grid, cut down to `cap` workgroups if one is given.
  Result<Dim3> defaultGrid(Dim3 workgroup, std::optional<uint64_t> cap) const;

  const Signature &program;
  /// Its sizes have no axis of 0.
  const LaunchOptions &options;
  Evaluator &evaluate;
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_SHAPE_H
