//===- Barrier.h - Waiting that spins, then sleeps --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CPU_BARRIER_H
#define VYRE_RUNTIME_CPU_BARRIER_H

#include <atomic>
#include <cstdint>

namespace vyre::rt::cpu {

/// Two lines, since neighbours are prefetched in pairs.
constexpr unsigned cacheLine = 128;

/// A counter that threads wait on. What came before `advance` happens before
/// what follows the `wait` that it ends.
class Signal {
public:
  uint32_t value() const { return count.load(std::memory_order_acquire); }
  void advance();
  /// Returns once the value is not `seen`.
  void wait(uint32_t seen, bool maySpin);

private:
  bool spin(uint32_t seen) const;

  std::atomic<uint32_t> count = 0;
  std::atomic<uint32_t> sleepers = 0;
  /// The core of the thread that last woke a sleeper.
  std::atomic<int> wakerCore = -1;
};

/// Lets this thread move once, should it wake on its waker's core. It is for
/// our own threads, since moving sets the affinity mask.
void allowOneChangeOfCore();

class Barrier {
public:
  Barrier(unsigned threads, bool maySpin)
      : threads(threads), maySpin(maySpin) {}
  void arriveAndWait();

private:
  alignas(cacheLine) Signal round;
  // A state has the round in its high half and the arrivals in its low one.
  // Few threads count beside `round`, so that the last one arrives and
  // releases with a single cache miss. Many would disturb those who spin.
  std::atomic<uint64_t> nearState = 0;
  alignas(cacheLine) std::atomic<uint64_t> farState = 0;
  alignas(cacheLine) unsigned threads;
  bool maySpin;
};

} // namespace vyre::rt::cpu

#endif // VYRE_RUNTIME_CPU_BARRIER_H
