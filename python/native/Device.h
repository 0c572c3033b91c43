//===- Device.h - A device, as Python's threads share it --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PYTHON_NATIVE_DEVICE_H
#define VYRE_PYTHON_NATIVE_DEVICE_H

#include "python/native/Support.h"

#include "Vyre/Runtime/Device.h"

#include <atomic>
#include <mutex>

namespace vyre::python {

/// A handle.
class Device {
public:
  explicit Device(rt::DeviceOptions options);

  const rt::Device &operator*() const { return device; }
  const rt::Device *operator->() const { return &device; }
  bool operator==(const Device &other) const { return turn == other.turn; }
  rt::DeviceKind kind() const { return device.info().kind; }
  /// The stream of a GPU, as DLPack numbers it.
  uintptr_t stream() const { return streamNumber; }

  /// Opens a CPU device that may work only within this one's `run`, and is
  /// interrupted with it.
  rt::Result<rt::Device> openHelper(unsigned threads) const;

  /// Calls `job`, which gives a `Result`, without the GIL. Raises its error, or
  /// `KeyboardInterrupt`.
  auto run(auto &&job) const {
    decltype(job()) result = tl::unexpected(rt::Error{});
    auto body = [&] { result = job(); };
    takeTurn(std::ref(body));
    return check(std::move(result));
  }

private:
  /// Jobs take turns, so that Ctrl-C ends only that of the main thread.
  struct Turn {
    std::timed_mutex mutex;
    std::atomic<bool> isWatched = false;
  };

  rt::Result<rt::Device> open(rt::DeviceOptions options) const;
  void takeTurn(const std::function<void()> &job) const;

  std::shared_ptr<Turn> turn = std::make_shared<Turn>();
  unsigned forks = countForks();
  uintptr_t streamNumber;
  rt::Device device;
};

} // namespace vyre::python

#endif // VYRE_PYTHON_NATIVE_DEVICE_H
