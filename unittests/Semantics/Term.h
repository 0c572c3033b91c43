//===- Term.h - Expressions over scalar ops ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SEMANTICS_TERM_H
#define VYRE_UNITTESTS_SEMANTICS_TERM_H

#include "Semantics/Reference.h"

#include <memory>

namespace vyre::test {

/// An op at particular sorts.
struct Instance {
  const Reference *op = nullptr;
  std::vector<Sort> operands;
  Sort result;
  /// See `Operands::variant`.
  unsigned variant = 0;
};

/// Every way to use `op` with only these sorts, which must include i1 and i32.
std::vector<Instance> listInstances(const Reference &op,
                                    std::span<const Sort> sorts);

struct Node;
/// Terms may share nodes. Each node without an op is a variable of its own.
using Term = std::shared_ptr<const Node>;

struct Node : Instance {
  std::vector<Term> inputs;
  /// The bits of a constant.
  uint64_t literal = 0;
  /// For `Promise::Overflow`, 1 is nsw and 2 is nuw. For `Exact`, 1 is exact.
  unsigned flags = 0;
};

Term variable(Sort sort);
Term constant(Sort sort, uint64_t bits);
Term makeTerm(const Instance &instance, std::vector<Term> inputs,
              unsigned flags = 0);
/// How many values `Node::flags` can have.
unsigned countFlags(const Reference &op);

/// The distinct nodes of a term, each after its inputs.
class Expression {
public:
  struct Step {
    const Node *node;
    /// Positions of earlier steps; for a variable, its number.
    unsigned inputs[3];
  };

  explicit Expression(Term term);

  std::span<const Step> getSteps() const { return steps; }
  std::span<const Sort> getVariables() const { return variables; }
  Sort getSort() const { return root->result; }

  /// The first answer that is not `Known`, or the term's value.
  Answer evaluate(std::span<const uint64_t> arguments) const;
  /// Each step with its value, for a message.
  std::string describe(std::span<const uint64_t> arguments = {}) const;

private:
  unsigned add(const Node *node);
  Answer evaluate(std::span<const uint64_t> arguments, Contents &values) const;

  Term root;
  std::vector<Step> steps;
  std::vector<Sort> variables;
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_TERM_H
