//===- MathFunctions.h - The ops that may be inexact ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SUPPORT_MATHFUNCTIONS_H
#define VYRE_UNITTESTS_SUPPORT_MATHFUNCTIONS_H

#include <cmath>
#include <cstdint>

namespace vyre::test {

using Real = long double;

struct MathFunction {
  const char *op;
  Real (*exact)(Real x, Real y, int64_t n);
  /// The most error in f32 and f64, in units of the last place.
  double ulps;
};

/// In the order of the results of Execution/Programs/Math.mlir.in.
constexpr MathFunction mathFunctions[] = {
    {"math.acos", [](Real x, Real, int64_t) { return std::acos(x); }, 2},
    {"math.acosh", [](Real x, Real, int64_t) { return std::acosh(x); }, 4},
    {"math.asin", [](Real x, Real, int64_t) { return std::asin(x); }, 2},
    {"math.asinh", [](Real x, Real, int64_t) { return std::asinh(x); }, 3},
    {"math.atan", [](Real x, Real, int64_t) { return std::atan(x); }, 2},
    {"math.atanh", [](Real x, Real, int64_t) { return std::atanh(x); }, 3},
    {"math.cbrt", [](Real x, Real, int64_t) { return std::cbrt(x); }, 4},
    {"math.cos", [](Real x, Real, int64_t) { return std::cos(x); }, 2},
    {"math.cosh", [](Real x, Real, int64_t) { return std::cosh(x); }, 3},
    {"math.erf", [](Real x, Real, int64_t) { return std::erf(x); }, 2},
    {"math.erfc", [](Real x, Real, int64_t) { return std::erfc(x); }, 6},
    {"math.exp", [](Real x, Real, int64_t) { return std::exp(x); }, 2},
    {"math.exp2", [](Real x, Real, int64_t) { return std::exp2(x); }, 2},
    {"math.expm1", [](Real x, Real, int64_t) { return std::expm1(x); }, 2},
    {"math.log", [](Real x, Real, int64_t) { return std::log(x); }, 2},
    {"math.log10", [](Real x, Real, int64_t) { return std::log10(x); }, 3},
    {"math.log1p", [](Real x, Real, int64_t) { return std::log1p(x); }, 2},
    {"math.log2", [](Real x, Real, int64_t) { return std::log2(x); }, 2},
    {"math.sin", [](Real x, Real, int64_t) { return std::sin(x); }, 2},
    {"math.sinh", [](Real x, Real, int64_t) { return std::sinh(x); }, 3},
    {"math.tan", [](Real x, Real, int64_t) { return std::tan(x); }, 4},
    {"math.tanh", [](Real x, Real, int64_t) { return std::tanh(x); }, 3},
    {"math.atan2", [](Real x, Real y, int64_t) { return std::atan2(x, y); }, 3},
    {"math.powf", [](Real x, Real y, int64_t) { return std::pow(x, y); }, 4},
    {"arith.remf", [](Real x, Real y, int64_t) { return std::fmod(x, y); }, 0},
    {"math.rsqrt", [](Real x, Real, int64_t) { return 1 / std::sqrt(x); }, 2},
    {"math.fpowi", [](Real x, Real, int64_t n) { return std::pow(x, Real(n)); },
     4},
    {"math.fpowi",
     [](Real x, Real, int64_t n) { return std::pow(x, Real(int8_t(n))); }, 4},
    {"math.fpowi", [](Real x, Real, int64_t) { return x * x; }, 1},
    {"math.sincos", [](Real, Real y, int64_t) { return std::sin(y); }, 2},
    {"math.sincos", [](Real, Real y, int64_t) { return std::cos(y); }, 2},
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SUPPORT_MATHFUNCTIONS_H
