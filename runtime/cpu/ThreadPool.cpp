//===- ThreadPool.cpp - The threads of the CPU device ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cpu/ThreadPool.h"

#include "Vyre/Runtime/Abi.h"
#include "Vyre/Runtime/Support.h"

namespace vyre::rt::cpu {

/// Beside private memory, it holds spills and thread-local variables.
constexpr size_t stackBytes = 4 * abi::maxPrivateBytes;
/// Threads wake each other in a tree, since a sleeper takes a system call.
constexpr unsigned fanOut = 4;

ThreadPool::~ThreadPool() {
  job = nullptr;
  for (auto &worker : workers)
    worker->start.advance();
  for (auto &worker : workers)
    pthread_join(worker->handle, nullptr);
}

Status ThreadPool::reserve(unsigned count) {
  if (workers.size() + 1 >= count)
    return {};
  workers.reserve(count - 1);
  detail::SignalsHeld held;
  while (workers.size() + 1 < count) {
    auto worker = std::make_unique<Worker>();
    worker->pool = this;
    worker->number = workers.size() + 1;
    auto body = [](void *argument) -> void * {
      auto *self = static_cast<Worker *>(argument);
      self->pool->serve(*self);
      return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackBytes);
    int code = pthread_create(&worker->handle, &attributes, body, worker.get());
    pthread_attr_destroy(&attributes);
    if (code)
      return fail(ErrorKind::OutOfMemory, "cannot start ", count,
                  " threads: ", detail::describeErrno(code));
    workers.push_back(std::move(worker));
  }
  return {};
}

void ThreadPool::startChildren(unsigned thread) {
  for (unsigned child = thread * fanOut + 1;
       child <= (thread + 1) * fanOut && child < threads; ++child)
    workers[child - 1]->start.advance();
}

void ThreadPool::serve(Worker &worker) {
  bool maySpin = false;
  for (uint32_t served = 0;; ++served) {
    allowOneChangeOfCore();
    worker.start.wait(served, maySpin);
    if (!job)
      return;
    maySpin = threads <= cores;
    startChildren(worker.number);
    (*job)(worker.number);
    if (running.fetch_sub(1, std::memory_order_acq_rel) == 1)
      done.advance();
  }
}

void ThreadPool::dispatch(unsigned count, const Job &body) {
  std::construct_at(&barrier, count, count <= cores);
  if (count == 1)
    return body(0);
  job = &body;
  threads = count;
  running.store(count - 1, std::memory_order_relaxed);
  uint32_t seen = done.value();
  startChildren(0);
  body(0);
  done.wait(seen, count <= cores);
}

} // namespace vyre::rt::cpu
