//===- Compiled.h - Tests of PTX that the build compiled --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SIMULATOR_COMPILED_H
#define VYRE_UNITTESTS_SIMULATOR_COMPILED_H

#include "Simulator/Gpu.h"
#include "Support/Files.h"

#include <random>

namespace vyre::test {

/// The compiler and chip, such as "nvcc_75", and whether to check.
class Compiled : public testing::TestWithParam<std::tuple<std::string, bool>> {
protected:
  explicit Compiled(std::string source) : source(std::move(source)) {}

  void SetUp() override {
    const std::string &compiler = std::get<0>(GetParam());
    std::string path = VYRE_PTX_FOLDER "/" + source + "." + compiler + ".ptx";
    if (!std::filesystem::exists(path))
      GTEST_SKIP() << "the build did not find the compiler for " << compiler;
    gpu.load(contentOf(path));
  }

  Words randomWords(uint32_t count) {
    return tabulate(count, [&](uint32_t) { return random(); });
  }

  std::string source;
  Gpu gpu{{.seed = 7, .check = std::get<1>(GetParam())}};
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937_64 random{1};
};

inline std::string
nameOf(const testing::TestParamInfo<Compiled::ParamType> &info) {
  return std::get<0>(info.param) + (std::get<1>(info.param) ? "_checked" : "");
}

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SIMULATOR_COMPILED_H
