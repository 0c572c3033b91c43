//===- SerialCheck.cpp - Runs a launch again, item by item ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/device/SerialCheck.h"

#include "Vyre/Runtime/Support.h"
#include "runtime/core/Binding.h"
#include "runtime/cpu/Host.h"
#include "simulator/device/RaceFinder.h"

#include <algorithm>
#include <cstring>

namespace vyre::rt::check {
using namespace detail;

Result<std::unique_ptr<SerialCheck>>
SerialCheck::load(const Artifact &artifact) {
  if (!artifact.cpuImage || !cpu::checkRunnable(*artifact.cpuImage) ||
      std::ranges::all_of(artifact.programs, [](const Signature &program) {
        return program.serial.empty();
      }))
    return nullptr;
  auto check = std::make_unique<SerialCheck>();
  check->isComplete =
      std::ranges::none_of(artifact.programs, [](const Signature &program) {
        return program.workLevel && program.serial.empty();
      });
  VYRE_TRY(check->library.load(artifact.cpuImage->sharedObject));
  return check;
}

static size_t countWords(const BoundBuffer &buffer) {
  return roundUp(buffer.end() - buffer.address, 8) / 8;
}

void SerialCheck::keepArguments(const Signature &program,
                                const Binding &binding,
                                const sim::Simulator &simulator) {
  arguments = binding;
  arguments.buffers.resize(
      std::ranges::count_if(program.parameters, [](const Parameter &each) {
        return each.access.has_value();
      }));
  contents.clear();
  for (const BoundBuffer &buffer : arguments.buffers) {
    Memory &copy = contents.emplace_back(countWords(buffer));
    simulator.peek(buffer.address, std::as_writable_bytes(std::span(copy))
                                       .first(buffer.end() - buffer.address));
  }
}

Status SerialCheck::run(const Signature &program) {
  for (const Kernel &kernel : program.serial) {
    for (bool isBackward : {false, true}) {
      Status status = run(program, kernel, isBackward);
      VYRE_TRY(&kernel == program.serial.data()
                   ? status
                   : about(status, "where 'vyre.is_cpu' is true"));
    }
  }
  contents.clear();
  return {};
}

namespace {
/// What the kernel's events go to.
struct Watcher {
  static void watch(void *state, uint32_t event, uint32_t site,
                    uint64_t value) {
    auto &self = *static_cast<Watcher *>(state);
    if (self.hasStopped)
      return;
    // No exception may pass through the kernel.
    self.failure = catchOutOfMemory([&]() -> Status {
      self.hasStopped = !self.finder.watch(event, site, value);
      return {};
    });
    self.hasStopped |= !self.failure;
    // Loops leave as they would after a fault.
    if (self.hasStopped)
      self.status[abi::FaultSiteWord] = UINT32_MAX;
  }

  RaceFinder finder;
  std::array<uint32_t, abi::StatusWords> status{};
  bool hasStopped = false;
  Status failure;
};
} // namespace

Status SerialCheck::run(const Signature &program, const Kernel &kernel,
                        bool isBackward) {
  VYRE_LET(entry, library.find(kernel.symbol));
  std::vector<Memory> memory = contents;
  std::vector<BoundBuffer> buffers = arguments.buffers;
  arguments.evaluate.gridSize = arguments.evaluate.workgroupSize = 1;
  for (const Scratch &scratch : kernel.scratch) {
    VYRE_LET(length, arguments.evaluateLength(scratch));
    buffers.push_back(
        {"scratch buffer", scratch.name, scratch.type, 0, length, true});
    memory.emplace_back(countWords(buffers.back()));
  }
  for (size_t i = 0; i < buffers.size(); ++i)
    buffers[i].address = reinterpret_cast<uintptr_t>(memory[i].data());

  std::vector<uint64_t> slots;
  const BoundBuffer *next = buffers.data();
  for (const Parameter &parameter : program.parameters) {
    if (parameter.access)
      slots.push_back(next++->address);
    slots.push_back(arguments.slots[slots.size()]);
  }
  for (; next != buffers.data() + buffers.size(); ++next)
    slots.insert(slots.end(), {next->address, next->length});
  Watcher watcher{RaceFinder(kernel, buffers)};
  watcher.status[abi::backwardWord] = isBackward;
  slots.insert(slots.end(), {reinterpret_cast<uintptr_t>(watcher.status.data()),
                             abi::StatusWords});

  abi::WatchContext context{
      {0, 1, {1, 1, 1}, {1, 1, 1}, [](void *) {}, nullptr},
      Watcher::watch,
      &watcher};
  reinterpret_cast<abi::CpuEntry>(entry)(slots.data(), &context.cpu);

  VYRE_TRY(watcher.failure);
  if (!watcher.finder.finding.empty())
    return fail(ErrorKind::Check, watcher.finder.finding);
  Outcome outcome;
  std::memcpy(outcome.data(), watcher.status.data(), sizeof outcome);
  if (outcome[abi::FaultSiteWord] == 0)
    return {};
  return fail(ErrorKind::Check,
              "with one item at a time and every bound checked, it faults: ",
              describeFault(kernel, outcome));
}

} // namespace vyre::rt::check
