//===- ThreadRanks.h - Ranks that are threads -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With these, the tests of ranks need no MPI, and travel in the GPU bundle.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_UNITTESTS_RANKS_THREADRANKS_H
#define VYRE_UNITTESTS_RANKS_THREADRANKS_H

#include "Vyre/Runtime/Ranks.h"

#include <condition_variable>
#include <cstring>
#include <functional>
#include <gtest/gtest.h>
#include <thread>

namespace vyre::test {

/// One rank runs at a time, so a test may share what it likes among them.
class ThreadTransport : public rt::Transport {
public:
  struct Shared {
    std::mutex running;
    std::condition_variable_any moved;
    uint64_t arrivals = 0;
    std::vector<std::pair<const void *, std::span<const Part>>> offers;
  };

  ThreadTransport(Shared &shared, unsigned own) : shared(shared) {
    rank = localRank = own;
    count = localCount = shared.offers.size();
  }

  void swapBlocks(const void *from, void *to, unsigned size) override {
    std::vector<Part> parts(count);
    for (unsigned other = 0; other < count; ++other)
      parts[other] = {uint64_t(other) * size, size};
    swapParts(from, parts, to, parts);
  }

  void swapParts(const void *from, std::span<const Part> sent, void *to,
                 std::span<const Part> received) override {
    shared.offers[rank] = {from, sent};
    meet();
    for (unsigned other = 0; other < count; ++other) {
      auto [bytes, parts] = shared.offers[other];
      EXPECT_EQ(parts[rank].size, received[other].size);
      if (size_t size = std::min(parts[rank].size, received[other].size))
        std::memcpy(static_cast<char *>(to) + received[other].offset,
                    static_cast<const char *>(bytes) + parts[rank].offset,
                    size);
    }
    meet();
  }

private:
  void meet() {
    uint64_t all = (shared.arrivals++ / count + 1) * count;
    if (shared.arrivals == all)
      shared.moved.notify_all();
    shared.moved.wait(shared.running, [&] { return shared.arrivals >= all; });
  }

  Shared &shared;
};

/// Runs `body` on each of `count` ranks, together. Gives the error of rank 0,
/// which all others must have too.
inline rt::Status
onRanks(unsigned count,
        const std::function<rt::Status(const rt::Ranks &)> &body) {
  ThreadTransport::Shared shared;
  shared.offers.resize(count);
  std::vector<rt::Status> results(count);
  std::vector<std::jthread> threads(count);
  for (unsigned rank = 0; rank < count; ++rank)
    threads[rank] = std::jthread([&, rank] {
      std::lock_guard lock(shared.running);
      rt::Ranks ranks(std::make_shared<ThreadTransport>(shared, rank));
      results[rank] = ranks.together([&] { return body(ranks); });
    });
  threads.clear();
  for (const rt::Status &result : results)
    EXPECT_EQ(result ? "" : result.error().message,
              results[0] ? "" : results[0].error().message);
  return results[0];
}

} // namespace vyre::test

#endif // VYRE_UNITTESTS_RANKS_THREADRANKS_H
