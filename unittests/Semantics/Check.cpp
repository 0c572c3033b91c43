//===- Check.cpp - Terms on devices, against the reference ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A program computes its terms for each row of operands. Each term loads its
// own, so no two share an op: many rewrites fire only on values with one use.
//
//===----------------------------------------------------------------------===//

#include "Semantics/Check.h"
#include "Semantics/Compiler.h"
#include "Semantics/Edges.h"
#include "Semantics/Emit.h"
#include "Vyre/Builder/ProgramBuilder.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <map>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

/// Linking and loading cost the same for any number of programs.
constexpr size_t termsInModule = 480, programsInModule = 60;
/// A broken op would otherwise fill the log.
constexpr unsigned maxFailures = 40;

namespace {

struct Case {
  Expression expression;
  /// The variables of the first row, then those of the next.
  Contents operands;
  std::vector<Answer> answers;

  std::span<const uint64_t> getRow(size_t row) const {
    size_t count = expression.getVariables().size();
    return std::span(operands).subspan(row * count, count);
  }
};

/// A value that stands in some relation to the others, or to the constants,
/// which chance alone would not give at 64 bits.
uint64_t pickRelated(Random &random, Sort sort, const Contents &others) {
  uint64_t bits = random.among(others);
  switch (random.below(8)) {
  case 0:
    return sort.isFloat() ? bits ^ sort.signBit() : -bits;
  case 1:
    return bits * random.below(5) + random.oneOf<int64_t>({0, 1, -1});
  case 2:
    return bits + random.below(40);
  case 3:
    return bits - random.below(40);
  default:
    return bits + random.oneOf<int64_t>({0, 0, 1, -1});
  }
}

/// Without rows if no operands give a `wanted` answer.
Case pickOperands(const Term &term, unsigned rows, Random &random,
                  function_ref<bool(Answer)> wanted) {
  Case result{Expression(term), {}, {}};
  std::span<const Sort> variables = result.expression.getVariables();
  Contents constants, related, tuple(variables.size());
  for (const Expression::Step &step : result.expression.getSteps())
    if (step.node->op && step.node->op->form == Form::Constant)
      constants.push_back(step.node->literal);
  uint64_t tuplesOfEdges = 1;
  for (Sort sort : variables)
    tuplesOfEdges =
        std::min<uint64_t>(tuplesOfEdges * getEdges(sort).size(), rows + 1);

  for (uint64_t turn = 0; result.answers.size() < rows && turn < 4 * rows + 64;
       ++turn) {
    related = constants;
    uint64_t digits = turn;
    for (auto [sort, bits] : llvm::zip(variables, tuple)) {
      if (turn < tuplesOfEdges && tuplesOfEdges <= rows) {
        const Contents &edges = getEdges(sort);
        bits = edges[digits % edges.size()];
        digits /= edges.size();
      } else if (!related.empty() && random.percent(30)) {
        bits = pickRelated(random, sort, related) & sort.mask();
      } else {
        bits = pickBits(random, sort);
      }
      related.push_back(bits);
    }
    if (Answer answer = result.expression.evaluate(tuple); wanted(answer)) {
      llvm::append_range(result.operands, tuple);
      result.answers.push_back(answer);
    }
  }
  return result;
}

/// The element type in which a sort travels.
Sort getContainer(Sort sort) {
  return sort.isFloat()
             ? sort
             : Sort::integer(std::bit_ceil(std::max(sort.width, 8u)));
}

/// The program for some cases, with its arguments.
class Table {
public:
  Table(ModuleOp module, std::string name, std::span<const Case> cases,
        Level level)
      : name(std::move(name)), cases(cases) {
    for (const Case &each : cases)
      rows = std::max(rows, each.answers.size());
    ProgramBuilder b(module, this->name, level, module.getLoc());
    arguments.push_back({rows});
    U32 count = b.argument<uint32_t>("rows");
    auto addCases = [&](U32 row) {
      for (const Case &each : cases)
        addCase(b, row, each);
    };
    if (level == Level::Work) {
      b.forall(count, addCases);
      return;
    }
    shape = {rt::Dim3{static_cast<uint32_t>(rows + 31) / 32}, rt::Dim3{32}};
    U32 row = b.id<GlobalIdOp>();
    b.when(row < count, [&] { addCases(row); });
  }

  /// One message for each case that `device` gets wrong.
  std::vector<std::string> run(const Loaded &device) const {
    rt::Result<std::vector<Contents>> found =
        device.launch(name, arguments, shape);
    std::string_view fault = cases[0].answers[0].fault();
    if (!fault.empty() && !found &&
        found.error().kind == rt::ErrorKind::Fault &&
        StringRef(found.error().message).contains(fault))
      return {};
    if (!fault.empty() || !found)
      return {(fault.empty() ? "expected no error" : "expected a fault") +
              (", found " + (found ? "none" : found.error().message)) +
              (cases.size() == 1
                   ? '\n' + cases[0].expression.describe(cases[0].getRow(0))
                   : "")};

    std::vector<std::string> messages;
    for (auto [each, column] : llvm::zip(cases, results)) {
      for (auto [row, answer] : llvm::enumerate(each.answers)) {
        uint64_t bits = (*found)[column.argument][column.first + row];
        if (each.expression.getSort().isSame(bits, answer.bits))
          continue;
        messages.push_back("found 0x" + llvm::utohexstr(bits, true) + " for\n" +
                           each.expression.describe(each.getRow(row)));
        break;
      }
    }
    return messages;
  }

private:
  struct Column {
    unsigned argument;
    uint32_t first;
    AnyBuffer buffer;
  };

  Column addColumn(ProgramBuilder &b, Sort sort, Access access) {
    Sort container = getContainer(sort);
    auto [known, isNew] =
        positions.try_emplace({container, access}, arguments.size());
    if (isNew) {
      arguments.emplace_back();
      b.getProgram().addArgument(
          (access == Access::Read ? "in_" : "out_") + container.name(),
          BufferType::get(typeOf(b.getContext(), container), access),
          b.getLoc());
    }
    unsigned position = known->second;
    uint32_t first = arguments[position].size();
    arguments[position].resize(first + rows, 0x5a);
    return {position,
            first,
            {b, b.getProgram().getBody()->getArgument(position),
             /*inBounds=*/true}};
  }

  void addCase(ProgramBuilder &b, U32 row, const Case &each) {
    SmallVector<Value> variables;
    for (auto [i, sort] : llvm::enumerate(each.expression.getVariables())) {
      Column column = addColumn(b, sort, Access::Read);
      // The bits past an odd width must make no difference.
      uint64_t noise = getContainer(sort).mask() & ~sort.mask();
      for (size_t j = 0; j < rows; ++j)
        arguments[column.argument][column.first + j] =
            each.getRow(j % each.answers.size())[i] |
            (noise & (j * 0x9e3779b97f4a7c15));
      variables.push_back(emitResize(
          b, b.getLoc(), column.buffer.loadValue(row + column.first), sort));
    }
    Sort sort = each.expression.getSort();
    Value value = emit(b, b.getLoc(), each.expression, variables);
    Column column = results.emplace_back(addColumn(b, sort, Access::Write));
    column.buffer.storeValue(
        row + column.first,
        emitResize(b, b.getLoc(), value, getContainer(sort)));
  }

  std::string name;
  std::span<const Case> cases;
  size_t rows = 0;
  rt::LaunchOptions shape{rt::Dim3{1}, std::nullopt};
  std::vector<Contents> arguments;
  std::map<std::pair<Sort, Access>, unsigned> positions;
  std::vector<Column> results;
};

class Checker {
public:
  Checker(Layout layout, Random &random) : layout(layout), random(random) {}

  void run(std::span<const Term> terms, function_ref<bool(Answer)> wanted) {
    size_t batch =
        std::min(termsInModule, programsInModule * layout.termsInProgram);
    size_t checked = 0, tuples = 0;
    while (!terms.empty() && failures < maxFailures) {
      std::vector<Case> cases;
      for (; !terms.empty() && cases.size() < batch; terms = terms.subspan(1))
        if (Case each = pickOperands(terms[0], layout.rows, random, wanted);
            !each.answers.empty()) {
          tuples += each.answers.size();
          cases.push_back(std::move(each));
        }
      checked += cases.size();
      if (!cases.empty())
        check(cases, random.percent(50) ? "sm_75" : "sm_90");
    }
    EXPECT_GT(checked, 0u);
    std::cout << checked << " terms on " << tuples << " tuples\n";
  }

private:
  void fail(const std::string &message) {
    if (failures++ < maxFailures)
      ADD_FAILURE() << message;
  }

  /// An error does not say which term caused it, so halves are tried.
  void bisect(std::span<const Case> cases, const std::string &chip,
              const std::string &error) {
    unsigned before = failures;
    if (cases.size() > 1 && failures < maxFailures) {
      check(cases.first(cases.size() / 2), chip);
      check(cases.subspan(cases.size() / 2), chip);
    }
    if (failures == before)
      fail(error + (cases.size() == 1 ? cases[0].expression.describe() : ""));
  }

  void check(std::span<const Case> cases, const std::string &chip) {
    OwningOpRef<ModuleOp> module = compiler.createModule();
    std::vector<Table> tables;
    std::vector<std::span<const Case>> parts;
    for (size_t i = 0; i < cases.size(); i += layout.termsInProgram) {
      parts.push_back(cases.subspan(
          i, std::min<size_t>(layout.termsInProgram, cases.size() - i)));
      tables.emplace_back(*module, "terms" + std::to_string(i), parts.back(),
                          layout.isForall ? Level::Work : Level::Core);
    }
    std::optional<rt::Artifact> artifact =
        compiler.compile(*module, getTestOptions(chip));
    if (!artifact)
      return bisect(cases, chip, compiler.takeErrors());
    std::vector<Loaded> devices;
    try {
      devices = loadEverywhere(*artifact);
    } catch (const std::runtime_error &error) {
      return bisect(cases, chip, error.what() + std::string("\n"));
    }
    for (auto [table, part] : llvm::zip(tables, parts)) {
      for (const Loaded &device : devices) {
        for (std::string message : table.run(device)) {
          bool namesTerm = message.find('\n') != std::string::npos;
          message.insert(0, std::string(device.getDeviceName()) + ": ");
          if (namesTerm)
            fail(message);
          else
            bisect(part, chip, message);
        }
      }
    }
  }

  Layout layout;
  Random &random;
  Compiler compiler;
  unsigned failures = 0;
};

} // namespace

void vyre::test::expectAgreement(std::span<const Term> terms, Layout layout,
                                 Random &random) {
  Checker(layout, random).run(terms, [](Answer answer) {
    return answer.status == Answer::Known;
  });
}

void vyre::test::expectFaults(std::span<const Term> terms, Random &random) {
  Checker({1, 1}, random).run(terms, [](Answer answer) {
    return !answer.fault().empty();
  });
}

std::string vyre::test::findErrors(const Term &term) {
  static Compiler compiler;
  OwningOpRef<ModuleOp> module = compiler.createModule();
  Case only{Expression(term), {}, {Answer(0)}};
  only.operands.resize(only.expression.getVariables().size());
  Table table(*module, "term", {&only, 1}, Level::Core);
  return compiler.compile(*module, getTestOptions()) ? ""
                                                     : compiler.takeErrors();
}
