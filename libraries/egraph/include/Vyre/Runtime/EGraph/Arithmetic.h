//===- Arithmetic.h - Exact folding of constants ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Numbers are decimal, so that what a user writes is exact. The host and the
// kernels both run this code, and so agree on every result that is not made.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_ARITHMETIC_H
#define VYRE_RUNTIME_EGRAPH_ARITHMETIC_H

#include <cstdint>
#include <tuple>

namespace vyre::rt::egraph {

enum class FoldOp : uint32_t {
  None,
  Add,
  /// With one operand, negation.
  Subtract,
  Multiply,
  Divide,
  Power,
  Remainder,
  Minimum,
  Maximum,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Xor,
  Implies,
  /// Those from here on take one operand.
  Negate,
  Absolute,
  Not,
  /// `Not`, which also takes integers.
  Complement
};

/// What a constant's 64 bits mean.
enum ConstantTag : uint32_t {
  NoConstant,
  TruthTag,
  /// A number with too many digits. The bits are a hash of its value.
  LongNumberTag,
  /// The bits are a signed integer that 10 does not divide, or 0. It is scaled
  /// by ten to the power of the tag's distance from this one.
  UnitTag = 1024
};
constexpr uint32_t maxExponent = 999;

/// `Machine` has the types `U32`, `U64` and `Bool`, makes values with `u32` and
/// `u64`, and has `select`, `choose` and `repeat(tuple, goesOn, step)`.
template <typename Machine>
class Arithmetic {
  using U32 = typename Machine::U32;
  using U64 = typename Machine::U64;
  using Bool = typename Machine::Bool;

public:
  struct Value {
    U32 tag;
    U64 bits;

    auto fields() const { return std::tuple(tag, bits); }
  };

  explicit Arithmetic(Machine machine) : m(machine) {}

  /// Gives `NoConstant` for what is undefined, is not exact, or does not fit.
  /// An op of one operand gets it twice.
  Value fold(U32 op, Value a, Value b) const {
    auto among = [&](FoldOp first, FoldOp last) -> Bool {
      return both(op >= uint32_t(first), op <= uint32_t(last));
    };
    auto onNumbers = [&] {
      return m.choose(
          among(FoldOp::Multiply, FoldOp::Power),
          [&] { return product(op, split(a), split(b)); },
          [&] { return aligned(op, a, b); });
    };
    auto others = [&] {
      return m.choose(both(isNumber(a), isNumber(b)), onNumbers,
                      [&] { return logic(op, a, b); });
    };
    auto equality = [&] {
      Bool isSame = both(a.tag == b.tag, a.bits == b.bits);
      return only(both(a.tag != NoConstant, b.tag != NoConstant),
                  truth(isSame == is(op, FoldOp::Equal)));
    };
    return m.choose(among(FoldOp::Equal, FoldOp::NotEqual), equality, others);
  }

private:
  /// Sizes stop growing here. Ten does not divide it.
  static constexpr uint64_t tooLarge = uint64_t{1} << 63;

  struct Number {
    U64 size;
    Bool isNegative;
    U32 tag;
  };

  static Bool both(Bool a, Bool b) { return a & b; }
  static Bool either(Bool a, Bool b) { return a | b; }
  static Bool is(U32 op, FoldOp which) { return op == uint32_t(which); }
  static Bool isNumber(Value value) { return value.tag > LongNumberTag; }

  Value pick(Bool condition, Value a, Value b) const {
    return {m.select(condition, a.tag, b.tag),
            m.select(condition, a.bits, b.bits)};
  }
  Value only(Bool condition, Value value) const {
    return pick(condition, value, {m.u32(NoConstant), m.u64(0)});
  }
  Value truth(Bool holds) const {
    return {m.u32(TruthTag), m.select(holds, m.u64(1), m.u64(0))};
  }
  U64 negateIf(Bool negates, U64 bits) const {
    return m.select(negates, 0 - bits, bits);
  }
  U64 atLeastOne(U64 size) const { return m.select(size == 0, m.u64(1), size); }

  Number split(Value value) const {
    Bool isNegative = value.bits >= tooLarge;
    return {negateIf(isNegative, value.bits), isNegative, value.tag};
  }
  Value join(Number number) const {
    auto [size, tag] = m.repeat(
        std::tuple(number.size, number.tag),
        [](U64 size, U32) { return both(size != 0, size % 10 == 0); },
        [](U64 size, U32 tag) { return std::tuple(size / 10, tag + 1); });
    tag = m.select(size == 0, m.u32(UnitTag), tag);
    return only(
        both(size < tooLarge, tag - (UnitTag - maxExponent) <= 2 * maxExponent),
        {tag, negateIf(number.isNegative, size)});
  }

  U64 times(U64 a, U64 b) const {
    return m.choose((a | b) >> 31 == 0, [&] { return a * b; },
                    [&] {
                      return m.select(
                          both(a != 0, b > (tooLarge - 1) / atLeastOne(a)),
                          m.u64(tooLarge), a * b);
                    });
  }
  /// `size` times `factor`, that `count` times.
  U64 scale(U64 size, U64 factor, U64 count) const {
    return std::get<0>(m.repeat(
        std::tuple(size, count),
        [&](U64 now, U64 left) {
          return both(both(left != 0, factor != 1),
                      both(now != 0, now < tooLarge));
        },
        [&](U64 now, U64 left) {
          return std::tuple(times(now, factor), left - 1);
        }));
  }
  /// In units of `tag`, which is at most its own.
  U64 sizeIn(Number number, U32 tag) const {
    return scale(number.size, m.u64(10), m.widen(number.tag - tag));
  }

  Value product(U32 op, Number a, Number b) const {
    Bool divides = is(op, FoldOp::Divide), raises = is(op, FoldOp::Power);
    Bool isWhole = both(raises, b.tag >= UnitTag);
    U64 count = m.select(
        raises, sizeIn(b, m.select(isWhole, m.u32(UnitTag), b.tag)), m.u64(1));
    Bool inverts = either(divides, both(raises, b.isNegative));
    Bool isDefined = either(!raises, both(both(isWhole, count <= 2 * UnitTag),
                                          either(a.size != 0, count != 0)));
    // Each is `first` times or over a power of `base`.
    U64 first = m.select(raises, m.u64(1), a.size);
    U64 power = scale(m.u64(1), m.select(raises, a.size, b.size), count);
    U32 shift = (m.select(raises, a.tag, b.tag) - UnitTag) * m.narrow(count);
    Number result{times(first, m.select(inverts, m.u64(1), power)),
                  m.select(raises, both(a.isNegative, count % 2 == 1),
                           a.isNegative != b.isNegative),
                  m.select(raises, m.u32(UnitTag), a.tag) +
                      m.select(inverts, 0 - shift, shift)};
    U64 divisor = m.select(inverts, power, m.u64(1));
    return only(both(isDefined, both(divisor != 0, divisor < tooLarge)),
                quotient(result, atLeastOne(divisor)));
  }

  /// It has an end if all but the twos and fives of `divisor` cancel.
  Value quotient(Number dividend, U64 divisor) const {
    auto [size, rest, tag] = m.repeat(
        std::tuple(dividend.size, divisor, dividend.tag),
        [](U64 size, U64 rest, U32) {
          return both(size < tooLarge, either(rest % 2 == 0, rest % 5 == 0));
        },
        [&](U64 size, U64 rest, U32 tag) {
          Bool halves = rest % 2 == 0;
          Bool cancels = m.select(halves, size % 2, size % 5) == 0;
          U64 other = m.select(halves, m.u64(5), m.u64(2));
          return std::tuple(m.select(cancels,
                                     m.select(halves, size / 2, size / 5),
                                     times(size, other)),
                            m.select(halves, rest / 2, rest / 5),
                            m.select(cancels, tag, tag - 1));
        });
    return only(both(size < tooLarge, size % rest == 0),
                join({size / rest, dividend.isNegative, tag}));
  }

  /// The ops that want both numbers in one unit.
  Value aligned(U32 op, Value left, Value right) const {
    using enum FoldOp;
    Number a = split(left), b = split(right);
    Bool isBitwise = either(both(op >= uint32_t(And), op <= uint32_t(Xor)),
                            is(op, Complement));
    Bool takesLeft = either(b.size == 0, both(a.size != 0, a.tag < b.tag));
    U32 least = m.select(takesLeft, a.tag, b.tag);
    U32 tag = m.select(both(isBitwise, least > UnitTag), m.u32(UnitTag), least);
    U64 x = sizeIn(a, tag), y = sizeIn(b, tag);
    // At most one was scaled, so one that is too large is the larger.
    Bool isLess = m.select(a.isNegative == b.isNegative,
                           m.select(a.isNegative, y < x, x < y), a.isNegative);
    Bool isSame = both(a.isNegative == b.isNegative, x == y);

    Bool subtracts = (a.isNegative != b.isNegative) != is(op, Subtract);
    Bool flips = both(subtracts, x < y);
    Number result{m.select(subtracts, negateIf(flips, x - y), x + y),
                  a.isNegative != flips, tag};
    result.size = m.select(is(op, Remainder), x % atLeastOne(y), result.size);
    result.isNegative = both(result.isNegative, !is(op, Remainder));
    Number bits = split({tag, bitwise(op, negateIf(a.isNegative, x),
                                      negateIf(b.isNegative, y))});
    result.size = m.select(isBitwise, bits.size, result.size);
    result.isNegative = m.select(isBitwise, bits.isNegative, result.isNegative);
    // Languages disagree on the remainders of negative numbers.
    Bool isDefined = either(
        either(op <= uint32_t(Subtract), both(isBitwise, tag == UnitTag)),
        both(both(is(op, Remainder), y != 0),
             !either(a.isNegative, b.isNegative)));
    Value value = only(both(isDefined, (x | y) < tooLarge), join(result));

    auto set = [&](FoldOp which, Value to) {
      value = pick(is(op, which), to, value);
    };
    set(Minimum, pick(isLess, left, right));
    set(Maximum, pick(isLess, right, left));
    set(Less, truth(isLess));
    set(LessOrEqual, truth(either(isLess, isSame)));
    set(Greater, truth(!either(isLess, isSame)));
    set(GreaterOrEqual, truth(!isLess));
    set(Negate, {left.tag, 0 - left.bits});
    set(Absolute, {left.tag, a.size});
    return value;
  }

  U64 bitwise(U32 op, U64 a, U64 b) const {
    U64 bits = m.select(is(op, FoldOp::Implies), ~a | b, ~a);
    bits = m.select(is(op, FoldOp::And), a & b, bits);
    bits = m.select(is(op, FoldOp::Or), a | b, bits);
    return m.select(is(op, FoldOp::Xor), a ^ b, bits);
  }

  Value logic(U32 op, Value a, Value b) const {
    Bool isLogic =
        both(op >= uint32_t(FoldOp::And),
             !either(is(op, FoldOp::Negate), is(op, FoldOp::Absolute)));
    return only(both(isLogic, both(a.tag == TruthTag, b.tag == TruthTag)),
                {a.tag, bitwise(op, a.bits, b.bits) & 1});
  }

  Machine m;
};

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_ARITHMETIC_H
