//===- Kernels.h - The compiled e-graph kernels -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_KERNELS_H
#define VYRE_LIBRARIES_EGRAPH_HOST_KERNELS_H

#include "lib/Primitives/Host/Kernels.h"

namespace vyre::rt::detail {
extern const Kernels egraphKernels;
} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_KERNELS_H
