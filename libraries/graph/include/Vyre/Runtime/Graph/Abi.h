//===- Abi.h - What searches keep on a device -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_GRAPH_ABI_H
#define VYRE_RUNTIME_GRAPH_ABI_H

#include <cstdint>

namespace vyre::rt::abi {

/// The elements of `reverse_likely` for each node. Stored artifacts depend on
/// it.
constexpr uint32_t likelyParents = 4;

} // namespace vyre::rt::abi

#endif // VYRE_RUNTIME_GRAPH_ABI_H
