//===- CommandQueue.cpp - Work that shares one wait -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/CommandQueue.h"
#include "runtime/core/Binding.h"

#include <cstring>

namespace vyre::rt {
using namespace detail;

CommandQueue::~CommandQueue() {
  if (backend && isBusy)
    (void)catchOutOfMemory([&] { return backend->finish(); });
}

CommandQueue &CommandQueue::operator=(CommandQueue &&other) noexcept {
  if (this != &other) {
    std::destroy_at(this);
    std::construct_at(this, std::move(other));
  }
  return *this;
}

void CommandQueue::note(Status status) {
  if (firstError)
    firstError = std::move(status);
}

Result<uint64_t> CommandQueue::locate(const char *action,
                                      const AnyBuffer &buffer, size_t offset,
                                      size_t bytes) {
  if (!buffer.empty() && buffer.backend() != backend)
    return fail(invalid, "cannot ", action,
                " a buffer that belongs to another device");
  VYRE_LET(address, buffer.locate(action, offset, bytes));
  isBusy |= bytes != 0;
  return address;
}

void CommandQueue::zero(const AnyBuffer &buffer) {
  note(catchOutOfMemory([&]() -> Status {
    size_t bytes = buffer.size() * sizeOf(buffer.type());
    VYRE_LET(address, locate("zero", buffer, 0, bytes));
    return bytes ? backend->startZeroing(address, bytes) : Status();
  }));
}

void CommandQueue::uploadBytes(const AnyBuffer &buffer,
                               std::span<const std::byte> from, size_t offset) {
  note(catchOutOfMemory([&]() -> Status {
    VYRE_LET(address, locate("upload", buffer, offset, from.size()));
    return from.empty() ? Status() : backend->startUpload(address, from);
  }));
}

void CommandQueue::downloadBytes(const AnyBuffer &buffer,
                                 std::span<std::byte> to, size_t offset) {
  note(catchOutOfMemory([&]() -> Status {
    VYRE_LET(address, locate("download", buffer, offset, to.size()));
    if (to.empty())
      return {};
    // A copy that is too large to stage would overtake those that are staged.
    if (!downloads.empty() && to.size() > maxStagedBytes) {
      drain();
      isBusy = true;
    }
    VYRE_LET(staged, backend->startDownload(to, address));
    if (staged)
      downloads.emplace_back(std::move(staged), to);
    return {};
  }));
}

Status CommandQueue::collect() {
  if (Status finished = backend->finish(); !finished) {
    if (launches.empty())
      return finished;
    return about(finished, "program '", launches.front().first->name,
                 launches.size() == 1 ? "'" : "' or a later one");
  }
  for (const auto &[from, to] : downloads)
    std::memcpy(to.data(), from.get(), to.size());
  for (const auto &[program, staged] : launches) {
    Outcome outcome{};
    if (staged)
      std::memcpy(outcome.data(), staged.get(), sizeof outcome);
    if (outcome[abi::FaultSiteWord])
      return fail(ErrorKind::Fault, "program '", program->name,
                  "': ", describeFault(program->gpu, outcome));
  }
  return {};
}

void CommandQueue::drain() {
  if (!std::exchange(isBusy, false))
    return;
  Status status = catchOutOfMemory([&] { return collect(); });
  // No launch starts after an error, so one that failed came before it.
  if (!status && (firstError || !launches.empty()))
    firstError = std::move(status);
  launches.clear();
  downloads.clear();
  lastOutcome = nullptr;
}

Status CommandQueue::wait() {
  drain();
  return std::exchange(firstError, {});
}

} // namespace vyre::rt
