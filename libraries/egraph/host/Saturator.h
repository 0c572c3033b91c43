//===- Saturator.h - Saturation that stays on a device ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_SATURATOR_H
#define VYRE_LIBRARIES_EGRAPH_HOST_SATURATOR_H

#include "Vyre/Runtime/EGraph/Saturation.h"
#include "libraries/egraph/host/Engine.h"

namespace vyre::rt::detail {

/// Compiles rules once, for any number of e-graphs.
class Saturator {
public:
  Saturator(const Primitives &primitives, std::span<const egraph::Rule> rules);

  /// With `isLast`, the device gives its memory back before the host needs it.
  Result<egraph::Saturated> run(const egraph::Snapshot &input,
                                const egraph::SaturationOptions &options,
                                bool isLast);

private:
  Result<egraph::SaturationReport>
  iterate(const egraph::SaturationOptions &options);
  Error blame(const egraph::Snapshot &input, egraph::SaturationOptions options,
              uint32_t iterations) const;

  const Primitives &primitives;
  std::span<const egraph::Rule> rules;
  egraph::OpRegistry names;
  RowCodec ruleCodec;
  RuleProgram program;
  Engine engine;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_SATURATOR_H
