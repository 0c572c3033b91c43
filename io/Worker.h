//===- Worker.h - Overlapping two stages of a load --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_WORKER_H
#define VYRE_IO_WORKER_H

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace vyre::rt::detail {

/// Runs one job at a time on a thread that starts with the first job or, where
/// no thread can be had, on the caller's. Destruction waits for the job, so
/// declare a worker after whatever its jobs touch.
class Worker {
public:
  ~Worker();

  /// The job before must have been waited for.
  void start(std::function<void()> next);
  /// Waits for the job, if there is one, and throws what it threw.
  void wait();

private:
  void serve();

  std::mutex mutex;
  std::condition_variable changed;
  std::function<void()> job;
  std::exception_ptr thrown;
  bool stopping = false;
  std::thread thread;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_WORKER_H
