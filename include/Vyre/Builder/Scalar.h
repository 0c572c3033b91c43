//===- Scalar.h - Typed scalar values ---------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BUILDER_SCALAR_H
#define VYRE_BUILDER_SCALAR_H

#include "Vyre/Dialect/Vyre.h"

#include <source_location>

namespace vyre {

class ProgramBuilder;

namespace detail {
enum class Number { Unsigned, Signed, Float };
template <typename T>
constexpr Number numberOf = std::is_floating_point_v<T> ? Number::Float
                            : std::is_signed_v<T>       ? Number::Signed
                                                        : Number::Unsigned;

enum class Binary {
  Add,
  Sub,
  Mul,
  Div,
  CeilDiv,
  Rem,
  And,
  Or,
  Xor,
  Shl,
  Shr,
  Min,
  Max
};
enum class Comparison { Equal, NotEqual, Less, LessOrEqual };
enum class BitCount { Ones, LeadingZeros, TrailingZeros };

mlir::Type typeOf(ProgramBuilder &b, Number number, unsigned bits);
mlir::Value integer(ProgramBuilder &b, mlir::Type type, uint64_t value);
mlir::Value real(ProgramBuilder &b, mlir::Type type, double value);
mlir::Value apply(ProgramBuilder &b, Binary op, Number number, mlir::Value lhs,
                  mlir::Value rhs);
mlir::Value compare(ProgramBuilder &b, Comparison op, Number number,
                    mlir::Value lhs, mlir::Value rhs);
mlir::Value magnitude(ProgramBuilder &b, mlir::Value value);
mlir::Value countBits(ProgramBuilder &b, BitCount op, mlir::Value value);
mlir::Value convert(ProgramBuilder &b, mlir::Value value, Number from,
                    mlir::Type type, Number to);

template <typename T>
mlir::Type typeOf(ProgramBuilder &b) {
  return typeOf(b, numberOf<T>, std::is_same_v<T, bool> ? 1 : 8 * sizeof(T));
}
} // namespace detail

template <typename T>
class Scalar;
using Bool = Scalar<bool>;
using U8 = Scalar<uint8_t>;
using U16 = Scalar<uint16_t>;
using U32 = Scalar<uint32_t>;
using U64 = Scalar<uint64_t>;
using I32 = Scalar<int32_t>;
using I64 = Scalar<int64_t>;
using F32 = Scalar<float>;
using F64 = Scalar<double>;

/// A parameter that takes a scalar or a C++ number. It remembers the caller's
/// line, which operators could not take as a default argument.
template <typename T>
class Operand {
public:
  using Place = std::source_location;
  Operand(Scalar<T> scalar, Place place = Place::current())
      : value(scalar), place(place) {}
  Operand(T literal, Place place = Place::current())
      : literal(literal), place(place) {}

  Scalar<T> get(ProgramBuilder &b) const {
    return value ? Scalar<T>(b, value) : Scalar<T>::constant(b, literal);
  }
  Place getPlace() const { return place; }

private:
  mlir::Value value;
  T literal{};
  Place place;
};
using Index = Operand<uint32_t>;

/// An `mlir::Value` that acts as a `T`: its operators build ops at the
/// builder's insertion point, and fold constants. Integers wrap. It must not
/// outlive its builder.
template <typename T>
class Scalar {
  using Binary = detail::Binary;
  using Comparison = detail::Comparison;
  static constexpr detail::Number number = detail::numberOf<T>;

public:
  Scalar() = default;
  Scalar(ProgramBuilder &b, mlir::Value value) : b(&b), value(value) {}
  static mlir::Type type(ProgramBuilder &b) { return detail::typeOf<T>(b); }
  static Scalar constant(ProgramBuilder &b, T literal) {
    if constexpr (std::is_floating_point_v<T>)
      return {b, detail::real(b, type(b), literal)};
    else
      return {b, detail::integer(b, type(b), literal)};
  }

  operator mlir::Value() const { return value; }
  ProgramBuilder &builder() const { return *b; }
  /// Another value of this kind.
  Scalar with(mlir::Value other) const { return {*b, other}; }

  /// The same, under this name in dumps.
  Scalar named(const llvm::Twine &name) const {
    suggestName(value, name);
    return *this;
  }

  /// Converts as a C++ cast does.
  template <typename To>
  Scalar<To> to() const {
    if constexpr (std::is_same_v<To, bool>)
      return *this != T();
    else
      return {*b, detail::convert(*b, value, number, detail::typeOf<To>(*b),
                                  detail::numberOf<To>)};
  }

#define VYRE_BINARY(name, op)                                                  \
  friend Scalar name(Scalar lhs, Operand<T> rhs) {                             \
    return lhs.with(                                                           \
        detail::apply(*lhs.b, Binary::op, number, lhs, rhs.get(*lhs.b)));      \
  }                                                                            \
  friend Scalar name(T lhs, Scalar rhs) {                                      \
    return name(constant(*rhs.b, lhs), rhs);                                   \
  }
  VYRE_BINARY(operator+, Add)
  VYRE_BINARY(operator-, Sub)
  VYRE_BINARY(operator*, Mul)
  VYRE_BINARY(operator/, Div)
  VYRE_BINARY(operator%, Rem)
  VYRE_BINARY(operator&, And)
  VYRE_BINARY(operator|, Or)
  VYRE_BINARY(operator^, Xor)
  VYRE_BINARY(operator<<, Shl)
  VYRE_BINARY(operator>>, Shr)
  VYRE_BINARY(min, Min)
  VYRE_BINARY(max, Max)
#undef VYRE_BINARY

  Scalar operator~() const { return *this ^ static_cast<T>(~uint64_t(0)); }
  Bool operator!() const { return *this == T(); }

  // Hand-written pairs keep C++20 from rewriting one comparison into another.
#define VYRE_COMPARISON(name, op, first, second)                               \
  friend Bool name(Scalar lhs, Scalar rhs) {                                   \
    return {*lhs.b,                                                            \
            detail::compare(*lhs.b, Comparison::op, number, first, second)};   \
  }                                                                            \
  friend Bool name(Scalar lhs, T rhs) {                                        \
    return name(lhs, constant(*lhs.b, rhs));                                   \
  }                                                                            \
  friend Bool name(T lhs, Scalar rhs) {                                        \
    return name(constant(*rhs.b, lhs), rhs);                                   \
  }
  VYRE_COMPARISON(operator==, Equal, lhs, rhs)
  VYRE_COMPARISON(operator!=, NotEqual, lhs, rhs)
  VYRE_COMPARISON(operator<, Less, lhs, rhs)
  VYRE_COMPARISON(operator<=, LessOrEqual, lhs, rhs)
  VYRE_COMPARISON(operator>, Less, rhs, lhs)
  VYRE_COMPARISON(operator>=, LessOrEqual, rhs, lhs)
#undef VYRE_COMPARISON

  friend Scalar popCount(Scalar x) { return x.count(detail::BitCount::Ones); }
  friend Scalar leadingZeros(Scalar x) {
    return x.count(detail::BitCount::LeadingZeros);
  }
  friend Scalar trailingZeros(Scalar x) {
    return x.count(detail::BitCount::TrailingZeros);
  }

  /// For unsigned integers; unlike `(x + y - 1) / y`, it does not wrap.
  friend Scalar ceilDiv(Scalar x, Operand<T> y) {
    return x.with(detail::apply(*x.b, Binary::CeilDiv, number, x, y.get(*x.b)));
  }
  /// For floats: the distance of `x` from 0.
  friend Scalar abs(Scalar x) { return x.with(detail::magnitude(*x.b, x)); }
  /// For unsigned integers: `x - y`, or 0 if that would be negative.
  friend Scalar saturatingSub(Scalar x, Operand<T> y) { return max(x, y) - y; }

private:
  Scalar count(detail::BitCount op) const {
    return with(detail::countBits(*b, op, value));
  }

  ProgramBuilder *b = nullptr;
  mlir::Value value;
};

} // namespace vyre

#endif // VYRE_BUILDER_SCALAR_H
