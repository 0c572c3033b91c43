//===- CombinationTest.cpp - Scalar ops that feed one another -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rewrites match on an op and what feeds it, so this is where they go wrong.
//
//===----------------------------------------------------------------------===//

#include "Semantics/Check.h"
#include "Semantics/Fixture.h"
#include "Semantics/Idioms.h"

using namespace vyre::test;

namespace {

class Combined : public Seeded {
protected:
  /// `inner` is the operand of `outer` at `position`.
  Term makePair(const Instance &inner, const Instance &outer, size_t position,
                unsigned constantChance) {
    std::vector<Term> leaves, inputs;
    inputs.reserve(3);
    // Something must be left for run time.
    size_t unknown = random.below(std::max<size_t>(inner.operands.size(), 1));
    for (Sort sort : inner.operands)
      inputs.push_back(maker.makeLeaf(
          sort, leaves, inputs.size() == unknown ? 0 : constantChance));
    Term first = maker.makeOp(inner, std::exchange(inputs, {}));
    for (Sort sort : outer.operands)
      inputs.push_back(inputs.size() == position
                           ? first
                           : maker.makeLeaf(sort, leaves, constantChance));
    return maker.makeOp(outer, inputs);
  }
};

TEST_F(Combined, EveryPair) {
  std::vector<Term> terms;
  for (const Instance &inner : maker.getInstances())
    for (const Instance &outer : maker.getInstances())
      for (size_t position = 0; position < outer.operands.size(); ++position)
        if (outer.operands[position] == inner.result &&
            (isFull() || random.percent(4)))
          terms.push_back(
              makePair(inner, outer, position, random.oneOf({0, 50, 100})));
  expectAgreement(sample(terms, 5000), {128}, random);
}

/// Such pairs are few among all, and have the most rewrites.
TEST_F(Combined, AnOpWithItsLike) {
  auto isCast = [](const Instance &instance) {
    return instance.operands.size() == 1 &&
           instance.operands[0] != instance.result;
  };
  std::vector<Term> terms;
  for (const Instance &inner : maker.getInstances()) {
    for (const Instance &outer : maker.getInstances()) {
      if (outer.operands.empty() || outer.operands[0] != inner.result)
        continue;
      if (isCast(inner) && isCast(outer))
        terms.push_back(makePair(inner, outer, 0, 0));
      else if (inner.op == outer.op && inner.op->form == Form::Binary)
        for (unsigned turn = 0; turn < 16; ++turn)
          terms.push_back(makePair(inner, outer, turn % 2, 100));
    }
  }
  expectAgreement(sample(terms, 2500), {128}, random);
}

TEST_F(Combined, Idioms) {
  std::vector<Term> terms;
  for (unsigned turn = 0; turn < (isFull() ? 40 : 4); ++turn)
    for (Sort sort : maker.getSorts())
      addIdioms(maker, random, sort, terms);
  expectAgreement(sample(terms, 3000), {256}, random);
}

TEST_F(Combined, Trees) {
  std::vector<Term> terms(isFull() ? 20000 : 1000);
  for (Term &term : terms) {
    Sort sort = random.among(maker.getSorts());
    term = maker.makeTree(sort, 3 + random.below(4));
  }
  expectAgreement(terms, {128}, random);
}

} // namespace
