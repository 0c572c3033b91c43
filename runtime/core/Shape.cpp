//===- Shape.cpp - Computing the sizes of a launch ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/core/Shape.h"

#include "Vyre/Runtime/Support.h"

#include <algorithm>

namespace vyre::rt::detail {

Result<uint64_t> Evaluator::operator()(const Expression &expression) {
  using enum Expression::Op;
  values.clear();
  for (const Expression::Node &node : expression.nodes) {
    auto operand = [&](size_t i) {
      return i < node.operands.size() ? values[node.operands[i]] : 0;
    };
    uint64_t a = operand(0), b = operand(1), value = 0;
    if ((node.op == Div || node.op == Rem) && b == 0)
      return fail(invalid, "division by zero");
    // clang-format off
    switch (node.op) {
    case Constant:      value = node.value; break;
    case Argument:      value = arguments[node.value]; break;
    case GridSize:      value = gridSize; break;
    case WorkgroupSize: value = workgroupSize; break;
    case Add:           value = a + b; break;
    case Sub:           value = a - b; break;
    case Mul:           value = a * b; break;
    case Div:           value = a / b; break;
    case Rem:           value = a % b; break;
    case Shl:           value = b < 64 ? a << b : 0; break;
    case Shr:           value = b < 64 ? a >> b : 0; break;
    case And:           value = a & b; break;
    case Or:            value = a | b; break;
    case Xor:           value = a ^ b; break;
    case Min:           value = std::min(a, b); break;
    case Max:           value = std::max(a, b); break;
    case Equal:         value = a == b; break;
    case Less:          value = a < b; break;
    case Select:        value = a ? b : operand(2); break;
    }
    // clang-format on
    values.push_back(value);
  }
  return values.back();
}

std::string describe(Dim3 size) {
  if (size.y == 1 && size.z == 1)
    return std::to_string(size.x);
  return std::to_string(size.x) + 'x' + std::to_string(size.y) + 'x' +
         std::to_string(size.z);
}

Status Shape::check() const {
  if (volume(grid) > maxInvocations / volume(workgroup))
    return fail(invalid, "a grid of ", describe(grid), " workgroups of ",
                describe(workgroup), " has too many invocations; the limit is ",
                maxInvocations);
  return {};
}

Result<Dim3> ShapeRequest::workgroup(uint32_t otherwise) const {
  std::optional<Dim3> fixed = program.workgroupSize, given = options.workgroup;
  if (fixed && given && fixed != given)
    return fail(invalid, "its workgroup size is fixed at ", describe(*fixed),
                ", but the launch asks for ", describe(*given));
  return fixed.value_or(given.value_or(Dim3{otherwise}));
}

Result<Dim3> ShapeRequest::defaultGrid(Dim3 workgroup,
                                       std::optional<uint64_t> cap) const {
  evaluate.workgroupSize = volume(workgroup);
  uint32_t axes[3] = {1, 1, 1};
  for (size_t i = 0; i < program.defaultGrid.size(); ++i) {
    VYRE_LET(size, about(evaluate(program.defaultGrid[i]), "default grid"));
    size = std::clamp<uint64_t>(size, 1, cap.value_or(UINT64_MAX));
    if (size > UINT32_MAX)
      return fail(invalid, "its default grid has ", size,
                  " workgroups on one axis; the limit is ", UINT32_MAX);
    axes[i] = size;
    if (cap)
      *cap /= size;
  }
  return Dim3{axes[0], axes[1], axes[2]};
}

} // namespace vyre::rt::detail
