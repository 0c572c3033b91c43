//===- VyreOps.td - All ops of the dialect -----------------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_VYREOPS_TD
#define VYRE_DIALECT_VYREOPS_TD

include "Vyre/Dialect/CompositeOps.td"
include "Vyre/Dialect/HostOps.td"
include "Vyre/Dialect/InternalOps.td"
include "Vyre/Dialect/InvocationOps.td"
include "Vyre/Dialect/MemoryOps.td"
include "Vyre/Dialect/ProgramOps.td"
include "Vyre/Dialect/UpdateOps.td"
include "Vyre/Dialect/WorkOps.td"

#endif // VYRE_DIALECT_VYREOPS_TD
