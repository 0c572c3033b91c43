//===- Work.h - What has been started and not waited for --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_WORK_H
#define VYRE_RUNTIME_CORE_WORK_H

#include "core/Backend.h"

namespace vyre::rt::detail {

/// The state of a `CommandQueue`. A synchronous call has one of its own, so
/// that errors reach the caller who caused them.
class Work {
public:
  /// A launch whose outcome is on its way.
  struct Launch {
    /// It shares the ownership of its module, whose code is running.
    std::shared_ptr<const Signature> program;
    /// Null if it cannot fault.
    Staged outcome;
  };

  /// `backend` may be null if all buffers are empty.
  explicit Work(std::shared_ptr<Backend> backend)
      : backend(std::move(backend)) {}
  Work(const Work &) = delete;
  ~Work();

  void zero(const AnyBuffer &buffer);
  void upload(const AnyBuffer &buffer, std::span<const std::byte> from,
              size_t offset);
  void download(const AnyBuffer &buffer, std::span<std::byte> to,
                size_t offset);

  /// Whether a launch of `kernel` may start now. If an earlier one may yet
  /// fault, and `kernel` could not be told, this waits to find out.
  bool admit(const Kernel &kernel);
  /// That of the last launch that may yet fault, or null.
  const std::byte *earlierOutcome() const { return lastOutcome; }
  void add(Launch launch);

  void note(Status status);
  Status wait();

  const std::shared_ptr<Backend> backend;

private:
  struct Download {
    Staged from;
    std::span<std::byte> to;
  };

  Result<uint64_t> locate(const char *action, const AnyBuffer &buffer,
                          size_t offset, size_t bytes);
  void drain();
  Status collect();

  std::vector<Launch> launches;
  std::vector<Download> downloads;
  bool isBusy = false;
  const std::byte *lastOutcome = nullptr;
  Status firstError;
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_WORK_H
