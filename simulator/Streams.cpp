//===- Streams.cpp - The order of launches and copies ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Streams.h"

namespace vyre::rt::sim {

/// A host that never waits must not fill the memory with history.
constexpr size_t maxRecentOperations = 256, maxRecentTouches = 1 << 22;

void Streams::submit(cuda::Stream stream, Operation operation, bool checks) {
  isChecking = checks;
  operation.stream = stream;
  operation.after = positionOf(stream);
  operation.number = positions[stream][stream] = ++submitted;
  waiting.push_back(std::move(operation));
  advance();
}

Position Streams::positionOf(cuda::Stream stream) {
  // MLIR makes a stream for each launch, and positions would list them all.
  Position &position = positions[stream];
  std::erase_if(position, [&](const auto &last) {
    return !std::ranges::count(waiting, last.first, &Operation::stream) &&
           !std::ranges::count(recent, last.first, &Operation::stream);
  });
  return position;
}

static void join(Position &position, const Position &other) {
  for (auto [stream, number] : other)
    position[stream] = std::max(position[stream], number);
}

/// Adds an operation, and all that is known to come before it.
static void join(Position &position, const Operation &operation) {
  join(position, operation.after);
  join(position, Position{{operation.stream, operation.number}});
}

void Streams::orderAfter(cuda::Stream stream, const Position &position) {
  join(positions[stream], position);
}

void Streams::advance() {
  for (bool hasMoved = true; hasMoved && !waiting.empty();) {
    hasMoved = false;
    for (auto next = waiting.begin(); next != waiting.end();) {
      auto current = next++;
      if (std::any_of(waiting.begin(), current, [&](const Operation &other) {
            return other.isBefore(current->after);
          }))
        continue;
      if (current->launch) {
        hasMoved |= current->launch->run();
        if (!current->launch->isOver()) {
          current->hasWaited = true;
          continue;
        }
      } else {
        std::exchange(current->action, nullptr)();
      }
      hasMoved = true;
      // Nothing tells what orders the work beside a kernel that waits.
      if (std::ranges::any_of(waiting, &Operation::hasWaited))
        recent.clear();
      else if (isChecking)
        finish(*current);
      waiting.erase(current);
    }
  }
}

void Streams::finish(Operation &operation) {
  if (std::unique_ptr<Launch> launch = std::move(operation.launch)) {
    operation.entry = &launch->entry;
    operation.shape = launch->shape;
    operation.touches = launch->checker->globalAccesses();
  }
  std::ranges::sort(operation.touches, {}, &Touch::begin);
  size_t touches = 0;
  for (auto earlier = recent.rbegin(); earlier != recent.rend(); ++earlier) {
    if (earlier->isBefore(operation.after) || compare(*earlier, operation))
      join(operation.after, *earlier);
    touches += earlier->touches.size();
  }
  for (; touches > maxRecentTouches || recent.size() >= maxRecentOperations;
       recent.pop_front())
    touches -= recent.front().touches.size();
  recent.push_back(std::move(operation));
}

static Finding::Party partyOf(const Operation &operation, const Touch &touch) {
  if (!operation.entry)
    return {std::string(touch.writes ? "write" : "read") + " by a " +
            operation.name};
  const Instruction &in = operation.entry->code[touch.pc];
  return describeActor({describeAccess(in), touch.block, touch.thread, in},
                       *operation.entry, operation.shape);
}

bool Streams::compare(const Operation &earlier, const Operation &later) const {
  const Touch *first = nullptr, *second = nullptr;
  auto from = later.touches.begin(), end = later.touches.end();
  for (const Touch &a : earlier.touches) {
    while (from != end && from->end <= a.begin)
      ++from;
    for (auto b = from; b != end && b->begin < a.end; ++b) {
      if (b->end <= a.begin || (!a.writes && !b->writes))
        continue;
      if (a.isStrong && b->isStrong)
        return true;
      if (!first)
        first = &a, second = &*b;
    }
  }
  if (!first)
    return false;
  uint64_t address = std::max(first->begin, second->begin);
  throw Finding{Finding::Kind::Race,
                "race between two streams that no event orders, at " +
                    describeGlobal(memory, address),
                address,
                {partyOf(earlier, *first), partyOf(later, *second)}};
}

void Streams::wait(std::optional<Position> position) {
  auto isAwaited = [&](const Operation &operation) {
    return !position || operation.isBefore(*position);
  };
  advance();
  // The first is a launch, since whatever it follows is awaited too.
  if (auto stuck = std::ranges::find_if(waiting, isAwaited);
      stuck != waiting.end())
    stuck->launch->failStuck();
  for (auto done = recent.rbegin(); position && done != recent.rend(); ++done)
    if (isAwaited(*done))
      join(*position, *done);
  recent.remove_if(isAwaited);
  if (waiting.empty() && recent.empty())
    memory.reclaim();
}

void Streams::clear() {
  waiting.clear();
  recent.clear();
}

} // namespace vyre::rt::sim
