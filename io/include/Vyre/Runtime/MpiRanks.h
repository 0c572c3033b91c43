//===- MpiRanks.h - The ranks of a communicator -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// This header has all of Vyre's calls of MPI. It is compiled with the caller's
// MPI, so that no library of Vyre links one, and any implementation will do.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_MPIRANKS_H
#define VYRE_RUNTIME_MPIRANKS_H

#include "Vyre/Runtime/Ranks.h"

#include <climits>
#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace vyre::rt {

class MpiTransport : public Transport {
public:
  /// Collective. No count or displacement that MPI gets is above `limit`.
  explicit MpiTransport(MPI_Comm given, int limit = INT_MAX) : limit(limit) {
    // A copy keeps these messages apart from the caller's.
    MPI_Comm_dup(given, &communicator);
    MPI_Comm_set_errhandler(communicator, MPI_ERRORS_ARE_FATAL);
    locate(communicator, rank, count);
    MPI_Comm local;
    MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &local);
    locate(local, localRank, localCount);
    MPI_Comm_free(&local);
    for (Layout *layout : {&sending, &receiving})
      *layout = {std::vector<int>(count), std::vector<int>(count),
                 std::vector<MPI_Datatype>(count)};
#if MPIX_CUDA_AWARE_SUPPORT || defined(MPIX_GPU_SUPPORT_CUDA)
    takesGpuMemory = MPIX_Query_cuda_support() == 1;
#endif
  }
  MpiTransport(const MpiTransport &) = delete;
  ~MpiTransport() override {
    int isFinalized = 0;
    MPI_Finalized(&isFinalized);
    if (!isFinalized)
      MPI_Comm_free(&communicator);
  }

  void swapBlocks(const void *from, void *to, unsigned size) override {
    MPI_Alltoall(from, int(size), MPI_BYTE, to, int(size), MPI_BYTE,
                 communicator);
  }

  void swapParts(const void *from, std::span<const Part> sent, void *to,
                 std::span<const Part> received) override {
    describe(sent, sending);
    describe(received, receiving);
    // MPI refuses two buffers at one address, though both are empty.
    char nothing[2] = {};
    MPI_Alltoallw(
        from ? from : nothing, sending.counts.data(), sending.offsets.data(),
        sending.types.data(), to ? to : nothing + 1, receiving.counts.data(),
        receiving.offsets.data(), receiving.types.data(), communicator);
    for (Layout *layout : {&sending, &receiving})
      for (MPI_Datatype &type : layout->types)
        if (type != MPI_BYTE)
          MPI_Type_free(&type);
  }

private:
  struct Layout {
    std::vector<int> counts, offsets;
    std::vector<MPI_Datatype> types;
  };

  static void locate(MPI_Comm among, unsigned &rank, unsigned &count) {
    int own = 0, all = 0;
    MPI_Comm_rank(among, &own);
    MPI_Comm_size(among, &all);
    rank = own;
    count = all;
  }

  /// A part that `int`s cannot describe becomes one element of its own type.
  void describe(std::span<const Part> parts, Layout &layout) const {
    for (unsigned other = 0; other < count; ++other) {
      auto [offset, size] = parts[other];
      bool fits = size == 0 || offset + size <= uint64_t(limit);
      layout.counts[other] = fits ? int(size) : 1;
      layout.offsets[other] = fits && size ? int(offset) : 0;
      layout.types[other] = fits ? MPI_BYTE : typeOf(parts[other]);
    }
  }

  /// Blocks of `limit` bytes, and the rest.
  MPI_Datatype typeOf(Part part) const {
    int counts[] = {int(part.size / limit), int(part.size % limit)};
    MPI_Aint offsets[] = {MPI_Aint(part.offset),
                          MPI_Aint(part.offset + part.size - counts[1])};
    MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_BYTE}, whole;
    MPI_Type_contiguous(limit, MPI_BYTE, types);
    MPI_Type_create_struct(2, counts, offsets, types, &whole);
    MPI_Type_commit(&whole);
    MPI_Type_free(types);
    return whole;
  }

  MPI_Comm communicator = MPI_COMM_NULL;
  int limit;
  Layout sending, receiving;
};

/// Collective. Only the calling thread uses MPI, so `MPI_THREAD_FUNNELED` does.
inline Ranks ranksOf(MPI_Comm communicator) {
  return Ranks(std::make_shared<MpiTransport>(communicator));
}

} // namespace vyre::rt

#endif // VYRE_RUNTIME_MPIRANKS_H
