//===- Ranks.h - Processes that share a job ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A collective function is one that all ranks call, in the same order. If it
// fails on one rank, it gives that rank's error on all of them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_RANKS_H
#define VYRE_RUNTIME_RANKS_H

#include "Vyre/Runtime/Support.h"

#include <array>
#include <memory>
#include <span>

namespace vyre::rt {

/// The two collectives that move all data. `MpiRanks.h` gives MPI's.
class Transport {
public:
  /// Bytes of a buffer.
  struct Part {
    uint64_t offset = 0, size = 0;
  };

  virtual ~Transport() = default;
  /// As `MPI_Alltoall`, with `size` bytes for each rank.
  virtual void swapBlocks(const void *from, void *to, unsigned size) = 0;
  /// As `MPI_Alltoallv`, with a part for each rank.
  virtual void swapParts(const void *from, std::span<const Part> sent, void *to,
                         std::span<const Part> received) = 0;

  unsigned rank = 0, count = 1;
  /// The same among the ranks of this machine.
  unsigned localRank = 0, localCount = 1;
  /// Whether `swapParts` takes addresses on a GPU.
  bool takesGpuMemory = false;
};

/// What has gone to other ranks.
struct Traffic {
  /// The parts that were not empty.
  uint64_t bytes = 0, messages = 0;
  /// The times that all ranks waited for a `Notice` from all others.
  uint64_t notices = 0;
};

/// A handle, which one thread at a time may use.
class Ranks {
public:
  explicit Ranks(std::shared_ptr<Transport> transport);

  const Transport &transport() const;
  unsigned rank() const { return transport().rank; }
  unsigned count() const { return transport().count; }
  /// Of this rank so far.
  Traffic traffic() const;

  /// Runs `body` on each rank. It may call collective functions, and it may
  /// return an error or run out of memory between any two of them: the others
  /// then fail in their next one. All get the error of the lowest rank that had
  /// one. Inside another `together`, an error must be passed on to that.
  template <typename Body>
  auto together(Body &&body) const -> decltype(body()) {
    enter();
    auto result = detail::catchOutOfMemory(body);
    VYRE_TRY(leave(result ? nullptr : &result.error()));
    return result;
  }

  using Tally = std::array<uint64_t, 3>;
  /// Collective: the sums over all ranks.
  Result<Tally> sum(const Tally &own) const;

  /// What one rank tells another before any data moves. It always has this
  /// size, so a rank that has failed need not know where the others are.
  struct Notice {
    /// 0, or one more than the `ErrorKind`.
    uint64_t failure = 0;
    uint64_t size = 0;
    Tally tally = {};
  };
  /// Collective: tells each rank the size of its part of `sent`, and `tally`.
  /// Gives the notice from each, which is valid until the next collective.
  Result<std::span<const Notice>>
  announce(std::span<const Transport::Part> sent = {},
           const Tally &tally = {}) const;
  /// Collective. Nothing that can fail may stand between `announce` and this.
  void move(const void *from, std::span<const Transport::Part> sent, void *to,
            std::span<const Transport::Part> received) const;

private:
  struct State;
  void enter() const;
  Status leave(const Error *error) const;

  std::shared_ptr<State> state;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_RANKS_H
