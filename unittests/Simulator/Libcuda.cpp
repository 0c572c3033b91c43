//===- Libcuda.cpp - The simulator behind libcuda's symbols ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tests load this in the driver's place, to take the paths of the cuda device.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/Sim/Simulator.h"

namespace sim = vyre::rt::sim;
using namespace vyre::rt::cuda;

static const sim::Simulator simulator;

extern "C" {
// NOLINTBEGIN
#define VYRE_EXPORT(member, symbol, parameters)                                \
  decltype(FullDriver::member) member##Resolver() {                            \
    return sim::Simulator::fullDriver().member;                                \
  }                                                                            \
  [[gnu::ifunc(#member "Resolver")]] Code symbol parameters;
VYRE_CUDA_FUNCTIONS(VYRE_EXPORT)
VYRE_MORE_CUDA_FUNCTIONS(VYRE_EXPORT)
// NOLINTEND
}
