//===- Spellings.h - The ops that are constants -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_SPELLINGS_H
#define VYRE_LIBRARIES_EGRAPH_HOST_SPELLINGS_H

#include "Vyre/Runtime/EGraph/Rules.h"

namespace vyre::rt::detail {

/// Follows a registry as it grows. Of the ops with one value, the first counts.
class Spellings {
public:
  /// Unless `isActive`, no op is a constant.
  Spellings(egraph::OpRegistry &registry, bool isActive)
      : registry(registry), isActive(isActive) {}

  /// Of a leaf with that op.
  egraph::Constant valueOf(uint32_t op) {
    while (isActive && values.size() <= op) {
      values.push_back(egraph::parseConstant(*registry.nameOf(values.size())));
      if (values.back())
        ops.emplace(values.back(), values.size() - 1);
    }
    return isActive ? values[op] : egraph::Constant();
  }
  /// Adds a spelling if there is none.
  uint32_t opOf(egraph::Constant value) {
    if (registry.size() != 0)
      valueOf(registry.size() - 1);
    auto found = ops.find(value);
    return found != ops.end() ? found->second
                              : registry.intern(formatConstant(value));
  }
  /// The op that stands for `op` in a node of that arity.
  uint32_t canonical(uint32_t op, size_t arity) {
    egraph::Constant value = arity == 0 ? valueOf(op) : egraph::Constant();
    return value ? opOf(value) : op;
  }

private:
  egraph::OpRegistry &registry;
  bool isActive;
  std::vector<egraph::Constant> values;
  std::map<egraph::Constant, uint32_t> ops;
};

/// What the `fold` lines make of a node.
inline egraph::FoldOp foldOpOf(std::span<const egraph::Rule> rules,
                               std::string_view name, size_t arity) {
  for (const egraph::Rule &rule : rules)
    if (rule.fold() != egraph::FoldOp::None && rule.name() == name)
      return foldOpFor(rule.fold(), arity);
  return egraph::FoldOp::None;
}

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_SPELLINGS_H
