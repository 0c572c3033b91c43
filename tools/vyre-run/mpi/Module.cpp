//===- Module.cpp - The part of vyre-run that links MPI -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It is loaded only for --distributed, so that vyre-run starts without MPI.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/MpiRanks.h"

using namespace vyre::rt;

namespace {

struct Initialized {
  Initialized() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  Initialized(const Initialized &) = delete;
  ~Initialized() { MPI_Finalize(); }
};

struct World : Initialized, MpiTransport {
  World() : MpiTransport(MPI_COMM_WORLD) {}
};

} // namespace

/// Starts MPI, which ends when the caller deletes the result.
extern "C" Transport *vyreStartMpi() { return new World; }
