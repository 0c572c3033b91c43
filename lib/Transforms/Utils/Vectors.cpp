//===- Vectors.cpp - The ops of vector, element by element ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Vectors.h"
#include "Transforms/Utils/Scalars.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

int64_t vyre::detail::countElements(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

Values Elements::of(ValueRange values) const {
  Values scalars;
  for (Value value : values)
    for (int64_t i = 0; i < countElements(value.getType()); ++i)
      scalars.push_back(at(value, i));
  return scalars;
}

Value Elements::at(Value value, int64_t index) const {
  return isa<VectorType>(value.getType()) ? known.at(value)[index] : value;
}

void Elements::define(ValueRange values, ValueRange scalars) {
  for (Value value : values) {
    int64_t count = countElements(value.getType());
    if (isa<VectorType>(value.getType()))
      known[value] = scalars.take_front(count);
    else
      value.replaceAllUsesWith(scalars[0]);
    scalars = scalars.drop_front(count);
  }
}

/// Empty if `kind` is not for `type`.
static std::optional<arith::AtomicRMWKind>
findArithKind(vector::CombiningKind kind, Type type) {
  using enum arith::AtomicRMWKind;
  constexpr auto none = std::nullopt;
  // In the order of `CombiningKind`, for integers and for floats.
  constexpr std::optional<arith::AtomicRMWKind> kinds[][2] = {
      {addi, addf},    {muli, mulf}, {minu, none}, {mins, none},
      {none, minnumf}, {maxu, none}, {maxs, none}, {none, maxnumf},
      {andi, none},    {ori, none},  {xori, none}, {none, minimumf},
      {none, maximumf}};
  return kinds[static_cast<size_t>(kind)][isa<FloatType>(type)];
}

namespace {

class VectorComputer {
  using Point = SmallVector<int64_t>;
  using Shape = ArrayRef<int64_t>;

public:
  /// A masked op is computed in front of its `vector.mask`.
  VectorComputer(Operation *op, const Elements &elements)
      : op(op), masking(dyn_cast<vector::MaskOp>(op->getParentOp())),
        b(OpBuilder(masking ? masking : op), op->getLoc()), elements(elements) {
  }

  FailureOr<Values> run() {
    using namespace vector;
    if (op->getNumResults() != 0)
      element = getElementTypeOrSelf(op->getResult(0));
    if (auto given = op->getAttrOfType<CombiningKindAttr>("kind");
        given && element) {
      std::optional<arith::AtomicRMWKind> found =
          findArithKind(given.getValue(), element);
      if (!found)
        return op->emitOpError("cannot combine ")
               << element << " by '" << stringifyCombiningKind(given.getValue())
               << "'";
      kind = *found;
    }
    return TypeSwitch<Operation *, FailureOr<Values>>(op)
        .Case<FromElementsOp, ToElementsOp, ShapeCastOp>(
            [&](auto) { return elements.of(op->getOperands()); })
        .Case<BitCastOp, BroadcastOp, ConstantMaskOp, ContractionOp,
              CreateMaskOp, DeinterleaveOp, ExtractOp, ExtractStridedSliceOp,
              FMAOp, InsertOp, InsertStridedSliceOp, InterleaveOp,
              MultiDimReductionOp, OuterProductOp, ReductionOp, vector::ScanOp,
              vector::ShuffleOp, StepOp, TransposeOp, vector::YieldOp>(
            [&](auto each) { return compute(each); })
        .Default([&](Operation *) {
          return op->emitOpError(
              "cannot run on a device; a program may use the ops of "
              "vector that compute on fixed vectors, and reaches memory by "
              "'vyre.load' and 'vyre.store'");
        });
  }

private:
  static Shape shapeOf(Value value) {
    auto vector = dyn_cast<VectorType>(value.getType());
    return vector ? vector.getShape() : Shape();
  }
  static SmallVector<Point> pointsOf(Shape shape) {
    Point strides = computeStrides(shape);
    return llvm::map_to_vector(
        llvm::seq(computeProduct(shape)),
        [&](int64_t index) { return Point(delinearize(index, strides)); });
  }
  /// An axis that `value` lacks at the front, or that has one element, is
  /// broadcast.
  static int64_t indexOf(Value value, Shape point) {
    Shape shape = shapeOf(value);
    int64_t index = 0;
    for (auto [size, along] : llvm::zip(shape, point.take_back(shape.size())))
      index = index * size + along % size;
    return index;
  }
  Value at(Value value, Shape point) {
    return elements.at(value, indexOf(value, point));
  }
  /// The elements of the first result.
  Values generate(function_ref<Value(Point)> give) {
    return llvm::map_to_vector(pointsOf(shapeOf(op->getResult(0))), give);
  }
  Value index(int64_t value) { return b.constant(b.getIndexAttr(value)); }
  Bool holdsOf(arith::CmpIPredicate predicate, int64_t lhs, Value rhs) {
    return {b, b.make<arith::CmpIOp>(predicate, index(lhs), rhs)};
  }

  //===--------------------------------------------------------------------===//
  // Making and moving elements
  //===--------------------------------------------------------------------===//

  Values compute(vector::StepOp) {
    return generate([&](Point point) { return index(point[0]); });
  }

  Values compute(vector::ConstantMaskOp mask) {
    return generate([&](Point point) {
      point.resize(mask.getMaskDimSizes().size());
      return b.boolean(llvm::equal(point, mask.getMaskDimSizes(), std::less()));
    });
  }

  Values compute(vector::CreateMaskOp) {
    return generate([&](Point point) {
      point.resize(op->getNumOperands());
      Bool isSet = b.boolean(true);
      for (auto [along, bound] : llvm::zip(point, op->getOperands()))
        isSet = holdsOf(arith::CmpIPredicate::slt, along, bound) & isSet;
      return isSet;
    });
  }

  Values compute(vector::BroadcastOp broadcast) {
    return generate(
        [&](const Point &point) { return at(broadcast.getSource(), point); });
  }

  Values compute(vector::TransposeOp transpose) {
    Point inverse = invertPermutationVector(transpose.getPermutation());
    return generate([&](const Point &point) {
      return at(transpose.getVector(), applyPermutation(point, inverse));
    });
  }

  /// An index of poison gives zeros.
  Values compute(vector::ShuffleOp shuffle) {
    Values both = elements.of(op->getOperands()), result;
    int64_t stride = computeProduct(shapeOf(shuffle).drop_front());
    for (int64_t source : shuffle.getMask())
      for (int64_t i = 0; i < stride; ++i)
        result.push_back(source < 0 ? zeroOf(b, element)
                                    : both[source * stride + i]);
    return result;
  }

  Values compute(vector::InterleaveOp) {
    Values result;
    for (int64_t i = 0; i < countElements(op->getResult(0).getType()); ++i)
      result.push_back(elements.at(op->getOperand(i % 2), i / 2));
    return result;
  }

  Values compute(vector::DeinterleaveOp split) {
    Values source = elements.of(split.getSource()), result(source.size());
    for (auto [i, value] : llvm::enumerate(source))
      result[i % 2 * source.size() / 2 + i / 2] = value;
    return result;
  }

  static Point shift(Point point, ArrayAttr offsets) {
    for (auto [along, offset] : llvm::zip(point, getI64SubArray(offsets)))
      along += offset;
    return point;
  }

  Values compute(vector::ExtractStridedSliceOp slice) {
    return generate([&](Point point) {
      return at(slice.getSource(), shift(std::move(point), slice.getOffsets()));
    });
  }

  Values compute(vector::InsertStridedSliceOp insert) {
    Value part = insert.getValueToStore(), whole = insert.getDest();
    Values result = elements.of(whole);
    for (Point point : pointsOf(shapeOf(part))) {
      point.insert(point.begin(), shapeOf(whole).size() - point.size(), 0);
      result[indexOf(whole, shift(point, insert.getOffsets()))] =
          at(part, point);
    }
    return result;
  }

  /// Visits each point of `whole` that `position` may name, and says if it
  /// does.
  void forEachNamed(Value whole, ArrayRef<OpFoldResult> position,
                    function_ref<void(Shape, Bool)> visit) {
    for (const Point &point : pointsOf(shapeOf(whole))) {
      auto differs = [](auto pair) {
        auto [wanted, along] = pair;
        return getConstantIntValue(wanted).value_or(along) != along;
      };
      if (llvm::any_of(llvm::zip(position, point), differs))
        continue;
      Bool isNamed = b.boolean(true);
      for (auto [wanted, along] : llvm::zip(position, point))
        if (!getConstantIntValue(wanted))
          isNamed =
              holdsOf(arith::CmpIPredicate::eq, along, cast<Value>(wanted)) &
              isNamed;
      visit(point, isNamed);
    }
  }

  Values compute(vector::ExtractOp extract) {
    Values result(countElements(extract.getType()), zeroOf(b, element));
    Value whole = extract.getSource();
    forEachNamed(whole, extract.getMixedPosition(),
                 [&](Shape point, Bool isNamed) {
                   Value &found = result[indexOf(extract, point)];
                   found = b.selectValue(isNamed, at(whole, point), found);
                 });
    return result;
  }

  Values compute(vector::InsertOp insert) {
    Value whole = insert.getDest();
    Values result = elements.of(whole);
    forEachNamed(
        whole, insert.getMixedPosition(), [&](Shape point, Bool isNamed) {
          Value &kept = result[indexOf(whole, point)];
          kept =
              b.selectValue(isNamed, at(insert.getValueToStore(), point), kept);
        });
    return result;
  }

  /// The first element holds the lowest bits.
  Values compute(vector::BitCastOp bitcast) {
    auto widthOf = [](Type type) -> int64_t {
      return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    };
    Values source = elements.of(bitcast.getSource()), result;
    int64_t from = widthOf(source[0].getType()), to = widthOf(element);
    Type word = b.getIntegerType(std::max(from, to));
    for (int64_t start = 0; start < from * int64_t(source.size());
         start += to) {
      Value bits = integer(b, word, 0);
      for (int64_t i = start / from; i * from < start + to; ++i) {
        int64_t offset = i * from - start;
        Value piece = toBits(b, source[i], word);
        piece =
            apply(b, offset < 0 ? Binary::Shr : Binary::Shl, Number::Unsigned,
                  piece, integer(b, word, std::abs(offset)));
        bits = apply(b, Binary::Or, Number::Unsigned, piece, bits);
      }
      result.push_back(fromBits(b, bits, element));
    }
    return result;
  }

  /// Gives the results of the `vector.mask` that it ends.
  Values compute(vector::YieldOp) {
    Values result = elements.of(op->getOperands());
    if (Value otherwise = masking.getPassthru())
      for (auto [i, value] : llvm::enumerate(result))
        value = b.selectValue(Bool(b, elements.at(masking.getMask(), i)), value,
                              elements.at(otherwise, i));
    return result;
  }

  //===--------------------------------------------------------------------===//
  // Combining elements
  //===--------------------------------------------------------------------===//

  Value join(Value total, Value value) {
    Value joined = arith::getReductionOp(kind, b, b.getLoc(), total, value);
    // `reassoc` lets a loop's sum be split.
    auto given = dyn_cast<vector::ReductionOp>(op);
    if (auto real = joined.getDefiningOp<arith::ArithFastMathInterface>();
        real && given)
      real->setAttr(real.getFastMathAttrName(), given.getFastmathAttr());
    return joined;
  }

  /// Without a `total`, the product alone.
  Value joinProduct(Value total, Value lhs, Value rhs) {
    Number number = isa<FloatType>(element) ? Number::Float : Number::Signed;
    lhs = convert(b, lhs, number, element, number);
    rhs = convert(b, rhs, number, element, number);
    if (total && kind == arith::AtomicRMWKind::addf)
      return b.make<math::FmaOp>(lhs, rhs, total);
    Value product = apply(b, Binary::Mul, number, lhs, rhs);
    return total ? join(total, product) : product;
  }

  /// Sets `total` to `next`, unless the mask leaves `point` out.
  void update(Value &total, Value next, Shape point) {
    total =
        masking && total
            ? b.selectValue(Bool(b, at(masking.getMask(), point)), next, total)
            : next;
  }

  Values compute(vector::FMAOp fma) {
    return generate([&](const Point &point) {
      return b.make<math::FmaOp>(at(fma.getLhs(), point),
                                 at(fma.getRhs(), point),
                                 at(fma.getAcc(), point));
    });
  }

  Values compute(vector::ReductionOp reduction) {
    Value total = reduction.getAcc(), source = reduction.getVector();
    if (!total && masking)
      total = arith::getIdentityValue(kind, element, b, b.getLoc());
    for (const Point &point : pointsOf(shapeOf(source)))
      update(total, total ? join(total, at(source, point)) : at(source, point),
             point);
    return {total};
  }

  Values compute(vector::MultiDimReductionOp reduction) {
    Values totals = elements.of(reduction.getAcc());
    for (const Point &point : pointsOf(shapeOf(reduction.getSource()))) {
      Point kept;
      for (auto [along, isReduced] :
           llvm::zip(point, reduction.getReductionMask()))
        if (!isReduced)
          kept.push_back(along);
      Value &total = totals[indexOf(reduction, kept)];
      update(total, join(total, at(reduction.getSource(), point)), point);
    }
    return totals;
  }

  Values compute(vector::OuterProductOp product) {
    return generate([&](Point point) {
      Value total = product.getAcc() ? at(product.getAcc(), point) : Value();
      update(total,
             joinProduct(total, at(product.getLhs(), point[0]),
                         at(product.getRhs(), point)),
             point);
      return total;
    });
  }

  FailureOr<Values> compute(vector::ContractionOp contraction) {
    for (Type type : {contraction.getLhsType().getElementType(),
                      contraction.getRhsType().getElementType()})
      if (type != element &&
          (!type.isIntOrFloat() || !element.isIntOrFloat() ||
           type.isInteger() != element.isInteger() ||
           type.getIntOrFloatBitWidth() >= element.getIntOrFloatBitWidth()))
        return op->emitOpError("expected factors that widen to ")
               << element << ", found " << type;
    SmallVector<AffineMap, 4> maps = contraction.getIndexingMapsArray();
    Point bounds;
    contraction.getIterationBounds(bounds);
    Values totals = elements.of(contraction.getAcc());
    for (const Point &point : pointsOf(bounds)) {
      auto project = [&](unsigned operand) {
        return applyPermutationMap<int64_t>(maps[operand], point);
      };
      Value &total = totals[indexOf(contraction, project(2))];
      update(total,
             joinProduct(total, at(contraction.getLhs(), project(0)),
                         at(contraction.getRhs(), project(1))),
             point);
    }
    return totals;
  }

  /// As upstream lowers it, an inclusive scan ignores its initial value.
  Values compute(vector::ScanOp scan) {
    Value source = scan.getSource(), initial = scan.getInitialValue();
    Values lasts = elements.of(initial);
    size_t axis = scan.getReductionDim();
    Values result = generate([&](Point point) {
      Point others = point;
      others.erase(others.begin() + axis);
      Value &last = lasts[indexOf(initial, others)];
      if (point[axis] == 0)
        return last = scan.getInclusive() ? at(source, point) : last;
      point[axis] -= !scan.getInclusive();
      return last = join(last, at(source, point));
    });
    result.append(lasts);
    return result;
  }

  Operation *op;
  vector::MaskOp masking;
  ProgramBuilder b;
  const Elements &elements;
  /// Of the first result.
  Type element;
  arith::AtomicRMWKind kind = {};
};

} // namespace

FailureOr<Values> vyre::detail::computeElements(Operation *op,
                                                const Elements &elements) {
  return VectorComputer(op, elements).run();
}
