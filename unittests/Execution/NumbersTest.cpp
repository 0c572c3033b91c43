//===- NumbersTest.cpp - Halves, vectors and maths, executed --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/MathFunctions.h"
#include "Target.h"

#include <bit>
#include <cstring>
#include <random>

using namespace vyre;
using namespace vyre::test;
using rt::ScalarType;

namespace {

/// A type of floats, from its definition in IEEE 754.
struct Format {
  ScalarType type;
  int fractionBits, bias;

  int width() const { return 8 * int(sizeOf(type)); }
  uint64_t sign() const { return uint64_t(1) << (width() - 1); }
  uint64_t infinity() const { return uint64_t(2 * bias + 1) << fractionBits; }
  uint64_t quietNan() const { return infinity() | infinity() >> 1; }

  /// It reads the bits of infinity as the next power of two.
  Real readSize(uint64_t bits) const {
    int exponent = int(bits >> fractionBits);
    uint64_t digits =
        bits - (uint64_t(std::max(exponent - 1, 0)) << fractionBits);
    return std::ldexp(Real(digits),
                      std::max(exponent, 1) - bias - fractionBits);
  }
  Real read(uint64_t bits) const {
    uint64_t size = bits & ~sign();
    Real value = size < infinity()    ? readSize(size)
                 : size == infinity() ? INFINITY
                                      : NAN;
    return bits & sign() ? -value : value;
  }
  /// The nearest, by bisection.
  uint64_t round(Real value) const {
    if (std::isnan(value))
      return quietNan();
    Real size = std::abs(value);
    uint64_t low = 0, high = infinity();
    while (high - low > 1) {
      uint64_t middle = low + (high - low) / 2;
      (readSize(middle) <= size ? low : high) = middle;
    }
    Real tie = (readSize(low) + readSize(high)) / 2;
    return (size > tie || (size == tie && low % 2) ? high : low) |
           (std::signbit(value) ? sign() : 0);
  }
  /// In units of the last place. It is infinite for a wrong sign or NaN.
  Real errorOf(uint64_t bits, Real exact) const {
    if (std::isnan(exact) || std::isnan(read(bits)))
      return std::isnan(exact) && std::isnan(read(bits)) ? 0 : INFINITY;
    if (std::signbit(exact) != std::signbit(read(bits)))
      return INFINITY;
    Real size = std::min(std::abs(exact), readSize(infinity()));
    int exponent = std::clamp(std::ilogb(size), 1 - bias, bias);
    return std::ldexp(std::abs(readSize(bits & ~sign()) - size),
                      fractionBits - exponent);
  }

  rt::AnyBuffer upload(const Target &target,
                       const std::vector<uint64_t> &elements) const {
    std::vector<std::byte> bytes(elements.size() * sizeOf(type));
    for (size_t i = 0; i < elements.size(); ++i)
      std::memcpy(&bytes[i * sizeOf(type)], &elements[i], sizeOf(type));
    rt::AnyBuffer buffer =
        unwrap(target.device.allocate(type, elements.size()));
    unwrap(buffer.uploadBytes(bytes));
    return buffer;
  }
  std::vector<uint64_t> download(const rt::AnyBuffer &buffer) const {
    std::vector<std::byte> bytes(buffer.size() * sizeOf(type));
    unwrap(buffer.downloadBytes(bytes));
    std::vector<uint64_t> elements(buffer.size());
    for (size_t i = 0; i < elements.size(); ++i)
      std::memcpy(&elements[i], &bytes[i * sizeOf(type)], sizeOf(type));
    return elements;
  }
};

constexpr Format f16{ScalarType::F16, 10, 15}, bf16{ScalarType::BF16, 7, 127},
    f32{ScalarType::F32, 23, 127}, f64{ScalarType::F64, 52, 1023};

/// The second has CPU code without instructions for halves, on x86.
const std::vector<std::string> oldAndNew = {"", "-old"};

TEST(Numbers, EveryHalfWidensAndEveryTieRounds) {
  // Each tie between halves, and the doubles on both sides of it.
  std::vector<double> wide{NAN, INFINITY, -INFINITY, 1e300, -1e-300, 0.0, -0.0};
  for (const Format &format : {f16, bf16})
    for (uint64_t bits = 0; bits < format.infinity(); ++bits) {
      double tie = double(format.readSize(bits) + format.readSize(bits + 1)) /
                   (bits % 3 ? 2 : -2);
      wide.insert(wide.end(),
                  {tie, std::nextafter(tie, 0), std::nextafter(tie, 2 * tie)});
    }
  std::vector<uint64_t> all, rounded[2];
  for (double value : wide) {
    all.push_back(all.size() % 65536);
    rounded[0].push_back(f16.round(value));
    rounded[1].push_back(bf16.round(value));
  }
  auto body = [&](const Target &target) {
    rt::AnyBuffer halves[] = {f16.upload(target, all),
                              bf16.upload(target, all)};
    rt::AnyBuffer old[] = {target.zeros<float>(all.size()),
                           target.zeros<float>(all.size())};
    target.run("convert", {{"f16", halves[0]},
                           {"bf16", halves[1]},
                           {"wide", target.upload(wide)},
                           {"old_f16", old[0]},
                           {"old_bf16", old[1]}});
    for (size_t which : {0, 1}) {
      const Format &format = which ? bf16 : f16;
      std::vector<uint64_t> widened = f32.download(old[which]),
                            found = format.download(halves[which]);
      for (uint64_t bits = 0; bits < 65536; ++bits)
        ASSERT_EQ(f32.errorOf(widened[bits], format.read(bits)), 0)
            << nameOf(format.type) << " " << bits;
      EXPECT_TRUE(std::isnan(format.read(found[0])));
      for (size_t i = 1; i < wide.size(); ++i)
        ASSERT_EQ(found[i], rounded[which][i])
            << nameOf(format.type) << " " << wide[i];
    }
  };
  forEachTarget("Numbers", body, oldAndNew);
}

TEST(Numbers, NeighbouringHalvesCountTogether) {
  constexpr size_t cells = 7;
  Words keys = randomWords(1000, 1), counts(cells);
  for (uint32_t &key : keys)
    ++counts[key %= cells];
  auto body = [&](const Target &target) {
    std::vector<uint64_t> zeros(cells);
    rt::AnyBuffer small = f16.upload(target, zeros),
                  large = bf16.upload(target, zeros);
    // Both steps round, and the first is subnormal.
    target.run("count", {{"keys", target.upload(keys)},
                         {"f16", small},
                         {"bf16", large},
                         {"f16_step", 0x1.2p-24},
                         {"bf16_step", -0x1.01p100}});
    for (size_t i = 0; i < cells; ++i) {
      EXPECT_EQ(f16.read(f16.download(small)[i]), counts[i] * 0x1p-24);
      EXPECT_EQ(bf16.read(bf16.download(large)[i]), counts[i] * -0x1p100);
    }
  };
  forEachTarget("Numbers", body, {"", "-plain", "-old"});
}

TEST(Numbers, VectorsAndHalvesCrossLanesAndBarriers) {
  constexpr uint32_t rounds = 4;
  Words bounds{0};
  for (uint32_t length : {0, 1, 2, 5, 31, 33, 257, 0, 5000, 3, 70, 9})
    bounds.push_back(bounds.back() + length);
  Words values = randomWords(bounds.back(), 2);
  std::vector<float> expected(bounds.size() - 1);
  for (uint32_t round = 0; round < rounds; ++round)
    for (size_t row = 0; row < expected.size(); ++row) {
      uint32_t sum = 0, most = 0;
      for (uint32_t i = bounds[row]; i < bounds[row + 1]; ++i) {
        most = std::max(most, values[i] & 7);
        for (uint32_t bit = 0; bit < 3; ++bit)
          sum += (values[i] >> bit & 1) << (bit + round) % 3;
      }
      expected[row] += float(sum + (3 * most << round));
    }
  forEachShape("Numbers", [&](const Target &target) {
    auto out = target.zeros<float>(expected.size());
    target.run("rows", {{"bounds", target.upload(bounds)},
                        {"values", target.upload(values)},
                        {"out", out},
                        {"rounds", rounds},
                        {"scale", 3}});
    EXPECT_EQ(read(out), expected);
  });
}

/// Every pair of special values, and then random ones of all sizes.
struct MathOperands {
  explicit MathOperands(const Format &format) {
    uint64_t one = format.round(1), leastNormal = uint64_t(1)
                                                  << format.fractionBits;
    std::vector<uint64_t> edges;
    for (uint64_t bits :
         {uint64_t(0), uint64_t(1), leastNormal, one - 1, one, one + 1,
          format.round(0.5), format.round(2), format.round(3),
          format.round(M_PI), format.infinity() - 1, format.infinity(),
          format.quietNan()})
      edges.insert(edges.end(), {bits, bits | format.sign()});
    const int64_t powers[] = {0,
                              1,
                              -1,
                              2,
                              -2,
                              3,
                              -3,
                              100,
                              -101,
                              INT32_MAX,
                              INT64_MIN + 2,
                              INT64_MAX,
                              (int64_t(1) << 59) + 61};
    for (uint64_t x : edges)
      for (uint64_t y : edges)
        add(x, y, powers[xs.size() % std::size(powers)]);

    std::mt19937_64 random(format.fractionBits);
    auto pick = [&] {
      // C leaves open what `pow` makes of a signalling NaN.
      if (random() % 2)
        return format.round(format.read(random() >> (64 - format.width())));
      return format.round(
          std::ldexp(Real(int64_t(random())), int(random() % 14) - 66));
    };
    while (xs.size() < 4096) {
      uint64_t x = pick(), y = pick();
      add(x, y, int64_t(random() % 61) - 30);
    }
  }
  void add(uint64_t x, uint64_t y, int64_t n) {
    xs.push_back(x);
    ys.push_back(y);
    ns.push_back(n);
  }

  std::vector<uint64_t> xs, ys;
  std::vector<int64_t> ns;
};

TEST(Numbers, MathIsAccurateOverItsWholeDomain) {
  constexpr size_t count = std::size(mathFunctions);
  for (const Format &format : {f16, bf16, f32, f64}) {
    MathOperands operands(format);
    auto &[xs, ys, ns] = operands;
    auto body = [&](const Target &target) {
      rt::AnyBuffer out =
          unwrap(target.device.allocate(format.type, count * xs.size()));
      target.run("functions", {{"xs", format.upload(target, xs)},
                               {"ys", format.upload(target, ys)},
                               {"ns", target.upload(ns)},
                               {"out", out}});
      std::vector<uint64_t> found = format.download(out);
      for (size_t which = 0; which < count; ++which) {
        const MathFunction &function = mathFunctions[which];
        // A half is rounded from an f32.
        double limit = format.width() == 16 ? std::min(function.ulps, 0.501)
                                            : function.ulps;
        for (size_t i = 0; i < xs.size(); ++i) {
          Real x = format.read(xs[i]), y = format.read(ys[i]),
               exact = function.exact(x, y, ns[i]);
          uint64_t bits = found[i * count + which];
          if (Real error = format.errorOf(bits, exact); error > limit) {
            ADD_FAILURE() << function.op << " of " << x << ", " << y << " and "
                          << ns[i] << " is " << exact << ", not "
                          << format.read(bits) << ": " << error << " units off";
            break;
          }
        }
      }
    };
    forEachTarget("Math-" + std::string(nameOf(format.type)), body, {""});
  }
}

} // namespace
