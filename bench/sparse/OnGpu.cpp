//===- OnGpu.cpp - x ------------------------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Sections.h"
namespace vyre::bench {
rt::Status runSparseGpu(const Settings &, Report &) { return {}; }
} // namespace vyre::bench
