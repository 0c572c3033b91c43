//===- LaunchExpression.cpp - What the host can compute -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Analysis/LaunchExpression.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace vyre;

namespace {

/// A buffer's node is its length. Integers are kept zero-extended.
class Translator {
  using Kind = rt::Expression::Op;
  using Node = uint32_t;

public:
  explicit Translator(Known known) : known(known) {}

  std::optional<rt::Expression> run(Value value) {
    Node result = translate(value);
    if (obstacle)
      return std::nullopt;
    if (result + 1 != expression.nodes.size())
      apply(Kind::Or, {result, result});
    return std::move(expression);
  }

  Value obstacle;

private:
  Node leaf(Kind kind, uint64_t value = 0) {
    expression.nodes.push_back({kind, value, {}});
    return expression.nodes.size() - 1;
  }
  Node constant(uint64_t value) { return leaf(Kind::Constant, value); }
  Node apply(Kind kind, std::vector<Node> operands) {
    expression.nodes.push_back({kind, 0, std::move(operands)});
    return expression.nodes.size() - 1;
  }
  Node unknown(Value value) {
    if (!obstacle)
      obstacle = value;
    return constant(0);
  }

  static unsigned widthOf(Value value) {
    return value.getType().isInteger() ? value.getType().getIntOrFloatBitWidth()
                                       : 64;
  }
  Node truncate(Node node, Value like) {
    if (widthOf(like) >= 64)
      return node;
    return apply(Kind::And, {node, constant(llvm::maxUIntN(widthOf(like)))});
  }
  /// Maps the signed order of `value`'s type to the unsigned one.
  Node flipSign(Node node, Value like) {
    return apply(Kind::Xor, {node, signBit(like)});
  }
  Node signBit(Value like) {
    return constant(uint64_t(1) << (std::min(widthOf(like), 64u) - 1));
  }

  Node translate(Value value) {
    if (auto found = nodes.find(value); found != nodes.end())
      return found->second;
    llvm::SaveAndRestore deeper(depth, depth + 1);
    Node node = depth > maxDepth ? unknown(value) : translateNew(value);
    return nodes[value] = node;
  }

  Node translateNew(Value value) {
    if (isa<FloatType>(value.getType()))
      return unknown(value);
    if (auto argument = dyn_cast<BlockArgument>(value))
      return isa<ProgramOp>(argument.getOwner()->getParentOp())
                 ? leaf(Kind::Argument, argument.getArgNumber())
                 : unknown(value);
    if (APInt bits; matchPattern(value, m_ConstantInt(&bits)))
      return constant(bits.getLimitedValue());

    Operation *op = value.getDefiningOp();
    auto operand = [&](unsigned i) { return translate(op->getOperand(i)); };
    auto binary = [&](Kind kind) {
      return [&, kind](Operation *) {
        return truncate(apply(kind, {operand(0), operand(1)}), value);
      };
    };
    auto size = [&](Kind kind, Known needs) {
      return [&, kind, needs](auto sizeOp) {
        return sizeOp.getAxis() || known < needs ? unknown(value) : leaf(kind);
      };
    };
    using namespace arith;
    return TypeSwitch<Operation *, Node>(op)
        .Case<AddIOp>(binary(Kind::Add))
        .Case<SubIOp>(binary(Kind::Sub))
        .Case<MulIOp>(binary(Kind::Mul))
        .Case<DivUIOp>(binary(Kind::Div))
        .Case<RemUIOp>(binary(Kind::Rem))
        .Case<ShLIOp>(binary(Kind::Shl))
        .Case<ShRUIOp>(binary(Kind::Shr))
        .Case<AndIOp>(binary(Kind::And))
        .Case<OrIOp>(binary(Kind::Or))
        .Case<XOrIOp>(binary(Kind::Xor))
        .Case<MinUIOp>(binary(Kind::Min))
        .Case<MaxUIOp>(binary(Kind::Max))
        .Case([&](CeilDivUIOp) {
          Node rest = apply(Kind::Rem, {operand(0), operand(1)});
          return apply(Kind::Add, {apply(Kind::Div, {operand(0), operand(1)}),
                                   apply(Kind::Less, {constant(0), rest})});
        })
        .Case([&](CmpIOp compare) { return translateComparison(compare); })
        .Case([&](SelectOp) {
          return apply(Kind::Select, {operand(0), operand(1), operand(2)});
        })
        .Case<ExtUIOp, LengthOp>([&](Operation *) { return operand(0); })
        .Case<TruncIOp, IndexCastUIOp, ScratchOp>(
            [&](Operation *) { return truncate(operand(0), value); })
        .Case<ExtSIOp, IndexCastOp>([&](auto extend) {
          Value in = extend.getIn();
          return truncate(
              apply(Kind::Sub, {flipSign(operand(0), in), signBit(in)}), value);
        })
        .Case([&](AllocOp alloc) {
          return constant(*alloc.getType().getLength());
        })
        .Case([&](SliceOp) {
          Node offset = apply(Kind::Min, {operand(1), operand(0)});
          return apply(Kind::Min,
                       {operand(2), apply(Kind::Sub, {operand(0), offset})});
        })
        .Case<WorkgroupSizeOp>(size(Kind::WorkgroupSize, Known::WorkgroupSize))
        .Case<GridSizeOp>(size(Kind::GridSize, Known::WholeLaunch))
        .Case([&](GlobalSizeOp global) {
          return apply(Kind::Mul,
                       {size(Kind::GridSize, Known::WholeLaunch)(global),
                        leaf(Kind::WorkgroupSize)});
        })
        .Default([&](Operation *) { return unknown(value); });
  }

  Node translateComparison(arith::CmpIOp op) {
    using enum arith::CmpIPredicate;
    auto isOneOf = [&](std::initializer_list<arith::CmpIPredicate> predicates) {
      return llvm::is_contained(predicates, op.getPredicate());
    };
    Node lhs = translate(op.getLhs()), rhs = translate(op.getRhs());
    if (isOneOf({slt, sle, sgt, sge})) {
      lhs = flipSign(lhs, op.getLhs());
      rhs = flipSign(rhs, op.getRhs());
    }
    if (isOneOf({ugt, sgt, ule, sle}))
      std::swap(lhs, rhs);
    Node holds =
        apply(isOneOf({eq, ne}) ? Kind::Equal : Kind::Less, {lhs, rhs});
    return isOneOf({ne, ule, sle, uge, sge})
               ? apply(Kind::Xor, {holds, constant(1)})
               : holds;
  }

  /// Keeps the recursion off the end of the stack.
  static constexpr unsigned maxDepth = 256;

  Known known;
  unsigned depth = 0;
  rt::Expression expression;
  DenseMap<Value, Node> nodes;
};

} // namespace

std::optional<rt::Expression> vyre::toLaunchExpression(Value value, Known known,
                                                       Value *obstacle) {
  Translator translator(known);
  std::optional<rt::Expression> expression = translator.run(value);
  if (obstacle)
    *obstacle = translator.obstacle;
  return expression;
}

bool vyre::isCheckedByHost(RequireOp op) {
  return llvm::all_of(op->getOperands(), [](Value operand) {
    return toLaunchExpression(operand, Known::Arguments).has_value();
  });
}
