//===- RandomProgramsTest.cpp - The compiler against an interpreter -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For a long run, or without the count to replay one seed:
//
//   export VYRE_RANDOM_SEED=1000 VYRE_RANDOM_PROGRAMS=5000
//   RandomProgramsTests --gtest_filter='*LongRun'
//
//===----------------------------------------------------------------------===//

#include "RandomPrograms/Trial.h"
#include "Vyre/Pipelines/Pipelines.h"

#include <chrono>
#include <gtest/gtest.h>

using namespace vyre;
using namespace vyre::test;

namespace {

std::optional<uint64_t> readNumber(const char *variable) {
  const char *text = std::getenv(variable);
  return text ? std::optional(std::stoull(text)) : std::nullopt;
}

TEST(RandomPrograms, MeanTheSameOnEveryDevice) {
  Tally fired;
  expectSameMeaning(0, 256, fired);
  for (llvm::StringRef name : getOptimizations())
    EXPECT_TRUE(fired.contains(name))
        << "no program makes " << name.str() << " do anything";
}

TEST(RandomPrograms, LongRun) {
  std::optional<uint64_t> seed = readNumber("VYRE_RANDOM_SEED"),
                          count = readNumber("VYRE_RANDOM_PROGRAMS"),
                          seconds = readNumber("VYRE_RANDOM_SECONDS");
  if (!seed && !count && !seconds)
    GTEST_SKIP() << "set VYRE_RANDOM_SEED, VYRE_RANDOM_PROGRAMS or "
                    "VYRE_RANDOM_SECONDS";
  using Clock = std::chrono::steady_clock;
  auto end = Clock::now() + std::chrono::seconds(seconds.value_or(0));
  uint64_t programs = count.value_or(!seconds), first = seed.value_or(0);
  Tally fired;
  expectSameMeaning(first, programs, fired);
  for (; Clock::now() < end; programs += seedsInBatch)
    expectSameMeaning(first + programs, seedsInBatch, fired);
  std::cout << programs << " programs\n";
  for (llvm::StringRef name : getOptimizations())
    std::cout << name.str() << " applied " << fired.lookup(name) << " times\n";
}

} // namespace
