//===- Recompute.cpp - Copies of launch expressions -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Recompute.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/LaunchExpression.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

bool vyre::detail::isSafeBeforeLaunch(Value value) {
  using Kind = rt::Expression::Op;
  std::optional<rt::Expression> expression =
      toLaunchExpression(value, Known::WholeLaunch);
  return expression && llvm::all_of(expression->nodes, [&](const auto &node) {
           if (node.op != Kind::Div && node.op != Kind::Rem)
             return true;
           const auto &divisor = expression->nodes[node.operands[1]];
           return divisor.op == Kind::Constant && divisor.value != 0;
         });
}

Value vyre::detail::recompute(ProgramBuilder &b, Value value) {
  IRMapping mapping;
  std::function<Value(Value)> copy;
  auto lengthOf = [&](Value buffer) -> Value {
    if (auto scratch = buffer.getDefiningOp<ScratchOp>())
      return toBits(b, copy(scratch.getLength()), b.getI32Type());
    if (auto select = buffer.getDefiningOp<arith::SelectOp>()) {
      Values operands = llvm::map_to_vector(select.getOperands(), copy);
      return b.selectValue(Bool(b, operands[0]), operands[1], operands[2]);
    }
    auto slice = buffer.getDefiningOp<SliceOp>();
    if (!slice)
      return AnyBuffer(b, buffer).size();
    U32 whole(b, copy(slice.getSource()));
    U32 rest = saturatingSub(whole, U32(b, copy(slice.getOffset())));
    return min(rest, U32(b, copy(slice.getLength())));
  };
  copy = [&](Value each) {
    if (Value known = mapping.lookupOrNull(each))
      return known;
    Operation *op = each.getDefiningOp();
    if (isa<BufferType>(each.getType())) {
      mapping.map(each, lengthOf(each));
    } else if (auto length = dyn_cast_if_present<LengthOp>(op)) {
      mapping.map(each, copy(length.getBuffer()));
    } else if (op) {
      llvm::for_each(op->getOperands(), copy);
      b.clone(*op, mapping);
    }
    return mapping.lookupOrDefault(each);
  };
  return copy(value);
}
