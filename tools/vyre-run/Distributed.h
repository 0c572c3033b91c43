//===- Distributed.h - A job as one of MPI's ranks --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_DISTRIBUTED_H
#define VYRE_TOOLS_RUN_DISTRIBUTED_H

#include "Vyre/Runtime/Device.h"
#include "Vyre/Runtime/Ranks.h"

namespace vyre::run {

inline constexpr const char *distributedFlag = "--distributed";

/// Starts MPI, once in a process. From then on only rank 0 tells anything.
rt::Result<rt::Ranks> startRanks();

/// Collective. Has rank 0 tell `message` before any rank exits, which would
/// make mpirun end the others.
void tellBeforeExit(const rt::Ranks &ranks, std::string_view message);

/// Takes this rank's GPU, and its share of the machine's cores.
void shareMachine(const rt::Ranks &ranks, rt::DeviceOptions &options);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_DISTRIBUTED_H
