//===- Simulator.h - A GPU that interprets PTX ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_SIM_SIMULATOR_H
#define VYRE_RUNTIME_SIM_SIMULATOR_H

#include "Vyre/Runtime/Cuda/FullDriver.h"
#include "Vyre/Runtime/Signature.h"
#include "Vyre/Runtime/Sim/Options.h"

#include <memory>
#include <span>

namespace vyre::rt::sim {

/// A reason why a launch failed.
struct Finding {
  enum class Kind {
    OutOfBounds,
    Misaligned,
    Trap,
    Deadlock,
    DivergentBarrier,
    WrongLaneMask,
    Race,
    NarrowScope,
    UninitializedRead,
    Assertion,
  };
  /// An instruction that took part.
  struct Party {
    /// Such as "store by thread (3,0,0) of block (1,0,0)".
    std::string action;
    /// From the PTX's `.loc`; the simulator knows no regions.
    SourcePlace place;
    /// 0 for a copy, which also has none of what follows.
    uint32_t ptxLine = 0;
    /// That line, in quotes.
    std::string ptx;
    std::string kernel;
    /// The calls that led to `place`, innermost first.
    std::vector<SourcePlace> callers;
  };
  Kind kind;
  std::string message;
  /// The global address concerned, or 0, so that a caller can name the buffer.
  uint64_t address = 0;
  std::vector<Party> parties;
};

/// One simulated GPU. It is a device of `driver()` for as long as it lives.
class Simulator {
public:
  explicit Simulator(const Options &options = {});
  ~Simulator();

  static const cuda::Driver &driver();
  static const cuda::FullDriver &fullDriver();
  /// Its number for `Driver::deviceGet`.
  int ordinal() const;

  const Options &options() const;
  Counters counters() const;
  /// Why the calling thread's last launch failed. Unlike hardware, the launch
  /// call itself returns the error, and the device stays usable.
  std::vector<Finding> findings() const;
  /// What findings call the allocation at `address`.
  void setName(cuda::Address address, std::string name);

  /// From now on, only streams, events and the host's waits order the work. So
  /// a launch may wait for one in another stream, a deadlock is reported by the
  /// call that waits for it, and the checker finds races between streams.
  void overlapStreams();
  /// From now on, lanes that store one value to one address in one instruction
  /// count as the lowest of them. Upstream's `gpu.all_reduce` does so.
  void allowEqualStores();

  /// Fresh memory, to use in place of a piece of an allocation that is being
  /// reused, so that accesses are checked against the piece's own bounds and
  /// history. Neither call is counted, and the memory is outside the capacity.
  cuda::Address addStandIn(uint64_t bytes);
  void removeStandIn(cuda::Address address);
  /// Copies memory that one allocation holds, and is not counted either.
  void peek(cuda::Address address, std::span<std::byte> to) const;

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace vyre::rt::sim

#endif // VYRE_RUNTIME_SIM_SIMULATOR_H
