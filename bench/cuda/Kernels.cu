//===- Kernels.cu - All baselines, as one module --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compiling them together parses CUB once.
//
//===----------------------------------------------------------------------===//

#include "Bfs.cu"
#include "PageRank.cu"
#include "Paths.cu"
#include "Sort.cu"
