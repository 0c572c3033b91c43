//===- TermMaker.cpp - Terms from a seed ----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/TermMaker.h"
#include "Semantics/Edges.h"

using namespace vyre::test;

std::vector<Sort> vyre::test::getUsualSorts() {
  std::vector<Sort> all{sorts::index, sorts::f32, sorts::f64};
  for (unsigned width : {1, 7, 8, 16, 24, 32, 33, 48, 64})
    all.push_back(Sort::integer(width));
  return all;
}

TermMaker::TermMaker(Random &random, std::vector<Sort> given)
    : random(random), sorts(std::move(given)) {
  for (const Reference &op : getReferences()) {
    if (op.form == Form::Constant || op.form == Form::Loop)
      continue;
    for (const Instance &instance : listInstances(op, sorts)) {
      instances.push_back(instance);
      auto &byOp = producers[instance.result];
      if (byOp.empty() || byOp.back().front().op != &op)
        byOp.emplace_back();
      byOp.back().push_back(instance);
    }
  }
}

Term TermMaker::makeConstant(Sort sort, uint64_t bits) {
  Node node = *constant(sort, bits);
  if (sort == sorts::index && random.percent(50))
    node.op = findReference("index.constant");
  if (sort == sorts::i1 && random.percent(20))
    node.op = findReference("index.bool.constant");
  return std::make_shared<Node>(node);
}

Term TermMaker::makeOp(const Instance &instance, std::vector<Term> inputs) {
  return makeTerm(instance, std::move(inputs),
                  random.percent(60) ? random.below(countFlags(*instance.op))
                                     : 0);
}

Term TermMaker::makeLeaf(Sort sort, std::vector<Term> &earlier,
                         unsigned constantChance) {
  if (random.percent(constantChance))
    return earlier.emplace_back(makeConstant(sort, pickBits(random, sort)));
  std::vector<Term> suitable;
  for (const Term &term : earlier)
    if (term->result == sort)
      suitable.push_back(term);
  if (!suitable.empty() && random.percent(45))
    return random.among(suitable);
  return earlier.emplace_back(variable(sort));
}

void TermMaker::guard(const Instance &instance, std::vector<Term> &inputs) {
  const Reference &op = *instance.op;
  if (!op.divides() && op.name != "math.copysign" &&
      (op.form != Form::Bitcast || instance.result.isFloat()))
    return;
  Term &last = inputs.back();
  Sort sort = last->result;
  // The predicates are `uno` and `eq`.
  Term isBad =
      makeTerm({findReference(sort.isFloat() ? "arith.cmpf" : "arith.cmpi"),
                {sort, sort},
                sorts::i1,
                sort.isFloat() ? 14u : 0u},
               {last, constant(sort, 0)});
  last =
      makeTerm({findReference("arith.select"), {sorts::i1, sort, sort}, sort},
               {isBad, constant(sort, random.oneOf<int64_t>({1, 3})), last});
}

Term TermMaker::grow(Sort sort, unsigned size, bool isTotal,
                     std::vector<Term> &earlier) {
  if (size == 0)
    return makeLeaf(sort, earlier, 35);
  const std::vector<std::vector<Instance>> &byOp = producers[sort];
  const Instance *instance = &random.among(random.among(byOp));
  // Booleans mostly come from comparisons.
  if (sort == sorts::i1 && random.percent(70))
    while (instance->op->form != Form::Compare)
      instance = &random.among(random.among(byOp));

  std::vector<unsigned> sizes(instance->operands.size());
  for (unsigned i = 1; i < size && !sizes.empty(); ++i)
    ++sizes[random.below(sizes.size())];
  std::vector<Term> inputs;
  inputs.reserve(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i)
    inputs.push_back(grow(instance->operands[i], sizes[i], isTotal, earlier));
  if (isTotal)
    guard(*instance, inputs);
  return earlier.emplace_back(makeOp(*instance, std::move(inputs)));
}

Term TermMaker::makeTree(Sort sort, unsigned size) {
  std::vector<Term> earlier;
  return grow(sort, size, /*isTotal=*/false, earlier);
}

Term TermMaker::makeTotalTree(Sort sort, unsigned size) {
  std::vector<Term> earlier;
  return grow(sort, size, /*isTotal=*/true, earlier);
}
