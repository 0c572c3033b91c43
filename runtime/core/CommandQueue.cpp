//===- CommandQueue.cpp - Work that does not wait -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/CommandQueue.h"

#include "core/Work.h"

namespace vyre::rt {

CommandQueue::CommandQueue(const Device &device)
    : work(std::make_unique<detail::Work>(device.backend)) {}
CommandQueue::CommandQueue(CommandQueue &&) noexcept = default;
CommandQueue &CommandQueue::operator=(CommandQueue &&) noexcept = default;
CommandQueue::~CommandQueue() = default;

void CommandQueue::launch(const Module &module, std::string_view program,
                          std::span<const Argument> arguments,
                          const LaunchOptions &options) {
  module.start(*work, program, arguments, options);
}

void CommandQueue::zero(const AnyBuffer &buffer) { work->zero(buffer); }

void CommandQueue::uploadBytes(const AnyBuffer &buffer,
                               std::span<const std::byte> from, size_t offset) {
  work->upload(buffer, from, offset);
}

void CommandQueue::downloadBytes(const AnyBuffer &buffer,
                                 std::span<std::byte> to, size_t offset) {
  work->download(buffer, to, offset);
}

void CommandQueue::note(Status status) { work->note(std::move(status)); }

Status CommandQueue::wait() { return work->wait(); }

} // namespace vyre::rt
