//===- LaunchTest.cpp - Launches on every device --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"

#include <numeric>
#include <thread>

using namespace vyre::test;

namespace {

using Launch = EveryDevice;
VYRE_ON_EVERY_DEVICE(Launch);

void expectAddWorks(const Device &device, const Module &module, uint32_t size,
                    const LaunchOptions &options = {}) {
  std::vector<uint32_t> values(size);
  std::iota(values.begin(), values.end(), size);
  Buffer<uint32_t> sums = unwrap(device.upload(values));
  unwrap(module.launch(
      "add",
      {{"factor", 7}, {"terms", unwrap(device.upload(values))}, {"sums", sums}},
      options));
  for (uint32_t &value : values)
    value *= 8;
  EXPECT_EQ(unwrap(sums.download()), values);
}

TEST_P(Launch, BindsByName) {
  for (uint32_t size : {0, 1, 31, 33, 257, 5000}) {
    expectAddWorks(device, module, size);
    expectAddWorks(device, module, size, {Dim3{1}, Dim3{1}});
    expectAddWorks(device, module, size, {Dim3{40}, Dim3{33}});
  }
}

TEST_P(Launch, RefusesWrongArguments) {
  Buffer<int32_t> x = unwrap(device.zeros<int32_t>(4));
  Buffer<int32_t> y = unwrap(device.zeros<int32_t>(4));
  auto part = [&](size_t offset) { return unwrap(x.slice(offset, 2)); };
  std::pair<std::vector<Argument>, const char *> cases[] = {
      {{{"sums", x}, {"terms", y}}, "program 'add': missing argument 'factor'"},
      {{{"sum", x}},
       "unknown argument 'sum'; it takes 'sums', 'terms', 'factor'"},
      {{{"sums", x}, {"sums", y}}, "argument 'sums' is given twice"},
      {{{"sums", 1}, {"terms", y}, {"factor", 1}},
       "argument 'sums': expected a buffer of i32, found a scalar"},
      {{{"sums", Buffer<float>()}, {"terms", y}, {"factor", 1}},
       "expected a buffer of i32, found one of f32"},
      {{{"sums", x}, {"terms", y}, {"factor", y}},
       "expected a scalar i32, found a buffer"},
      {{{"sums", x}, {"terms", y}, {"factor", 1.5}}, "found the float 1.5"},
      {{{"sums", x}, {"terms", x}, {"factor", 1}},
       "'terms': it overlaps argument 'sums', and 'sums' is written"},
      {{{"sums", part(1)}, {"terms", part(0)}, {"factor", 1}}, "overlaps"},
      {{{"sums", x},
        {"terms", unwrap(openDevice().zeros<int32_t>(4))},
        {"factor", 1}},
       "belongs to another device"},
      {{{"sums", part(0)}, {"terms", y}, {"factor", 1}},
       "expected 2 terms, found 4 in region 'sum' at add.mlir:2:3"}};
  for (const auto &[arguments, message] : cases)
    EXPECT_THAT(module.launch("add", arguments), failsWith(invalid, message));
  EXPECT_THAT(module.launch("probe", {{"out", x}, {"n", 0}}),
              failsWith(invalid, "'out': expected 9 elements, found 4"));
  EXPECT_THAT(
      module.launch("ad", {}),
      failsWith(invalid, "no program is named 'ad'; the artifact has 'add'"));
  expectAddWorks(device, module, 10);
}

TEST_P(Launch, LetsReadOnlyArgumentsOverlap) {
  Artifact artifact = testArtifact();
  programOf(artifact, "add").parameters[0].access = Access::Read;
  Buffer<int32_t> x = unwrap(device.upload(std::vector{5}));
  unwrap(unwrap(device.load(artifact))
             .launch("add", {{"sums", x}, {"terms", x}, {"factor", 0}}));
  EXPECT_EQ(unwrap(x.get(0)), 5);
}

TEST_P(Launch, PassesScalarsOfEveryType) {
  Buffer<uint64_t> bits = unwrap(device.zeros<uint64_t>(6));
  std::vector<Argument> arguments = {
      {"bits", bits},   {"a", -128}, {"b", 65535}, {"c", -1},
      {"d", INT64_MIN}, {"e", 0.5F}, {"f", -2}};
  unwrap(module.launch("scalars", arguments));
  EXPECT_THAT(unwrap(bits.download()),
              ElementsAre(0x80, 0xffff, 0xffffffff, 1ULL << 63, 0x3f000000,
                          0xc000000000000000));

  for (const Argument &wrong : std::vector<Argument>{{"a", -129},
                                                     {"a", 256},
                                                     {"b", 65536U},
                                                     {"c", 1LL << 32},
                                                     {"c", UINT64_MAX},
                                                     {"e", 1e39}}) {
    std::vector<Argument> changed = arguments;
    *std::ranges::find(changed, wrong.name, &Argument::name) = wrong;
    EXPECT_THAT(module.launch("scalars", changed),
                failsWith(invalid, "does not fit in"));
  }
}

TEST_P(Launch, ZeroesScratchEachTime) {
  for (uint32_t n : {5, 5, 0, 1'000'000, 1'000'000, 1'100'000, 5}) {
    Probe probe = unwrap(runProbe(device, module, n, {Dim3{1}, Dim3{1}}));
    EXPECT_EQ(probe.scratchLength, n);
    EXPECT_EQ(probe.scratchContent, 0U);
  }
  EXPECT_THAT(runProbe(device, module, 1ULL << 32),
              failsWith(invalid, "'cells' would have 4294967296 elements"));
}

TEST_P(Launch, EvaluatesExpressions) {
  auto evaluate = [&](const Expression &length) {
    Signature program = probeSignature();
    program.gpu.scratch[0].length = program.cpu->scratch[0].length = length;
    return runProbe(device, program, 13, {Dim3{2, 3}, Dim3{1, 2, 2}});
  };
  auto with = [](Op op, uint64_t value) {
    return combine(op, {argument(1), constant(value)});
  };
  std::pair<Expression, uint32_t> cases[] = {
      {argument(0), 9},
      {combine(Op::GridSize), 6},
      {combine(Op::WorkgroupSize), 4},
      {with(Op::Add, UINT64_MAX), 12},
      {with(Op::Sub, 6), 7},
      {with(Op::Mul, 6), 78},
      {with(Op::Div, 6), 2},
      {with(Op::Rem, 6), 1},
      {with(Op::Shl, 2), 52},
      {with(Op::Shl, 64), 0},
      {with(Op::Shr, 2), 3},
      {with(Op::Shr, 64), 0},
      {with(Op::And, 6), 4},
      {with(Op::Or, 6), 15},
      {with(Op::Xor, 6), 11},
      {with(Op::Min, 6), 6},
      {with(Op::Max, 6), 13},
      {with(Op::Equal, 13), 1},
      {with(Op::Less, 13), 0},
      {with(Op::Less, 14), 1},
      {combine(Op::Select, {constant(2), constant(3), constant(4)}), 3},
      {combine(Op::Select, {constant(0), constant(3), constant(4)}), 4}};
  for (const auto &[expression, value] : cases)
    EXPECT_EQ(unwrap(evaluate(expression)).scratchLength, value);
  for (Op op : {Op::Div, Op::Rem})
    EXPECT_THAT(evaluate(with(op, 0)),
                failsWith(invalid, "'cells': division by zero"));
}

TEST_P(Launch, FollowsTheProgramsSizes) {
  Signature program = probeSignature();
  program.workgroupSize = Dim3{4, 2};
  program.defaultGrid = {
      combine(Op::Div, {argument(1), combine(Op::WorkgroupSize)}), constant(0),
      constant(2)};
  Probe probe = unwrap(runProbe(device, program, 40));
  EXPECT_EQ(probe.grid, (Dim3{5, 1, 2}));
  EXPECT_EQ(probe.workgroup, (Dim3{4, 2}));
  EXPECT_EQ(unwrap(runProbe(device, program, 40, {Dim3{7}, Dim3{4, 2}})).grid,
            Dim3{7});
  EXPECT_THAT(runProbe(device, program, 40, {.workgroup = Dim3{8}}),
              failsWith(invalid, "fixed at 4x2x1, but the launch asks for 8"));
  EXPECT_THAT(runProbe(device, program, 1ULL << 35),
              failsWith(invalid, "4294967296 workgroups on one axis"));
}

TEST_P(Launch, RefusesImpossibleSizes) {
  EXPECT_THAT(runProbe(device, module, 0, {Dim3{1, 0}}),
              failsWith(invalid, "each axis must be at least 1"));
  // The product of the second wraps to 0 in 64 bits.
  for (Dim3 grid : {Dim3{1U << 24}, Dim3{1U << 31, 1U << 31, 4}})
    EXPECT_THAT(runProbe(device, module, 0, {grid, Dim3{256}}),
                failsWith(invalid, "too many invocations"));
}

TEST_P(Launch, ReportsFaultsAndGoesOn) {
  const char *messages[] = {("program 'fault': load from 'offsets' is out of "
                             "bounds: index 12, length "
                             "10 in region 'a/b' at f.mlir:5:9"),
                            "division by zero at f.mlir:6:1",
                            "full in region 'push'",
                            "fault 3, which the artifact does not list"};
  for (int site = 0; site < 4; ++site) {
    EXPECT_THAT(module.launch("fault", {{"site", site + 1}}),
                failsWith(ErrorKind::Fault, messages[site]));
    unwrap(module.launch("fault", {{"site", 0}}));
  }
}

TEST_P(Launch, LeavesALoopWithGridBarriersOnAFault) {
  LaunchOptions options{Dim3{3}, Dim3{2}};
  EXPECT_THAT(module.launch("relay",
                            {{"total", unwrap(device.zeros<uint32_t>(1))},
                             {"rounds", UINT32_MAX - 1},
                             {"fault_at", 3}},
                            options),
              failsWith(ErrorKind::Fault, "trap: stop"));
  EXPECT_EQ(unwrap(runRelay(device, module, 10, options)), 6U * 55);
}

TEST_P(Launch, ServesSeveralThreadsAtOnce) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (uint32_t t = 1; t <= 4; ++t)
    threads.emplace_back([&, t] {
      Module mine = t % 2 ? module : unwrap(device.load(testArtifact()));
      for (int i = 0; i < 10; ++i) {
        expectAddWorks(device, mine, 100 * t + i, {Dim3{2}, Dim3{32}});
        EXPECT_EQ(unwrap(runRelay(device, mine, 4, {Dim3{t}, Dim3{1}})),
                  t * 10);
        EXPECT_EQ(bool(mine.launch("fault", {{"site", t % 2}})), t % 2 == 0);
        EXPECT_EQ(unwrap(unwrap(device.zeros<uint8_t>(1 << 20)).get(i)), 0);
        device.trim();
      }
    });
}

} // namespace
