//===- CommandQueue.h - Work that does not wait -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   CommandQueue queue(device);
//   queue.upload(data, values);
//   queue.launch(module, "scale", {{"data", data}, {"factor", 7}});
//   queue.download(data, values);
//   VYRE_TRY(queue.wait());
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_COMMANDQUEUE_H
#define VYRE_RUNTIME_COMMANDQUEUE_H

#include "Vyre/Runtime/Device.h"

namespace vyre::rt {

/// Launches and copies that run in order, and share one wait for the device.
///
/// The queue keeps the first error or fault for `wait`. Launches after that do
/// not run, and copies do. Handles may be dropped at any time. One thread at a
/// time may use a queue, and a device may have many.
class CommandQueue {
public:
  explicit CommandQueue(const Device &device) : backend(device.backend) {}
  CommandQueue(CommandQueue &&) noexcept = default;
  CommandQueue &operator=(CommandQueue &&) noexcept;
  /// Waits, but reports nothing, and leaves downloads unfinished.
  ~CommandQueue();

  void launch(const Module &module, std::string_view program,
              std::span<const Argument> arguments,
              const LaunchOptions &options = {});
  void launch(const Module &module, std::string_view program,
              std::initializer_list<Argument> arguments,
              const LaunchOptions &options = {}) {
    launch(module, program, std::span(arguments.begin(), arguments.size()),
           options);
  }

  void zero(const AnyBuffer &buffer);
  /// `from` may change or go as soon as this returns.
  void uploadBytes(const AnyBuffer &buffer, std::span<const std::byte> from,
                   size_t offset = 0);
  /// `to` is written during this or a later call of the queue, `wait` at the
  /// latest. Until then it must stay, and its content is unspecified.
  void downloadBytes(const AnyBuffer &buffer, std::span<std::byte> to,
                     size_t offset = 0);
  template <Element T>
  void upload(const Buffer<T> &buffer,
              std::type_identity_t<std::span<const T>> from,
              size_t offset = 0) {
    uploadBytes(buffer, std::as_bytes(from), offset);
  }
  template <Element T>
  void download(const Buffer<T> &buffer, std::type_identity_t<std::span<T>> to,
                size_t offset = 0) {
    downloadBytes(buffer, std::as_writable_bytes(to), offset);
  }

  /// Treats an error in `status` as if queued work had caused it here.
  void note(Status status);

  /// Finishes all that was queued, and gives its first error. The queue then
  /// starts afresh.
  Status wait();

private:
  // A synchronous call makes a queue, so that errors reach who caused them.
  friend class AnyBuffer;
  friend class Module;
  /// `backend` may be null if all buffers are empty.
  explicit CommandQueue(std::shared_ptr<detail::Backend> backend)
      : backend(std::move(backend)) {}
  Result<uint64_t> locate(const char *action, const AnyBuffer &buffer,
                          size_t offset, size_t bytes);
  void drain();
  Status collect();

  using Staged = std::shared_ptr<const std::byte>;
  std::shared_ptr<detail::Backend> backend;
  /// Each running program, which keeps its module alive, and its outcome if it
  /// can fault.
  std::vector<std::pair<std::shared_ptr<const Signature>, Staged>> launches;
  std::vector<std::pair<Staged, std::span<std::byte>>> downloads;
  bool isBusy = false;
  /// That of the last launch that may yet fault, or null.
  const std::byte *lastOutcome = nullptr;
  Status firstError;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_COMMANDQUEUE_H
