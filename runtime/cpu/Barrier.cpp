//===- Barrier.cpp - Waiting that spins, then sleeps ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cpu/Barrier.h"

#include <chrono>
#include <climits>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace vyre::rt::cpu {

/// Several times the cost of waking a thread, so that a wait which outlasts it
/// loses only a small share to sleeping.
constexpr std::chrono::microseconds spinTime(500);
constexpr unsigned spinsPerClockRead = 64;
constexpr unsigned fewThreads = 4;

/// Whether this thread last woke on the core of the one that it waited for.
/// That happens when other processes are busy, and then spinning only delays
/// the other thread.
static thread_local bool sharesCore = false;

static thread_local bool mayChangeCore = false;

void allowOneChangeOfCore() { mayChangeCore = true; }

/// Threads that wake each other on one core look like a single busy thread to
/// the scheduler, which then leaves them there.
static bool leaveCore(int core) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed))
    return false;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  bool moved = sched_setaffinity(0, sizeof others, &others) == 0;
  sched_setaffinity(0, sizeof allowed, &allowed);
  return moved;
}

static void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

void Signal::advance() {
  // Sequentially consistent, like its counterpart in `wait`: either the waiter
  // sees the new count, or this sees the waiter.
  count.fetch_add(1);
  if (sleepers.load() == 0)
    return;
  wakerCore.store(sched_getcpu(), std::memory_order_relaxed);
  syscall(SYS_futex, &count, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

bool Signal::spin(uint32_t seen) const {
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point deadline;;) {
    for (unsigned i = 0; i < spinsPerClockRead; ++i) {
      if (value() != seen)
        return true;
      relax();
    }
    Clock::time_point now = Clock::now();
    if (deadline == Clock::time_point())
      deadline = now + spinTime;
    if (now >= deadline || sharesCore)
      return false;
  }
}

void Signal::wait(uint32_t seen, bool maySpin) {
  if (maySpin && spin(seen))
    return;
  sleepers.fetch_add(1);
  while (count.load() == seen)
    syscall(SYS_futex, &count, FUTEX_WAIT_PRIVATE, seen, nullptr, nullptr, 0);
  sleepers.fetch_sub(1);
  int core = sched_getcpu();
  sharesCore = wakerCore.load(std::memory_order_relaxed) == core;
  if (sharesCore && maySpin && std::exchange(mayChangeCore, false))
    sharesCore = !leaveCore(core);
}

void Barrier::arriveAndWait() {
  if (threads == 1)
    return;
  std::atomic<uint64_t> &state = threads <= fewThreads ? nearState : farState;
  uint64_t before = state.fetch_add(1, std::memory_order_acq_rel);
  uint32_t current = before >> 32;
  if (uint32_t(before) + 1 < threads)
    return round.wait(current, maySpin);
  state.store(uint64_t(current + 1) << 32, std::memory_order_relaxed);
  round.advance();
}

} // namespace vyre::rt::cpu
