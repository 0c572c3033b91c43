//===- RuleProgram.cpp - Rules as the words of a machine ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/RuleProgram.h"

#include "libraries/egraph/host/Scheduler.h"

#include <algorithm>
#include <bit>

namespace vyre::rt::detail {
using namespace abi::saturation;
using namespace egraph;
namespace {

/// For each kind, the sets of `Known` by which its rows are found.
using JoinWays = std::vector<std::vector<uint32_t>>;

/// Calls `make(key, left, right)` for a node's tuples and then for the node.
/// Each call gives what stands for its row as a child.
uint32_t makeBinary(const RowKey &key, std::span<const uint32_t> children,
                    auto make) {
  uint32_t right = children.size() > 1 ? children.back() : key.right;
  for (size_t i = children.size(); i > 2; --i)
    right = make(tupleOp, children[i - 2], right);
  return make(key.op, children.empty() ? key.left : children[0], right);
}

/// Writes the parts of one rule, in the order of the methods.
class RuleCompiler {
public:
  RuleCompiler(RuleProgram &program, size_t rule, RowCodec &codec)
      : program(program), words(program.words), header(rule * RuleWords),
        codec(codec) {}

  void addLeft(Query query, JoinWays &ways) {
    std::vector<RowKey> keys = splitWideAtoms(query);
    query.order();
    registers.assign(query.variables, noId);
    startList(RuleAtoms);
    for (const Atom &atom : query.atoms) {
      RowKey key = atom.op == noId ? RowKey{anyOp} : keys[atom.op];
      program.needsFacts |= key.op == anyOp;
      uint32_t known = key.op == anyOp ? 0 : knownOf(atom), way = 0;
      if (std::popcount(known & KnowsChildren) == 1) {
        std::vector<uint32_t> &own = ways[key.op >> 2];
        way = std::ranges::find(own, known) - own.begin();
        own.resize(std::max<size_t>(own.size(), way + 1), known);
      }
      auto childAt = [&](size_t i) {
        return i < atom.children.size() ? atom.children[i] : noId;
      };
      words.insert(words.end(),
                   {key.op, bind(atom.owner, FrameClass),
                    bind(childAt(0), FrameLeft), bind(childAt(1), FrameRight),
                    known, way, key.left, key.right});
      ++frames;
    }
    endList(RuleAtoms, AtomWords);
    program.atoms = std::max(program.atoms, frames);
    program.frames = std::max(program.frames, frames);
  }

  void addConditions(const Rule &rule, std::span<const Rule> all,
                     OpRegistry &registry) {
    startList(RuleTests);
    uint32_t soFar = noId;
    for (const Condition &condition : rule.conditions()) {
      uint32_t holds = addCondition(condition, all, registry);
      soFar = soFar == noId ? holds : test(TestLogic, both, soFar, holds);
      program.hasConditions = program.needsFacts = true;
    }
    endList(RuleTests, TestWords);
    program.frames = std::max(program.frames, frames);
  }

  void addRights(const Rule &rule, OpRegistry &registry) {
    std::vector<uint32_t> columns(rule.variableCount(), noId);
    startList(RuleBindings);
    auto use = [&](uint32_t variable) {
      if (variable < rule.boundCount() && columns[variable] == noId)
        columns[variable] = copy(variable);
    };
    for (const auto &[term, root] : rule.rights()) {
      use(root);
      for (const Term::Node &node : term.nodes())
        use(node.variable);
    }
    endList(RuleBindings, 1);

    startList(RuleBuilds);
    std::vector<uint32_t> unions;
    for (const auto &[term, root] : rule.rights()) {
      std::vector<uint32_t> results;
      for (const Term::Node &node : term.nodes())
        results.push_back(
            node.isVariable()
                ? columns[node.variable]
                : makeBinary(keyOf(node, registry),
                             pick(results, node.children),
                             std::bind_front(&RuleCompiler::build, this)));
      if (columns[root] == noId) {
        columns[root] = results.back();
        continue;
      }
      unions.insert(unions.end(), {columns[root], results.back()});
      if (!term.nodes().back().isVariable())
        words[words.size() - BuildWords + BuildClass] = columns[root];
    }
    endList(RuleBuilds, BuildWords);
    startList(RuleUnions);
    words.insert(words.end(), unions.begin(), unions.end());
    endList(RuleUnions, 2);
  }

  void addRecord(uint32_t variables, uint32_t kind) {
    startList(RuleBindings);
    for (uint32_t variable = 0; variable < variables; ++variable)
      copy(variable);
    endList(RuleBindings, 1);
    startList(RuleBuilds);
    uint32_t rest = FirstColumn + variables - 1;
    for (uint32_t i = variables; i > 2; --i)
      rest = build(makeOp(RuleProgram::linkKind, 2), FirstColumn + i - 2, rest);
    build(makeOp(kind, 2), FirstColumn, rest);
    endList(RuleBuilds, BuildWords);
  }

private:
  /// Ops of `TestLogic`.
  static constexpr uint32_t neither = 0b0001, both = 0b1000, either = 0b1110;

  void startList(RuleWord list) { words[header + list] = words.size(); }
  void endList(RuleWord list, uint32_t size) {
    words[header + list + 1] = (words.size() - words[header + list]) / size;
  }
  RowKey keyOf(const Term::Node &node, OpRegistry &registry) {
    return codec.keyOf(registry.intern(node.name), node.children.size());
  }
  static std::vector<uint32_t> pick(std::span<const uint32_t> values,
                                    std::span<const uint32_t> positions) {
    std::vector<uint32_t> picked;
    for (uint32_t position : positions)
      picked.push_back(values[position]);
    return picked;
  }

  /// Leaves atoms of at most two children, whose ops are positions in the keys.
  std::vector<RowKey> splitWideAtoms(Query &query) {
    std::vector<RowKey> keys{{tupleOp}};
    for (size_t i = 0, count = query.atoms.size(); i < count; ++i) {
      Atom atom = query.atoms[i];
      if (atom.op == noId)
        continue;
      keys.push_back(codec.keyOf(atom.op, atom.children.size()));
      for (std::vector<uint32_t> &ids = atom.children; ids.size() > 2;) {
        query.atoms.push_back({0, query.variables, {ids.end() - 2, ids.end()}});
        ids.pop_back();
        ids.back() = query.variables++;
      }
      atom.op = keys.size() - 1;
      query.atoms[i] = atom;
    }
    return keys;
  }

  uint32_t knownOf(const Atom &atom) const {
    auto isBound = [&](uint32_t id) { return registers[id] != noId; };
    uint32_t known = isBound(atom.owner) ? +KnowsClass : 0;
    if (atom.children.empty() || isBound(atom.children.front()))
      known |= KnowsLeft;
    if (atom.children.empty() || isBound(atom.children.back()))
      known |= KnowsRight;
    return known;
  }

  /// The register that this word of the next frame must equal.
  uint32_t bind(uint32_t variable, FrameWord word) {
    uint32_t own = frames * FrameWords + word;
    return variable == noId
               ? own
               : registers[variable] = std::min(registers[variable], own);
  }

  /// Gives the first register of its result.
  uint32_t test(TestKind code, uint32_t op, uint32_t left, uint32_t right) {
    words.insert(words.end(), {code, op, left, right});
    return frames++ * FrameWords;
  }
  uint32_t literal(RowKey key) {
    return test(TestLiteral, key.op, key.left, key.right);
  }

  uint32_t addCondition(const Condition &condition, std::span<const Rule> all,
                        OpRegistry &registry) {
    using enum Condition::Role;
    // For each node, the registers of its class or truth, and of its value.
    std::vector<uint32_t> results, values(condition.roles.size());
    for (const Term::Node &node : condition.term.nodes()) {
      Condition::Role role = condition.roles[results.size()];
      std::vector<uint32_t> operands = pick(results, node.children);
      auto folded = [&](TestKind code, FoldOp op) {
        return test(code, uint32_t(op), values[node.children.front()],
                    values[node.children.back()]);
      };
      uint32_t result = operands.empty() ? 0 : operands[0];
      if (role == Class || role == Value) {
        RowKey key = node.isVariable() ? RowKey() : keyOf(node, registry);
        result = node.isVariable()
                     ? registers[node.variable]
                     : makeBinary(key, operands,
                                  std::bind_front(&RuleCompiler::test, this,
                                                  TestLookUp));
        FoldOp how = foldOpOf(all, node.name, operands.size());
        if (role == Value)
          values[results.size()] =
              test(TestValue, 0, result,
                   how != FoldOp::None
                       ? folded(TestFold, how)
                       : literal(key.op >= constantBit ? key : RowKey()));
      } else if (role == And || role == Or) {
        for (uint32_t operand : std::span(operands).subspan(1))
          result =
              test(TestLogic, role == And ? both : either, result, operand);
      } else if (role == IsConstant) {
        result = test(TestValue, 0, result, literal({}));
      } else if (role == Comparison) {
        result =
            folded(TestCompare, findFoldOp(node.name).value_or(FoldOp::Less));
      } else if (role != Not) {
        result = test(role == IsSymbol ? TestSymbol : TestSame, 0, result,
                      operands.back());
      }
      if (role == Not || role == Different)
        result = test(TestLogic, neither, result, result);
      results.push_back(result);
    }
    return results.back();
  }

  // These give the column that they fill.

  uint32_t copy(uint32_t variable) {
    words.push_back(registers[variable]);
    return newColumn();
  }
  uint32_t build(uint32_t op, uint32_t left, uint32_t right) {
    words.insert(words.end(), {op, left, right, 0});
    return newColumn();
  }
  uint32_t newColumn() {
    program.columns = std::max(program.columns, ++columnCount);
    return columnCount - 1;
  }

  RuleProgram &program;
  std::vector<uint32_t> &words;
  size_t header;
  RowCodec &codec;
  /// By variable.
  std::vector<uint32_t> registers;
  uint32_t frames = 0, columnCount = FirstColumn;
};

} // namespace

/// `finish(compiler, rule)` writes what follows each left side.
static RuleProgram compileLefts(std::span<const Query> queries, RowCodec &codec,
                                auto finish) {
  RuleProgram program{std::vector<uint32_t>(queries.size() * RuleWords),
                      uint32_t(queries.size())};
  program.columns = FirstColumn;
  // The lowest kinds get buckets of their own.
  for (const Query &query : queries)
    for (const Atom &atom : query.atoms)
      if (atom.op != noId)
        codec.keyOf(atom.op, atom.children.size());
  program.matchedKinds = codec.kinds().size();

  JoinWays ways(program.matchedKinds);
  for (size_t i = 0; i < queries.size(); ++i) {
    if (queries[i].atoms.empty())
      continue;
    RuleCompiler compiler(program, i, codec);
    compiler.addLeft(queries[i], ways);
    finish(compiler, i);
  }
  size_t most = std::ranges::max(ways, {}, std::ranges::size).size();
  program.joinShift = most ? std::bit_width(most - 1) : 0;
  for (std::vector<uint32_t> &own : ways) {
    own.resize(most ? 1 << program.joinShift : 0);
    program.joins.insert(program.joins.end(), own.begin(), own.end());
  }
  return program;
}

RuleProgram RuleProgram::compile(std::span<const Rule> rules,
                                 OpRegistry &registry, RowCodec &codec) {
  std::vector<Query> queries;
  for (const Rule &rule : rules)
    queries.emplace_back(rule, [&](const Term::Node &node) {
      return registry.intern(node.name);
    });
  RuleProgram program =
      compileLefts(queries, codec, [&](RuleCompiler &compiler, size_t i) {
        compiler.addConditions(rules[i], rules, registry);
        compiler.addRights(rules[i], registry);
      });
  // Even without ops to fold, closing then looks for conflicts.
  program.folds.resize(usesConstants(rules));
  program.needsFacts |= !program.folds.empty();
  for (const Rule &rule : rules)
    for (uint32_t arity : {1, 2})
      if (FoldOp how = foldOpFor(rule.fold(), arity); how != FoldOp::None) {
        size_t kind = codec.keyOf(registry.intern(rule.name()), arity).op >> 2;
        program.folds.resize(std::max(program.folds.size(), kind + 1));
        program.folds[kind] = uint32_t(how);
      }
  return program;
}

RuleProgram RuleProgram::record(std::span<const Rule> rules,
                                std::span<const Query> queries,
                                RowCodec &codec) {
  return compileLefts(queries, codec, [&](RuleCompiler &compiler, size_t i) {
    compiler.addRecord(rules[i].boundCount(), linkKind + 1 + i);
  });
}

} // namespace vyre::rt::detail
