//===- StrongComponents.h - Strong components -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PRIMITIVES_STRONGCOMPONENTS_H
#define VYRE_PRIMITIVES_STRONGCOMPONENTS_H

#include "Vyre/Primitives/Csr.h"

namespace vyre {

/// Labels each node with the least member of its strong component. `reversed`
/// has the edges of `graph`, turned round.
void findStrongComponents(ProgramBuilder &b, const Graph &graph,
                          const Graph &reversed, Words labels);

} // namespace vyre

#endif // VYRE_PRIMITIVES_STRONGCOMPONENTS_H
