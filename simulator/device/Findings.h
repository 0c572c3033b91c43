//===- Findings.h - Findings in a program's terms ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_DEVICE_FINDINGS_H
#define VYRE_SIMULATOR_DEVICE_FINDINGS_H

#include "Vyre/Runtime/Sim/Simulator.h"
#include "runtime/core/Binding.h"

namespace vyre::rt::detail {

/// A line for each finding, and an indented one for each of its parties.
std::string describeFindings(std::span<const sim::Finding> findings,
                             const Kernel &kernel,
                             std::span<const BoundBuffer> buffers);

} // namespace vyre::rt::detail

#endif // VYRE_SIMULATOR_DEVICE_FINDINGS_H
