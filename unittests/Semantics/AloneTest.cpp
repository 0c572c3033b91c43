//===- AloneTest.cpp - Each scalar op on its own --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Check.h"
#include "Semantics/Edges.h"
#include "Semantics/Fixture.h"

using namespace vyre::test;

namespace {

class Alone : public Seeded {
protected:
  static std::vector<Term> makeVariables(const Instance &instance) {
    std::vector<Term> inputs;
    inputs.reserve(instance.operands.size());
    for (Sort sort : instance.operands)
      inputs.push_back(variable(sort));
    return inputs;
  }

  std::vector<Term> makeWithEveryFlag() {
    std::vector<Term> terms;
    for (const Instance &instance : maker.getInstances())
      for (unsigned flags = 0; flags < countFlags(*instance.op); ++flags)
        terms.push_back(makeTerm(instance, makeVariables(instance), flags));
    return terms;
  }
};

TEST_F(Alone, RunTimeOperands) {
  expectAgreement(makeWithEveryFlag(), {2600}, random);
}

TEST_F(Alone, InLoopsThatCanBeVectorised) {
  expectAgreement(sample(makeWithEveryFlag(), 120),
                  {.rows = 2600, .termsInProgram = 1, .isForall = true},
                  random);
}

TEST_F(Alone, OneOperandTwice) {
  std::vector<Term> terms;
  for (const Instance &instance : maker.getInstances()) {
    std::vector<Term> inputs = makeVariables(instance);
    if (inputs.size() < 2)
      continue;
    inputs.back() = inputs[inputs.size() - 2];
    terms.push_back(maker.makeOp(instance, inputs));
  }
  expectAgreement(terms, {64}, random);
}

TEST_F(Alone, OneConstant) {
  std::vector<Term> terms;
  for (const Instance &instance : maker.getInstances()) {
    size_t arity = instance.operands.size();
    for (size_t position = 0; arity > 1 && position < arity; ++position) {
      Sort sort = instance.operands[position];
      for (uint64_t bits : getEdges(sort)) {
        std::vector<Term> inputs = makeVariables(instance);
        inputs[position] = maker.makeConstant(sort, bits);
        terms.push_back(maker.makeOp(instance, inputs));
      }
    }
  }
  expectAgreement(sample(terms, 3000), {128}, random);
}

TEST_F(Alone, AllConstant) {
  std::vector<Term> terms;
  for (const Instance &instance : maker.getInstances()) {
    size_t arity = instance.operands.size();
    // Every edge of one operand, or every pair of chief edges, and then others.
    for (size_t turn = 0; turn < (arity == 0 ? 1 : 64); ++turn) {
      std::vector<Term> inputs;
      size_t digits = turn;
      for (Sort sort : instance.operands) {
        const Contents &edges = getEdges(sort);
        size_t base = arity == 1 ? edges.size() : chiefEdges;
        bool isListed = turn < (arity == 1 ? base : base * base);
        inputs.push_back(maker.makeConstant(
            sort, isListed && arity < 3 ? edges[digits % base % edges.size()]
                                        : pickBits(random, sort)));
        digits /= base;
      }
      terms.push_back(maker.makeOp(instance, inputs));
    }
  }
  expectAgreement(sample(terms, 3000), {1}, random);
}

TEST_F(Alone, DivisionByZeroIsAFault) {
  std::vector<Term> terms;
  for (const Instance &instance : maker.getInstances()) {
    if (!instance.op->divides())
      continue;
    Sort sort = instance.result;
    Term x = variable(sort), y = variable(sort), zero = constant(sort, 0),
         one = constant(sort, 1);
    // Folders take x / x for 1, and 0 / x for 0.
    for (const std::vector<Term> &inputs : std::vector<std::vector<Term>>{
             {x, y}, {x, x}, {x, zero}, {zero, x}, {one, x}, {one, zero}})
      terms.push_back(maker.makeOp(instance, inputs));
  }
  expectFaults(sample(terms, 100), random);
}

} // namespace
