//===- Parameters.h - Which kernel runs, and what it takes ------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_KERNEL_PARAMETERS_H
#define VYRE_TOOLS_RUN_KERNEL_PARAMETERS_H

#include "Values.h"
#include "Vyre/Runtime/Sim/Entries.h"

#include <span>

namespace vyre::run {

/// `name` is a symbol, or a C++ name, which may leave out its namespaces and
/// all that is in brackets.
rt::Result<const rt::sim::EntryPoint *>
chooseKernel(std::span<const rt::sim::EntryPoint> kernels,
             const std::optional<std::string> &name);

/// Goes by the PTX, and by the C++ types in the kernel's symbol if it has them.
rt::Status checkArguments(const rt::sim::EntryPoint &kernel,
                          std::span<const KernelArgument> arguments);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_KERNEL_PARAMETERS_H
