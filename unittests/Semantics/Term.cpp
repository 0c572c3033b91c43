//===- Term.cpp - Expressions over scalar ops -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Term.h"

#include <algorithm>
#include <sstream>

using namespace vyre::test;

static bool contains(Domain domain, Sort sort) {
  switch (domain) {
  case Domain::Any:
    return true;
  case Domain::Boolean:
    return sort == sorts::i1;
  case Domain::Integers:
    return sort.kind == Sort::Integer;
  case Domain::IntegersOrIndex:
    return !sort.isFloat();
  case Domain::Index:
    return sort.kind == Sort::Index;
  case Domain::Floats:
    return sort.isFloat();
  }
  return false;
}

static bool casts(Form form, Sort from, Sort to) {
  bool hasIndex = from == sorts::index || to == sorts::index;
  bool converts = from.kind != to.kind && !hasIndex;
  switch (form) {
  case Form::Widen:
    return from.kind == to.kind && from.width < to.width;
  case Form::Narrow:
    return from.kind == to.kind && from.width > to.width;
  case Form::IndexCast:
    return hasIndex && from != to && !to.isFloat();
  case Form::Bitcast:
    return converts && from.width == to.width;
  default:
    return converts;
  }
}

std::vector<Instance> vyre::test::listInstances(const Reference &op,
                                                std::span<const Sort> sorts) {
  std::vector<Instance> instances;
  for (Sort sort : sorts) {
    if (!contains(op.domain, sort))
      continue;
    auto add = [&](size_t arity, Sort result, unsigned variant = 0) {
      instances.push_back({&op, std::vector(arity, sort), result, variant});
    };
    switch (op.form) {
    case Form::Constant:
    case Form::Nullary:
      add(0, sort);
      break;
    case Form::Unary:
      add(1, sort);
      break;
    case Form::Binary:
      add(2, sort);
      break;
    case Form::Ternary:
      add(3, sort);
      break;
    case Form::Compare:
      for (unsigned i = 0; i < (sort.isFloat() ? 16 : 10); ++i)
        add(2, sorts::i1, i);
      break;
    case Form::Test:
      add(1, sorts::i1);
      break;
    case Form::Halves:
    case Form::Carry:
      add(2, sort);
      add(2, op.form == Form::Carry ? sorts::i1 : sort, 1);
      break;
    case Form::Select:
      instances.push_back({&op, {sorts::i1, sort, sort}, sort});
      break;
    case Form::Loop:
      for (unsigned i = 0; i < LoopVariant::count; ++i)
        add(3, LoopVariant(i).result == LoopVariant::Rounds ? sorts::i32 : sort,
            i);
      break;
    case Form::Switch:
      add(1, sorts::i32);
      break;
    default:
      for (Sort to : sorts)
        if (casts(op.form, sort, to))
          add(1, to);
    }
  }
  return instances;
}

Term vyre::test::variable(Sort sort) {
  return makeTerm({nullptr, {}, sort}, {});
}

Term vyre::test::constant(Sort sort, uint64_t bits) {
  return std::make_shared<Node>(Node{
      {findReference("arith.constant"), {}, sort}, {}, bits & sort.mask()});
}

Term vyre::test::makeTerm(const Instance &instance, std::vector<Term> inputs,
                          unsigned flags) {
  return std::make_shared<Node>(Node{instance, std::move(inputs), 0, flags});
}

unsigned vyre::test::countFlags(const Reference &op) {
  if (op.promise == Promise::None)
    return 1;
  return op.promise == Promise::Exact ? 2 : 4;
}

Expression::Expression(Term term) : root(std::move(term)) { add(root.get()); }

unsigned Expression::add(const Node *node) {
  auto found = std::ranges::find(steps, node, &Step::node);
  if (found != steps.end())
    return found - steps.begin();
  Step step{node, {}};
  for (size_t i = 0; i < node->inputs.size(); ++i)
    step.inputs[i] = add(node->inputs[i].get());
  if (!node->op) {
    step.inputs[0] = variables.size();
    variables.push_back(node->result);
  }
  steps.push_back(step);
  return steps.size() - 1;
}

Answer Expression::evaluate(std::span<const uint64_t> arguments,
                            Contents &values) const {
  values.clear();
  for (const auto &[node, inputs] : steps) {
    if (node->inputs.empty() &&
        (!node->op || node->op->form == Form::Constant)) {
      values.push_back(node->op ? node->literal : arguments[inputs[0]]);
      continue;
    }
    auto input = [&, &inputs = inputs](size_t i) {
      return values.empty() ? 0 : values[inputs[i]];
    };
    Sort from = node->inputs.empty() ? node->result : node->operands.back();
    // An expression without variables runs only once, so it may take longer.
    Answer answer =
        (*node->op)({input(0), input(1), input(2), from, node->result,
                     node->variant, variables.empty() ? 70000u : 260u});
    if (answer.status != Answer::Known)
      return answer;
    values.push_back(answer.bits);
  }
  return values.back();
}

Answer Expression::evaluate(std::span<const uint64_t> arguments) const {
  static Contents values;
  return evaluate(arguments, values);
}

std::string Expression::describe(std::span<const uint64_t> arguments) const {
  Contents values;
  if (arguments.size() == variables.size())
    evaluate(arguments, values);
  std::ostringstream text;
  for (size_t position = 0; position < steps.size(); ++position) {
    const auto &[node, inputs] = steps[position];
    text << "  %" << position << " = " << (node->op ? node->op->name : "load");
    if (node->variant != 0 || (node->op && node->op->form == Form::Compare))
      text << '#' << node->variant;
    for (size_t i = 0; i < node->inputs.size(); ++i)
      text << " %" << inputs[i];
    if (node->flags != 0)
      text << " flags(" << node->flags << ')';
    text << " : " << node->result.name() << std::hex;
    if (position < values.size())
      text << " is 0x" << values[position];
    else if (node->op && node->op->form == Form::Constant)
      text << " is 0x" << node->literal;
    text << std::dec << '\n';
  }
  return text.str();
}
