//===- Main.cpp - Runs a suite, and ends it if a test hangs ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gtest/gtest.h>
#include <unistd.h>

namespace {

/// Nothing in a process can stop a kernel, but the signal ends the process.
class TimeLimit : public testing::EmptyTestEventListener {
public:
  explicit TimeLimit(unsigned seconds) : seconds(seconds) {}
  void OnTestStart(const testing::TestInfo &) override { alarm(seconds); }

private:
  unsigned seconds;
};

} // namespace

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  if (const char *seconds = std::getenv("VYRE_TEST_SECONDS"))
    testing::UnitTest::GetInstance()->listeners().Append(
        new TimeLimit(std::strtoul(seconds, nullptr, 10)));
  return RUN_ALL_TESTS();
}
