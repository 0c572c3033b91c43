//===- LoopTest.cpp - The rounds of scf.for -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Check.h"
#include "Semantics/Edges.h"
#include "Semantics/Fixture.h"

#include <gmock/gmock.h>

using namespace vyre::test;

namespace {

class Loops : public Seeded {
protected:
  /// Zero, unless a loop of this kind has a positive step.
  uint64_t getLargestStep(const Instance &loop) {
    Sort sort = loop.operands[0];
    return LoopVariant(loop.variant).isUnsigned ? sort.mask()
                                                : sort.signBit() - 1;
  }

  /// Bit 0 of `known` makes the lower bound a constant, bit 1 the upper bound,
  /// and bit 2 the step.
  Term makeLoop(const Instance &loop, unsigned known) {
    Sort sort = loop.operands[0];
    uint64_t largest = getLargestStep(loop);
    uint64_t step = std::max<uint64_t>(
        1, largest &
               (random.percent(30) ? random.below(5) : pickBits(random, sort)));
    uint64_t lower = pickBits(random, sort), upper = pickBits(random, sort);
    uint64_t distance = step * random.below(6);
    distance += random.oneOf<int64_t>({0, 1, -1});
    if (random.percent(30))
      upper = lower + distance;
    else if (random.percent(50))
      lower = upper - distance;
    auto operand = [&](bool isKnown, uint64_t bits) {
      return isKnown ? maker.makeConstant(sort, bits) : variable(sort);
    };
    return makeTerm(loop, {operand(known & 1, lower), operand(known & 2, upper),
                           operand(known & 4 && largest != 0, step)});
  }

  std::vector<Instance> loops =
      listInstances(*findReference("scf.for"), maker.getSorts());
};

TEST_F(Loops, RunTimeBoundsAndSteps) {
  std::vector<Term> terms;
  terms.reserve(loops.size());
  for (const Instance &loop : loops)
    terms.push_back(makeLoop(loop, 0));
  expectAgreement(terms, {1024, 8}, random);
}

TEST_F(Loops, SomeConstants) {
  std::vector<Term> terms;
  for (const Instance &loop : loops)
    for (unsigned turn = 0; turn < 36; ++turn)
      terms.push_back(makeLoop(loop, 1 + turn % 6));
  expectAgreement(sample(terms, 240), {128, 8}, random);
}

TEST_F(Loops, AllConstant) {
  std::vector<Term> terms;
  for (const Instance &loop : loops)
    for (unsigned turn = 0; turn < 40 && getLargestStep(loop) != 0; ++turn)
      terms.push_back(makeLoop(loop, 7));
  expectAgreement(sample(terms, 600), {1, 8}, random);
}

/// The distance between these bounds does not fit their type.
TEST_F(Loops, OverTheWholeRange) {
  std::vector<Term> terms;
  for (const Instance &loop : loops) {
    Sort sort = loop.operands[0];
    uint64_t largest = getLargestStep(loop);
    if (largest == 0)
      continue;
    for (uint64_t step : {largest, largest / 2 + 1, (sort.mask() >> 16) + 1})
      terms.push_back(
          makeTerm(loop, {constant(sort, largest + 1), constant(sort, largest),
                          constant(sort, step)}));
  }
  expectAgreement(sample(terms, 100), {1, 8}, random);
}

/// Upstream infers the trip count from `upper = lower + constant`.
TEST_F(Loops, BoundsThatAreRelated) {
  std::vector<Term> terms;
  for (const Instance &loop : loops) {
    Sort sort = loop.operands[0];
    Instance add{findReference("arith.addi"), {sort, sort}, sort};
    for (unsigned turn = 0; turn < 12 && getLargestStep(loop) > 3; ++turn) {
      Term x = variable(sort), step = constant(sort, 1 + random.below(3));
      Term near = maker.makeOp(
          add, {x, constant(sort, random.oneOf<int64_t>({0, 1, 2, 7, -1}))});
      terms.push_back(turn % 3 ? makeTerm(loop, {x, near, step})
                               : makeTerm(loop, {near, x, step}));
    }
  }
  expectAgreement(sample(terms, 160), {64, 8}, random);
}

TEST_F(Loops, AStepThatNeverArrivesIsAFault) {
  std::vector<Term> terms;
  for (const Instance &loop : loops)
    for (unsigned known = 0; known < 4; ++known)
      terms.push_back(makeLoop(loop, known));
  expectFaults(sample(terms, 80), random);
}

TEST_F(Loops, AConstantStepMustBePositive) {
  for (const Instance &loop : loops) {
    Sort sort = loop.operands[0];
    Contents steps{0};
    if (!LoopVariant(loop.variant).isUnsigned)
      steps.insert(steps.end(), {sort.mask(), sort.signBit()});
    for (uint64_t step : steps) {
      Term term = makeTerm(
          loop, {variable(sort), variable(sort), constant(sort, step)});
      ASSERT_THAT(findErrors(term), testing::HasSubstr("step"))
          << Expression(term).describe();
    }
  }
}

} // namespace
