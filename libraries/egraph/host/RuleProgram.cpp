//===- RuleProgram.cpp - Rules as data for the device ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/RuleProgram.h"

#include "Vyre/Runtime/EGraph/Abi.h"

#include <algorithm>

namespace vyre::rt::detail {
using namespace abi::saturation;
using namespace egraph;

uint32_t Kinds::opWordOf(uint32_t op, uint32_t arity) {
  auto [place, isNew] = numbers.try_emplace(uint64_t{op} << 32 | arity, size());
  if (isNew)
    all.push_back({op, arity});
  return makeOp(place->second, std::min(arity, 2u));
}

namespace {

/// A node of a side, with at most two children, as rows have.
struct Binary {
  uint32_t op = 0, variable = noId;
  std::array<uint32_t, 2> children{noId, noId};

  bool isVariable() const { return variable != noId; }
};

/// Each node comes after its children.
using Pattern = std::vector<Binary>;

Pattern toBinary(const Term &term, OpRegistry &registry, Kinds &kinds) {
  Pattern pattern;
  std::vector<uint32_t> places;
  for (const Term::Node &node : term.nodes()) {
    Binary binary{.variable = node.variable};
    size_t arity = node.children.size();
    if (!node.isVariable())
      binary.op = kinds.opWordOf(registry.intern(node.name), arity);
    if (arity > 0)
      binary.children[0] = places[node.children.front()];
    if (arity > 1)
      binary.children[1] = places[node.children.back()];
    for (size_t i = arity; i > 2; --i) {
      pattern.push_back(
          {tupleOp, noId, {places[node.children[i - 2]], binary.children[1]}});
      binary.children[1] = pattern.size() - 1;
    }
    places.push_back(pattern.size());
    pattern.push_back(binary);
  }
  return pattern;
}

class RuleCompiler {
public:
  RuleCompiler(RuleProgram &program, size_t rule, uint32_t variables)
      : program(program), words(program.words), header(rule * RuleWords),
        registers(variables, noId) {}

  void compileLeft(const Pattern &pattern) {
    words[header + RuleAtoms] = words.size();
    // Nodes whose class is known, each with its register.
    std::vector<std::pair<uint32_t, uint32_t>> ready{{pattern.size() - 1, 0}};
    uint32_t atoms = 0;
    for (; !ready.empty(); ++atoms) {
      auto best = std::ranges::min_element(ready, {}, [&](const auto &each) {
        return countUnknowns(pattern, pattern[each.first]);
      });
      const Binary &node = pattern[best->first];
      words.insert(words.end(), {node.op, best->second});
      ready.erase(best);
      for (uint32_t side : {0, 1}) {
        uint32_t own = atoms * FrameWords + FrameLeft + side;
        uint32_t child = node.children[side];
        bool isVariable = child != noId && pattern[child].isVariable();
        if (child != noId && !isVariable)
          ready.emplace_back(child, own);
        // The first use of a variable has the lowest register.
        words.push_back(
            isVariable ? registers[pattern[child].variable] =
                             std::min(registers[pattern[child].variable], own)
                       : own);
      }
    }
    words[header + RuleAtomCount] = atoms;
    program.frames = std::max(program.frames, atoms);
  }

  void compileRight(const Pattern &pattern) {
    std::vector<uint32_t> bindings{FrameClass}, columns(pattern.size());
    std::vector<uint32_t> columnOfVariable(registers.size(), noId);
    for (const Binary &node : pattern)
      if (node.isVariable() && columnOfVariable[node.variable] == noId) {
        columnOfVariable[node.variable] = RootColumn + bindings.size();
        bindings.push_back(registers[node.variable]);
      }
    words[header + RuleBindings] = words.size();
    words[header + RuleBindingCount] = bindings.size();
    words.insert(words.end(), bindings.begin(), bindings.end());

    words[header + RuleBuilds] = words.size();
    uint32_t first = RootColumn + bindings.size(), builds = 0;
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i].isVariable()) {
        columns[i] = columnOfVariable[pattern[i].variable];
        continue;
      }
      words.push_back(pattern[i].op);
      for (uint32_t child : pattern[i].children)
        words.push_back(child == noId ? ZeroColumn : columns[child]);
      columns[i] = first + builds++;
    }
    words[header + RuleBuildCount] = builds;
    words[header + RuleResult] = columns.back();
    program.columns = std::max(program.columns, first + builds);
  }

private:
  /// An atom with few of these fits few rows, so it is best tried early.
  int countUnknowns(const Pattern &pattern, const Binary &node) const {
    return std::ranges::count_if(node.children, [&](uint32_t child) {
      return child != noId && (!pattern[child].isVariable() ||
                               registers[pattern[child].variable] == noId);
    });
  }

  RuleProgram &program;
  std::vector<uint32_t> &words;
  size_t header;
  /// By variable.
  std::vector<uint32_t> registers;
};

} // namespace

RuleProgram RuleProgram::compile(std::span<const Rule> rules,
                                 OpRegistry &registry, Kinds &kinds) {
  RuleProgram program{std::vector<uint32_t>(rules.size() * RuleWords)};
  // The lowest kinds get buckets of their own.
  std::vector<Pattern> lefts;
  for (const Rule &rule : rules)
    lefts.push_back(toBinary(rule.left(), registry, kinds));
  program.matchedKinds = kinds.size();
  for (size_t i = 0; i < rules.size(); ++i) {
    RuleCompiler compiler(program, i, rules[i].variableCount());
    compiler.compileLeft(lefts[i]);
    compiler.compileRight(toBinary(rules[i].right(), registry, kinds));
  }
  return program;
}

} // namespace vyre::rt::detail
