//===- ThreadPool.h - The threads of the CPU device -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CPU_THREADPOOL_H
#define VYRE_RUNTIME_CPU_THREADPOOL_H

#include "Vyre/Runtime/Error.h"
#include "runtime/cpu/Barrier.h"

#include <functional>
#include <memory>
#include <pthread.h>
#include <vector>

namespace vyre::rt::cpu {

/// Persistent threads, of which the caller is number 0. Callers take turns.
class ThreadPool {
public:
  /// More threads than `cores` sleep at once when they wait.
  explicit ThreadPool(unsigned cores) : cores(cores) {}
  ~ThreadPool();

  /// Starts what threads are missing for a `run` of `count`.
  Status reserve(unsigned count);
  /// Calls `body(thread)` on `count` threads at once, and waits for all.
  template <typename Body>
  void run(unsigned count, const Body &body) {
    dispatch(count, std::cref(body));
  }

  /// New for each `run`, since an abandoned one leaves it in any state.
  Barrier barrier{1, false};

private:
  struct Worker {
    alignas(cacheLine) Signal start;
    ThreadPool *pool;
    unsigned number;
    pthread_t handle;
  };
  using Job = std::function<void(unsigned)>;

  void dispatch(unsigned count, const Job &body);
  void startChildren(unsigned thread);
  void serve(Worker &worker);

  unsigned cores;
  /// Thread 1 is the first.
  std::vector<std::unique_ptr<Worker>> workers;
  /// Null tells a worker to end.
  const Job *job = nullptr;
  unsigned threads = 0;
  alignas(cacheLine) std::atomic<unsigned> running = 0;
  Signal done;
};

} // namespace vyre::rt::cpu

#endif // VYRE_RUNTIME_CPU_THREADPOOL_H
