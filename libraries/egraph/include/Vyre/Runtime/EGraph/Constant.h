//===- Constant.h - Numbers and truth values --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_CONSTANT_H
#define VYRE_RUNTIME_EGRAPH_CONSTANT_H

#include "Vyre/Runtime/EGraph/Arithmetic.h"

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace vyre::rt::egraph {

/// Two constants are equal if their values are.
struct Constant {
  /// See `ConstantTag`.
  uint32_t tag = NoConstant;
  uint64_t bits = 0;

  explicit operator bool() const { return tag != NoConstant; }
  auto operator<=>(const Constant &) const = default;
};

/// Of a leaf such as `-2`, `0.50`, `1e3`, `0xFF` or `true`. Any other has none.
Constant parseConstant(std::string_view name);
/// For a result of `fold`.
std::string formatConstant(Constant constant);

/// By a name such as `+` or `and`.
std::optional<FoldOp> findFoldOp(std::string_view name);
/// What `op` does to a node of that arity, which may be `None`.
FoldOp foldOpFor(FoldOp op, size_t arity);
/// An op of one operand gets it twice.
Constant fold(FoldOp op, Constant left, Constant right);

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_CONSTANT_H
