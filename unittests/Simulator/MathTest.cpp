//===- MathTest.cpp - libdevice, and floats of 16 bits --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Kernels/Math.h"
#include "Simulator/Compiled.h"

#include <cmath>

using namespace vyre::test;

namespace {

/// A format of 16 bits as the list of its values, in which rounding is a
/// search.
class HalfTable {
public:
  HalfTable(int fractionBits, int leastExponent) {
    double step = std::ldexp(1, leastExponent - fractionBits), size = 0;
    unsigned binade = 1 << fractionBits;
    for (unsigned bits = 0; bits <= 0x8000 - binade; ++bits, size += step) {
      sizes.push_back(size);
      step *= bits > binade && bits % binade == 0 ? 2 : 1;
    }
  }

  double valueOf(uint16_t bits) const {
    size_t index = bits & 0x7fff;
    double size = index < infinity()    ? sizes[index]
                  : index == infinity() ? INFINITY
                                        : NAN;
    return bits >> 15 ? -size : size;
  }

  /// `mode` is the letter after `.r`.
  uint16_t round(double value, char mode = 'n') const {
    if (std::isnan(value))
      return 0x7fff;
    bool isNegative = std::signbit(value);
    double size = std::abs(value);
    size_t bits = std::upper_bound(sizes.begin(), sizes.end() - 1, size) -
                  sizes.begin() - 1;
    double middle = (sizes[bits] + sizes[bits + 1]) / 2;
    if (mode == 'n')
      bits += size > middle || (size == middle && bits % 2);
    else if (mode == (isNegative ? 'm' : 'p') || std::isinf(size))
      bits += size > sizes[bits];
    return bits | isNegative << 15;
  }

private:
  size_t infinity() const { return sizes.size() - 1; }
  /// The last is the power of two that infinity stands in for.
  std::vector<double> sizes;
};

const HalfTable f16Table(10, -14), bf16Table(7, -126);

TEST(SimHalves, EveryValueWidensAndEveryBoundaryRounds) {
  for (auto [type, table] :
       {std::pair("f16", &f16Table), std::pair("bf16", &bf16Table)}) {
    std::vector<double> inputs;
    for (unsigned bits = 0; bits < 0x10000; ++bits) {
      double value = table->valueOf(bits), next = table->valueOf(bits + 1);
      // Past the greatest value, the step is the one before it.
      double middle = std::isinf(next)
                          ? value + (value - table->valueOf(bits - 1)) / 2
                          : (value + next) / 2;
      inputs.insert(inputs.end(), {value, middle, std::nextafter(middle, 0),
                                   std::nextafter(middle, 2 * middle)});
    }
    for (char mode : {'n', 'z', 'm', 'p'}) {
      Gpu gpu;
      gpu.load(kernel(std::string("mad.wide.u32 %d1, %r0, 8, %b;") +
                      "ld.global.f64 %d2, [%d1]; cvt.r" + mode + "." + type +
                      ".f64 %h1, %d2; st.global.b16 [%mine], %h1; cvt.f64." +
                      type + " %d2, %h1; st.global.f64 [%d1], %d2;"));
      cuda::Address narrow = gpu.allocate(4 * inputs.size());
      cuda::Address wide = gpu.upload(inputs);
      gpu.run("k", {{1024}, {256}}, {narrow, wide});
      Words halves = gpu.download(narrow, inputs.size());
      std::vector<double> widened = gpu.download<double>(wide, inputs.size());
      for (size_t i = 0; i < inputs.size(); ++i) {
        uint16_t expected = table->round(inputs[i], mode);
        double value = table->valueOf(expected);
        ASSERT_EQ(halves[i] & 0xffff, expected) << type << mode << inputs[i];
        ASSERT_TRUE(std::isnan(value) ? std::isnan(widened[i])
                                      : widened[i] == value)
            << type << ' ' << value;
      }
    }
  }
}

struct SimMath : Compiled {
  SimMath() : Compiled("Math") {}

  /// Pairs of edge cases, of numbers near 1, and of any size.
  template <typename T>
  std::vector<T> makeInputs(size_t count) {
    using Limits = std::numeric_limits<T>;
    const T edges[] = {0,   1,        0.5,           2.5,
                       1e6, 1e22,     Limits::min(), Limits::denorm_min(),
                       NAN, INFINITY, Limits::max()};
    std::vector<T> inputs;
    for (T a : edges)
      for (T b : edges)
        inputs.insert(inputs.end(), {a, b, -a, b, a, -b});
    while (inputs.size() < 2 * count) {
      int spread = inputs.size() % 6 < 4 ? 5 : Limits::max_exponent;
      T fraction = std::ldexp(T(int64_t(random())), -63);
      inputs.push_back(
          std::ldexp(fraction, int(random() % (2 * spread)) - spread));
    }
    return inputs;
  }

  template <typename T>
  void checkFunctions(const char *kernel) {
    struct Function {
      const char *name;
      long double (*compute)(long double, long double);
      int error;
    };
#define VYRE_FUNCTION(name, arguments, error)                                  \
  {#name, [](long double a, long double b) { return std::name arguments; },    \
   error},
    std::vector<Function> functions{VYRE_MATH_FUNCTIONS(VYRE_FUNCTION)};
#undef VYRE_FUNCTION
    constexpr size_t count = 1024;
    std::vector<T> inputs = makeInputs<T>(count);
    cuda::Address out = gpu.allocate(functions.size() * count * sizeof(T));
    gpu.run(kernel, {{count / 64}, {64}}, {gpu.upload(inputs), out, count});
    for (const Function &function : functions) {
      std::vector<T> results = gpu.download<T>(out, count);
      out += count * sizeof(T);
      for (size_t i = 0; i < count; ++i) {
        T a = inputs[2 * i], b = inputs[2 * i + 1];
        // These must be exact, which a wider result rounded again is not.
        std::string_view name = function.name;
        T low = name == "fma"    ? std::fma(a, b, a)
                : name == "sqrt" ? std::sqrt(a)
                                 : T(function.compute(a, b));
        T high = low;
        for (int step = 0; step < function.error; ++step) {
          low = std::nextafter(low, -T(INFINITY));
          high = std::nextafter(high, T(INFINITY));
        }
        if (std::isnan(low) ? std::isnan(results[i])
                            : low <= results[i] && results[i] <= high)
          continue;
        ADD_FAILURE() << std::hexfloat << function.name << " of " << a << ", "
                      << b << " is " << results[i] << ", not from " << low
                      << " to " << high;
        break;
      }
    }
  }

  void checkHalves(const char *kernel, const HalfTable &table) {
    constexpr size_t count = 4096;
    Words inputs = randomWords(count);
    // Numbers of like size, whose sums round and cancel.
    for (size_t i = 0; i < count; i += 2)
      inputs[i] = (inputs[i] & ~0x7c00U) | (inputs[i] >> 16 & 0x7c00);
    cuda::Address out = gpu.allocate(count * 20);
    gpu.run(kernel, {{count / 64}, {64}}, {gpu.upload(inputs), out});
    std::vector<uint16_t> results = gpu.download<uint16_t>(out, count * 10);
    for (size_t i = 0; i < count; ++i) {
      double a = table.valueOf(inputs[i]), b = table.valueOf(inputs[i] >> 16);
      const double exact[] = {a - b,    b - a,  a * b,         b * a,
                              a + b,    -a,     a < b ? a : b, float(a) / 3,
                              i * 37.0, b * 1.1};
      for (size_t k = 0; k < 10; ++k)
        ASSERT_EQ(table.round(table.valueOf(results[10 * i + k])),
                  table.round(exact[k]))
            << "result " << k << " of " << a << " and " << b;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, SimMath,
                         testing::Combine(testing::Values("nvcc_75", "nvcc_120",
                                                          "clang_75",
                                                          "clang_120"),
                                          testing::Values(true)),
                         nameOf);

TEST_P(SimMath, F32FunctionsMatchTheHost) { checkFunctions<float>("applyF32"); }
TEST_P(SimMath, F64FunctionsMatchTheHost) {
  checkFunctions<double>("applyF64");
}
TEST_P(SimMath, F16MatchesATable) { checkHalves("combineF16", f16Table); }
TEST_P(SimMath, BF16MatchesATable) { checkHalves("combineBF16", bf16Table); }

} // namespace
