//===- NVVM.h - The parts of the conversion to NVVM -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_VYRETONVVM_NVVM_H
#define VYRE_LIB_CONVERSION_VYRETONVVM_NVVM_H

#include "Conversion/VyreToLLVM/Patterns.h"

namespace vyre::detail {

/// The lowest PTX version that a chip of `parseChip` allows, such as 78.
unsigned getPtxVersion(unsigned chip);

/// Updates and faults, as inline assembly. `hasFences` is about the program.
void populateAssemblyPatterns(KernelPatterns &patterns, bool hasFences);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_VYRETONVVM_NVVM_H
