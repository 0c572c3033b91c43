//===- RaceFinder.cpp - Judges the events of a serial kernel --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/device/RaceFinder.h"

#include "runtime/core/Binding.h"

#include <algorithm>
#include <cstring>

namespace vyre::rt::check {
using namespace abi;
using detail::BoundBuffer;

/// Nobody else runs, so a loop that has read the same so often is taken to
/// wait. The simulator would need a minute for a bounded loop of that length.
constexpr uint32_t pollsOfAWait = 1 << 28;

RaceFinder::RaceFinder(const Kernel &kernel,
                       std::span<const BoundBuffer> buffers)
    : kernel(kernel), polls(kernel.places.size()) {
  for (const BoundBuffer &buffer : buffers)
    if (buffer.length != 0)
      shadows.push_back({&buffer});
  std::ranges::sort(shadows, {},
                    [](const Shadow &each) { return each.buffer->address; });
}

RaceFinder::Shadow *RaceFinder::findShadow(uint64_t address) {
  auto after =
      std::ranges::upper_bound(shadows, address, {}, [](const Shadow &each) {
        return each.buffer->address;
      });
  return after != shadows.begin() && address < after[-1].buffer->end()
             ? &after[-1]
             : nullptr;
}

bool RaceFinder::watch(uint32_t event, uint32_t site, uint64_t value) {
  switch (auto kind = WatchEvent(event & EventKindMask)) {
  case OpenItems:
  case OpenTasks:
  case OpenElements:
    order.open(kind);
    return true;
  case NextPart:
    order.next(value);
    return true;
  case CloseParts:
    order.close();
    return true;
  case RenewScratch:
    if (Shadow *shadow = findShadow(value))
      shadow->born = order.now();
    return true;
  case FenceMemory:
    order.acquire(event, 0);
    order.release(event, 0);
    return true;
  default:
    return access(event, site, value);
  }
}

static std::string describeElement(const BoundBuffer &buffer,
                                   uint64_t element) {
  return "element " + std::to_string(element) + " of " +
         std::string(buffer.role) + " '" + std::string(buffer.name) + "': ";
}

std::string RaceFinder::describe(unsigned kind, const std::string &part,
                                 uint32_t site) const {
  // In the order of `Kind`.
  constexpr const char *verbs[] = {"load",
                                   "store",
                                   "atomic load",
                                   "atomic write",
                                   "atomic load within a workgroup",
                                   "atomic write within a workgroup"};
  return std::string("\n  ") + verbs[kind] + " by " + part +
         detail::describe(kernel.places.at(site));
}

bool RaceFinder::access(uint32_t event, uint32_t site, uint64_t address) {
  Shadow *shadow = findShadow(address);
  if (!shadow || !order.isInPart())
    return true;
  const BoundBuffer &buffer = *shadow->buffer;
  uint64_t element = (address - buffer.address) / sizeOf(buffer.type);
  unsigned kind = event & IsNarrow ? Narrow : event & IsAtomic ? Atomic : Plain;
  if ((event & EventKindMask) == WriteElement)
    kind |= Writes;

  if ((event & MayWait) && isWaiting(site, address, buffer.type)) {
    finding = describeElement(buffer, element) +
              "an item waits for another, which may never run meanwhile" +
              describe(kind, order.describeCurrentPart(), site);
    return false;
  }
  if (event & IsAtomic)
    order.acquire(event, address);
  checkAndRecord(*shadow, element, kind, site);
  if (event & IsAtomic)
    order.release(event, address);
  return finding.empty();
}

bool RaceFinder::isWaiting(uint32_t site, uint64_t address, ScalarType type) {
  uint64_t value = 0;
  std::memcpy(&value, reinterpret_cast<const void *>(address), sizeOf(type));
  Poll &poll = polls.at(site);
  std::tuple seen(order.partStart(), address, value);
  poll = {seen, poll.seen == seen ? poll.repeats + 1 : 0};
  return poll.repeats == pollsOfAWait;
}

void RaceFinder::checkAndRecord(Shadow &shadow, uint64_t element, unsigned kind,
                                uint32_t site) {
  auto findUnordered = [&](Record record) {
    return record.time >= shadow.born ? order.findUnordered(record.time)
                                      : std::nullopt;
  };
  for (unsigned other = 0; other < Kinds; ++other) {
    bool areAtomic = kind >= Atomic && other >= Atomic;
    if (shadow.records[other].empty() || !((kind | other) & Writes) ||
        (areAtomic && !((kind | other) & Narrow)))
      continue;
    Record earlier = shadow.records[other][element];
    std::optional<size_t> depth = findUnordered(earlier);
    if (!depth || (areAtomic && order.sharesWorkgroup(*depth)))
      continue;
    finding = describeElement(*shadow.buffer, element) +
              (areAtomic ? "race between two atomics whose scope is too "
                           "narrow, since any workgroup may run either"
                         : "race between two unordered accesses") +
              describe(other, order.describePart(*depth, earlier.time),
                       earlier.site) +
              describe(kind, order.describeCurrentPart(), site);
    return;
  }

  // What is unordered with this access stays so for longer than this one will.
  shadow.records[kind].resize(shadow.buffer->length);
  Record &last = shadow.records[kind][element];
  if (!findUnordered(last))
    last = {order.now(), site};
}

} // namespace vyre::rt::check
