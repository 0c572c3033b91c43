//===- BuilderTest.cpp - ProgramBuilder and its typed values --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder/Fixture.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

#include <bit>

using namespace vyre;
using namespace vyre::test;
using testing::HasSubstr;

namespace {

using Builder = CompilerTest;

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

template <typename To, typename T>
Scalar<To> convert(Scalar<T> value) {
  return value.template to<To>();
}
template <typename To, typename T>
To convert(T value) {
  return static_cast<To>(value);
}

/// Expressions that are the same text for `T` and for `Scalar<T>`.
template <typename T, typename V>
std::vector<V> evaluate(V x, V y) {
  std::vector<V> results;
  auto add = [&](auto... each) { (results.push_back(convert<T>(each)), ...); };
  add(x + y, x - y, x * y, x / y, T(100) - x);
  if constexpr (std::is_same_v<V, T>)
    add(std::min(x, y), std::max(x, y));
  else
    add(min(x, y), max(x, y));
  add(x == y, x != y, x<y, x <= y, x> y, x >= y, T(3) < x, !x);
  add(convert<double>(x) / 4.0, convert<float>(y) * 0.5f);
  if constexpr (std::is_integral_v<T>) {
    add(x % y, x & y, x | y, x ^ y, ~x, (x & T(15)) << T(2), x >> (y & T(7)));
    add(convert<int8_t>(x), convert<uint8_t>(x), convert<int64_t>(x) >> 40,
        convert<uint64_t>(x) >> 40);
  }
  return results;
}

/// Signed ones are small enough that C++ does not overflow.
template <typename T>
std::vector<T> samples() {
  if constexpr (std::is_floating_point_v<T>)
    return {0, 1, -2.5, 3, 1000.125, -0.375};
  else if constexpr (std::is_signed_v<T>)
    return {0, 1, -1, 3, -7, 100, -127};
  else
    return {0, 1, 3, 77, T(~T(0) / 2 + 1), T(~T(0) - 5000)};
}

template <typename T>
class Arithmetic : public CompilerTest {};
using NumberTypes = testing::Types<uint8_t, int16_t, uint32_t, int32_t,
                                   uint64_t, float, double>;
TYPED_TEST_SUITE(Arithmetic, NumberTypes);

/// Operands that are constants are folded by the builder; loaded ones are not.
TYPED_TEST(Arithmetic, MatchesCppWhetherFoldedOrNot) {
  using T = TypeParam;
  ProgramBuilder b(*this->module, "evaluate");
  auto xs = b.buffer<T>("xs", Access::Read);
  auto ys = b.buffer<T>("ys", Access::Read);
  auto computed = b.buffer<T>("computed", Access::Write);
  auto folded = b.buffer<T>("folded", Access::Write).unchecked();
  b.forall(xs.size(), [&](U32 i) {
    auto results = evaluate<T>(xs[i], ys[i]);
    for (auto [k, result] : llvm::enumerate(results))
      computed.store(i * results.size() + k, result);
  });
  std::vector<T> lhs, rhs, expected;
  for (T x : samples<T>()) {
    for (T y : samples<T>()) {
      if (y == 0)
        continue;
      lhs.push_back(x);
      rhs.push_back(y);
      uint32_t position = expected.size();
      llvm::append_range(expected, evaluate<T>(x, y));
      for (Scalar<T> result :
           evaluate<T>(Scalar<T>::constant(b, x), Scalar<T>::constant(b, y)))
        folded.store(position++, result);
    }
  }

  rt::Device cpu = this->open(rt::DeviceKind::Cpu);
  auto atRunTime = unwrap(cpu.zeros<T>(expected.size()));
  auto atBuildTime = unwrap(cpu.zeros<T>(expected.size()));
  unwrap(unwrap(cpu.load(this->compileProgram(b)))
             .launch("evaluate", {{"xs", unwrap(cpu.upload(lhs))},
                                  {"ys", unwrap(cpu.upload(rhs))},
                                  {"computed", atRunTime},
                                  {"folded", atBuildTime}}));
  EXPECT_EQ(unwrap(atRunTime.download()), expected);
  EXPECT_EQ(unwrap(atBuildTime.download()), expected);
}

TEST_F(Builder, UnsignedHelpersDoNotWrap) {
  ProgramBuilder b(*module, "helpers");
  Words in = b.buffer("in", Access::Read), out = b.buffer("out", Access::Write);
  b.forall(in.size(), [&](U32 i) {
    U32 x = in[i];
    U32 results[] = {ceilDiv(x, 32), saturatingSub(x, 40), popCount(x),
                     leadingZeros(x), trailingZeros(x)};
    for (auto [k, result] : llvm::enumerate(results))
      out.store(i * 5 + k, result);
  });
  std::vector<uint32_t> inputs{0, 1, 32, 33, 48, 1u << 31, ~0u}, expected;
  for (uint32_t x : inputs)
    expected.insert(expected.end(),
                    {uint32_t((uint64_t(x) + 31) / 32), x > 40 ? x - 40 : 0,
                     uint32_t(std::popcount(x)), uint32_t(std::countl_zero(x)),
                     uint32_t(std::countr_zero(x))});

  rt::Device cpu = open(rt::DeviceKind::Cpu);
  auto results = unwrap(cpu.zeros<uint32_t>(expected.size()));
  unwrap(unwrap(cpu.load(compileProgram(b)))
             .launch("helpers",
                     {{"in", unwrap(cpu.upload(inputs))}, {"out", results}}));
  EXPECT_EQ(unwrap(results.download()), expected);
}

//===----------------------------------------------------------------------===//
// Specialisation and requirements
//===----------------------------------------------------------------------===//

TEST_F(Builder, FoldsConstants) {
  ProgramBuilder b(*module, "fold");
  U32 x = b.argument<uint32_t>("x");
  llvm::APInt words;
  ASSERT_TRUE(mlir::matchPattern(mlir::Value(Bitset::wordsFor(b.u32(30) * 3)),
                                 mlir::m_ConstantInt(&words)));
  EXPECT_EQ(words.getZExtValue(), 3u);
  EXPECT_TRUE(mlir::Value(x * 1 + 0) == mlir::Value(x));
  EXPECT_TRUE(mlir::Value(b.select(b.u32(2) < 1, b.u32(9), x)) ==
              mlir::Value(x));
  // Nothing is left of the constants that folding made on the way.
  ASSERT_TRUE(mlir::succeeded(b.finish()));
  EXPECT_TRUE(b.getProgram().getBody()->without_terminator().empty());
}

TEST_F(Builder, BuildsOnlyTheBranchThatAConstantTakes) {
  ProgramBuilder b(*module, "branch");
  std::string built;
  auto branchOn = [&](U32 limit) {
    b.when(limit != 0, [&] { built += 't'; }, [&] { built += 'e'; });
  };
  branchOn(b.u32(4));
  branchOn(b.u32(0));
  EXPECT_EQ(built, "te");
  EXPECT_EQ(count<mlir::scf::IfOp>(), 0u);
  branchOn(b.argument<uint32_t>("limit"));
  EXPECT_EQ(built, "tete");
  EXPECT_EQ(count<mlir::scf::IfOp>(), 1u);
}

TEST_F(Builder, ReportsAConstantRequirementWithItsNumbers) {
  ProgramBuilder b(*module, "sizes");
  U32 nodes = b.u32(100), words = Bitset::wordsFor(nodes);
  b.require(words <= 4, "this one holds");
  EXPECT_EQ(count<RequireOp>(), 0u);
  unsigned line = __LINE__ + 1;
  b.require(words <= 3, "{} nodes need {} words", {nodes, words});
  EXPECT_TRUE(mlir::failed(b.finish()));
  EXPECT_THAT(diagnostics,
              HasSubstr("BuilderTest.cpp\":" + std::to_string(line) +
                        ":1): 100 nodes need 4 words"));
}

TEST_F(Builder, LeavesOtherRequirementsToTheLaunch) {
  ProgramBuilder b(*module, "sizes");
  U32 nodes = b.argument<uint32_t>("nodes"), words = Bitset::wordsFor(nodes);
  b.require(words <= 3, "{} nodes need {} words", {nodes, words});
  rt::Module loaded = unwrap(open(rt::DeviceKind::Cpu).load(compileProgram(b)));
  unwrap(loaded.launch("sizes", {{"nodes", 96}}));
  EXPECT_THAT(messageOf(loaded.launch("sizes", {{"nodes", 100}})),
              HasSubstr("100 nodes need 4 words"));
}

//===----------------------------------------------------------------------===//
// Locations
//===----------------------------------------------------------------------===//

class Locations : public CompilerTest {
protected:
  /// Gives the message of a store out of bounds, which stands on `line`.
  std::string fault(ProgramBuilder &b) {
    Words out = b.buffer("out", Access::Write);
    b.region("outer", [&] {
      line = __LINE__ + 1;
      b.region("inner", [&] { out.store(5, 1); });
    });
    rt::Device cpu = open(rt::DeviceKind::Cpu);
    return messageOf(
        unwrap(cpu.load(compileProgram(b)))
            .launch("faulty", {{"out", unwrap(cpu.zeros<uint32_t>(2))}}));
  }
  unsigned line = 0;
};

TEST_F(Locations, AreTheCppLinesByDefault) {
  ProgramBuilder b(*module, "faulty");
  std::string message = fault(b);
  EXPECT_THAT(message, HasSubstr("index 5, length 2 in region 'outer/inner'"));
  EXPECT_THAT(message,
              HasSubstr("BuilderTest.cpp:" + std::to_string(line) + ":1"));
}

TEST_F(Locations, CanBeBound) {
  mlir::Location bound = mlir::FileLineColLoc::get(&context, "query.dl", 7, 3);
  ProgramBuilder b(*module, "faulty", Level::Work, bound);
  EXPECT_THAT(fault(b), HasSubstr("in region 'outer/inner' at query.dl:7:3"));
  b.getProgram().walk(
      [&](mlir::Operation *op) { EXPECT_TRUE(op->getLoc() == bound); });
}

} // namespace
