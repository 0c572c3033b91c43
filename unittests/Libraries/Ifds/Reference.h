//===- Reference.h - IFDS, straight from its definition ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_IFDS_REFERENCE_H
#define VYRE_UNITTESTS_LIBRARIES_IFDS_REFERENCE_H

#include "Libraries/Targets.h"
#include "Vyre/Runtime/Ifds/Solver.h"

#include <nlohmann/json_fwd.hpp>

namespace vyre::test {

constexpr rt::ifds::Paths allPaths[] = {rt::ifds::Paths::Matched,
                                        rt::ifds::Paths::Unbalanced,
                                        rt::ifds::Paths::Any};

struct Exploded {
  rt::ifds::LabelledGraph graph;
  uint32_t skipped = 0;
};

/// It works on the JSON, so that it shares nothing with the product.
Exploded referenceExplode(const nlohmann::json &problem);

/// In ascending order.
Numbers referenceSolve(const rt::ifds::LabelledGraph &graph,
                       const Numbers &seeds, rt::ifds::Paths paths);

/// Whether `path` leads from a seed to `target`, and is valid for some choice
/// among parallel edges.
testing::AssertionResult isWitness(const rt::ifds::LabelledGraph &graph,
                                   const Numbers &seeds, rt::ifds::Paths paths,
                                   uint32_t target, const Numbers &path);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_IFDS_REFERENCE_H
