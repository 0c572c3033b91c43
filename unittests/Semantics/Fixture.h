//===- Fixture.h - The seed and the size of a run ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For the full run, in which any seed brings other widths and operands:
//
//   VYRE_SEMANTICS_SEED=1 SemanticsTests
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_UNITTESTS_SEMANTICS_FIXTURE_H
#define VYRE_UNITTESTS_SEMANTICS_FIXTURE_H

#include "Semantics/TermMaker.h"

#include <algorithm>
#include <cstdlib>
#include <gtest/gtest.h>

namespace vyre::test {

class Seeded : public testing::Test {
protected:
  /// All of `terms` in the full run, and otherwise `count` of them.
  std::vector<Term> sample(std::vector<Term> terms, size_t count) {
    // Neighbours that are alike would be merged into vectors every time.
    for (size_t i = terms.size(); i > 1; --i)
      std::swap(terms[i - 1], terms[random.below(i)]);
    if (!isFull())
      terms.resize(std::min(terms.size(), count));
    return terms;
  }
  bool isFull() const { return seed; }

  const char *seed = std::getenv("VYRE_SEMANTICS_SEED");
  Random random{seed ? std::stoull(seed) : 0};
  TermMaker maker{random, pickSorts()};

private:
  std::vector<Sort> pickSorts() {
    std::vector<Sort> all = getUsualSorts();
    all.insert(all.end(), {sorts::f16, sorts::bf16});
    for (size_t wanted = all.size() + 2; all.size() < wanted;)
      if (Sort sort = Sort::integer(1 + random.below(64));
          std::ranges::count(all, sort) == 0)
        all.push_back(sort);
    return all;
  }
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_FIXTURE_H
