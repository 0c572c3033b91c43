//===- Reference.h - What each scalar op means ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The rules of docs/reference/language.md in plain C++, with nothing from
// MLIR's folders or from the compiler.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_UNITTESTS_SEMANTICS_REFERENCE_H
#define VYRE_UNITTESTS_SEMANTICS_REFERENCE_H

#include "Semantics/Sort.h"

#include <optional>
#include <span>
#include <string_view>

namespace vyre::test {

struct Answer {
  enum Status {
    Known,
    /// It depends on the bits of a NaN.
    Unspecified,
    /// A loop of more than `Operands::maxRounds` rounds.
    TooSlow,
    DivisionByZero,
    BadStep,
  };
  Answer(uint64_t bits) : bits(bits) {}
  Answer(Status status) : status(status) {}

  /// Words of the fault's message, or empty.
  std::string_view fault() const;

  uint64_t bits = 0;
  Status status = Known;
};

struct Operands {
  uint64_t x = 0, y = 0, z = 0;
  /// Of the last operand, and of the result.
  Sort from, to;
  /// A comparison's predicate, as upstream numbers it; which of two results;
  /// or a `LoopVariant`.
  unsigned variant = 0;
  uint64_t maxRounds = 0;
};

/// Which sorts an op takes and gives.
enum class Form {
  Constant,
  Nullary,
  Unary,
  Binary,
  Ternary,
  Compare,
  /// From one operand to an i1.
  Test,
  /// Two results of the operands' sort.
  Halves,
  /// A sum and its carry.
  Carry,
  Select,
  Widen,
  Narrow,
  /// To floats from integers, or the other way.
  Convert,
  IndexCast,
  Bitcast,
  /// From bounds and a step, to what a `LoopVariant` says.
  Loop,
  /// From an index, to its place among `switchCases`.
  Switch,
};

/// The sorts that an op works on.
enum class Domain { Any, Boolean, Integers, IntegersOrIndex, Index, Floats };

/// The promises that an op can carry. None changes its meaning.
enum class Promise { None, Overflow, Exact };

struct Reference {
  std::string_view name;
  Form form;
  Domain domain;
  /// The result may have bits past its width.
  Answer (*compute)(const Operands &);
  Promise promise = Promise::None;

  bool divides() const;
  Answer operator()(const Operands &operands) const;
};

std::span<const Reference> getReferences();
/// Null if there is none.
const Reference *findReference(std::string_view name);

/// What a loop gives, and whether it is unsigned.
struct LoopVariant {
  enum Result { Rounds, LastCounter, Checksum };
  static constexpr unsigned count = 6;
  explicit LoopVariant(unsigned variant)
      : isUnsigned(variant % 2), result(static_cast<Result>(variant / 2)) {}
  bool isUnsigned;
  Result result;
};

/// How often the body of an `scf.for` runs.
Answer countRounds(Sort sort, bool isUnsigned, uint64_t lower, uint64_t upper,
                   uint64_t step);

/// Some are equal in their low 32 bits.
constexpr int64_t switchCases[] = {0,          1,           5,        -1,
                                   0xffffffff, 0x100000001, INT64_MIN};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SEMANTICS_REFERENCE_H
