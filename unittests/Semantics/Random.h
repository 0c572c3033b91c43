//===- Random.h - Choices from a seed ---------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_RANDOM_H
#define VYRE_UNITTESTS_SEMANTICS_RANDOM_H

#include <cstdint>
#include <random>
#include <vector>

namespace vyre::test {

/// Unlike the standard distributions, this is the same in every library.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint64_t bits() { return engine(); }
  uint32_t below(uint64_t bound) { return engine() % bound; }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <typename T = uint32_t>
  T oneOf(std::initializer_list<std::type_identity_t<T>> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <typename T>
  const T &among(const std::vector<T> &choices) {
    return choices[below(choices.size())];
  }

private:
  std::mt19937_64 engine;
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_RANDOM_H
