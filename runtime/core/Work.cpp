//===- Work.cpp - What has been started and not waited for ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "core/Work.h"

#include "core/Allocation.h"
#include "core/Report.h"
#include "core/Support.h"

#include <cstring>
#include <utility>

namespace vyre::rt::detail {

Work::~Work() {
  if (isBusy)
    (void)catchOutOfMemory([&] { return backend->finish(); });
}

void Work::note(Status status) {
  if (firstError)
    firstError = std::move(status);
}

Result<uint64_t> Work::locate(const char *action, const AnyBuffer &buffer,
                              size_t offset, size_t bytes) {
  if (!buffer.empty() && BufferAccess::backendOf(buffer) != backend.get())
    return fail(ErrorKind::InvalidArgument, "cannot ", action,
                " a buffer that belongs to another device");
  VYRE_LET(address, BufferAccess::locate(action, buffer, offset, bytes));
  isBusy |= bytes != 0;
  return address;
}

void Work::zero(const AnyBuffer &buffer) {
  note(catchOutOfMemory([&]() -> Status {
    size_t bytes = buffer.size() * sizeOf(buffer.type());
    VYRE_LET(address, locate("zero", buffer, 0, bytes));
    return bytes ? backend->startZeroing(address, bytes) : Status();
  }));
}

void Work::upload(const AnyBuffer &buffer, std::span<const std::byte> from,
                  size_t offset) {
  note(catchOutOfMemory([&]() -> Status {
    VYRE_LET(address, locate("upload", buffer, offset, from.size()));
    return from.empty() ? Status() : backend->startUpload(address, from);
  }));
}

void Work::download(const AnyBuffer &buffer, std::span<std::byte> to,
                    size_t offset) {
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
      downloads.push_back({std::move(staged), to});
    return {};
  }));
}

void Work::add(Launch launch) {
  launches.push_back(std::move(launch));
  if (const Staged &outcome = launches.back().outcome)
    lastOutcome = outcome.get();
}

bool Work::admit(const Kernel &kernel) {
  if (firstError && lastOutcome && !kernel.skippable)
    drain();
  isBusy |= firstError.has_value();
  return firstError.has_value();
}

Status Work::collect() {
  if (Status finished = backend->finish(); !finished) {
    if (launches.empty())
      return finished;
    return about(finished, "program '", launches.front().program->name,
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

void Work::drain() {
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

Status Work::wait() {
  drain();
  return std::exchange(firstError, {});
}

} // namespace vyre::rt::detail
