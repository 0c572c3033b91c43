//===- Worker.cpp - Overlapping two stages of a load ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Worker.h"

#include <system_error>
#include <utility>

namespace vyre::rt::detail {

Worker::~Worker() {
  if (!thread.joinable())
    return;
  {
    std::lock_guard lock(mutex);
    stopping = true;
  }
  changed.notify_all();
  thread.join();
}

void Worker::start(std::function<void()> next) {
  try {
    if (!thread.joinable())
      thread = std::thread([this] { serve(); });
  } catch (const std::system_error &) {
    return next();
  }
  {
    std::lock_guard lock(mutex);
    job = std::move(next);
  }
  changed.notify_all();
}

void Worker::wait() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return !job; });
  if (thrown)
    std::rethrow_exception(std::exchange(thrown, nullptr));
}

void Worker::serve() {
  std::unique_lock lock(mutex);
  while (true) {
    changed.wait(lock, [&] { return job || stopping; });
    if (stopping)
      return;
    lock.unlock();
    try {
      job();
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    job = nullptr;
    changed.notify_all();
  }
}

} // namespace vyre::rt::detail
