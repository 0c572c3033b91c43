//===- InstructionTest.cpp - Instructions, one at a time ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The expected values follow from the definitions in the PTX ISA.
//
//===----------------------------------------------------------------------===//

#include "Simulator/Gpu.h"

using namespace vyre::test;

namespace {

struct Case {
  /// Leaves its result in one of %r1, %d1, %h1 and %p1, which start as 0.
  const char *code;
  uint64_t expected;
};

/// Runs each case on a whole warp, on some lanes and on one, since those take
/// different paths. The other lanes must keep their zeros.
void check(std::initializer_list<Case> cases) {
  Gpu gpu;
  cuda::Address results = gpu.allocate(32 * 8);
  for (const Case &test : cases) {
    SCOPED_TRACE(test.code);
    gpu.load(kernel(std::string(R"(
      mov.b32 %r1, 0; mov.b64 %d1, 0; mov.b16 %h1, 0; mov.pred %p1, 0;
      shr.u64 %d7, %b, %t; and.b64 %d7, %d7, 1; setp.eq.u64 %p7, %d7, 0;
      @%p7 bra DONE; {)") +
                    test.code + R"(; }
    DONE:
      cvt.u64.u32 %d7, %r1; or.b64 %d1, %d1, %d7;
      cvt.u64.u16 %d7, %h1; or.b64 %d1, %d1, %d7;
      @%p1 or.b64 %d1, %d1, 1;
      mad.wide.u32 %d7, %t, 8, %a; st.global.u64 [%d7], %d1;)"));
    for (uint32_t lanes : {0xffffffffU, 0x80f0000dU, 0x100U}) {
      gpu.run("k", {{1}, {32}}, {results, lanes});
      std::vector<uint64_t> expected(32);
      for (unsigned lane = 0; lane < 32; ++lane)
        expected[lane] = lanes >> lane & 1 ? test.expected : 0;
      EXPECT_EQ(gpu.download<uint64_t>(results, 32), expected);
    }
  }
}

constexpr uint64_t ones = ~uint64_t(0);

TEST(SimInstruction, IntegerArithmetic) {
  check({{"add.u32 %r1, 0xffffffff, 3", 2},
         {"add.s16 %h1, 0xffff, 3", 2},
         {"add.sat.s32 %r1, 0x7ffffffe, 5", 0x7fffffff},
         {"sub.sat.s32 %r1, -2147483647, 5", 0x80000000},
         {"sub.s64 %d1, 1, 2", ones},
         {"add.s16x2 %r1, 0x0001ffff, 0x00020002", 0x00030001},
         {"min.s16x2 %r1, 0x0001ffff, 0x00020002", 0x0001ffff},
         {"mul.hi.u32 %r1, -1, -1", 0xfffffffe},
         {"mul.hi.s32 %r1, -2, 3", 0xffffffff},
         {"mul.hi.u64 %d1, -1, 16", 15},
         {"mul.hi.s64 %d1, -1, 16", ones},
         {"mul.hi.u16 %h1, 0x8000, 6", 3},
         {"mul.wide.s32 %d1, -2, 3", ones - 5},
         {"mul.wide.u32 %d1, -1, 2", 0x1fffffffe},
         {"mul.wide.s16 %r1, -2, 3", 0xfffffffa},
         {"mad.lo.s32 %r1, 3, 4, 5", 17},
         {"mad.hi.u32 %r1, 0x80000000, 4, 5", 7},
         {"mad.wide.s32 %d1, -1, 4, 0x100000000", 0xfffffffc},
         {"mul24.lo.s32 %r1, 0xffffff, 2", 0xfffffffe},
         {"mul24.hi.u32 %r1, 0x800000, 4", 0x200},
         {"div.s32 %r1, -7, 2", 0xfffffffd},
         {"rem.s32 %r1, -7, 2", 0xffffffff},
         {"div.s64 %d1, 0x8000000000000000, -1", 0x8000000000000000},
         {"rem.u64 %d1, -1, 10", 5},
         {"abs.s16 %h1, -5", 5},
         {"neg.s64 %d1, 1", ones},
         {"min.s32 %r1, -1, 1", 0xffffffff},
         {"min.u32 %r1, -1, 1", 1},
         {"max.s64 %d1, -1, 1", 1},
         {"max.u16 %h1, -1, 1", 0xffff},
         {"min.relu.s32 %r1, -4, 9", 0},
         {"sad.s32 %r1, -2, 3, 10", 15},
         {"dp4a.s32.u32 %r1, 0x0000ff02, 0x000080ff, 1", 383},
         {"vabsdiff4.u32.u32.u32 %r1, 0x01ff0005, 0x03000007, 0", 0x02ff0002},
         {"vabsdiff4.u32.s32.s32.add %r1, 0x01ff0080, 0x0300007f, 10", 268},
         {"dp2a.hi.s32.u32 %r1, 0xffff0002, 0x05ff0000, 1", 506},
         {"add.cc.u32 %r2, -1, 1; addc.u32 %r1, 4, 0", 5},
         {"sub.cc.u64 %d2, 0, 1; subc.cc.u64 %d2, 0, 0; subc.u64 %d1, 4, 0", 3},
         {"mad.lo.cc.u32 %r2, -1, 1, 1; madc.hi.u32 %r1, -1, 2, 0", 2}});
}

TEST(SimInstruction, Bits) {
  check({{"not.b16 %h1, 0x00ff", 0xff00},
         {"not.pred %p1, %p1", 1},
         {"xor.b64 %d1, -1, 1", ones - 1},
         {"cnot.b32 %r1, 0", 1},
         {"shl.b32 %r1, 1, 32", 0},
         {"shl.b16 %h1, 0x8001, 1", 2},
         {"mov.b32 %r2, 40; shl.b64 %d1, 1, %r2", uint64_t(1) << 40},
         {"shr.s32 %r1, -8, 99", 0xffffffff},
         {"shr.s16 %h1, -8, 1", 0xfffc},
         {"shr.u64 %d1, -1, 64", 0},
         {"shr.s64 %d1, -8, 2", ones - 1},
         {"shf.l.wrap.b32 %r1, 0x80000000, 1, 33", 3},
         {"shf.l.clamp.b32 %r1, 7, 1, 33", 7},
         {"shf.r.clamp.b32 %r1, 7, 1, 33", 1},
         {"shf.r.wrap.b32 %r1, 2, 1, 1", 0x80000001},
         {"popc.b64 %r1, -1", 64},
         {"clz.b32 %r1, 0", 32},
         {"clz.b64 %r1, 1", 63},
         {"brev.b32 %r1, 0x12345678", 0x1e6a2c48},
         {"brev.b64 %d1, 6", 0x6000000000000000},
         {"bfind.u32 %r1, 0", 0xffffffff},
         {"bfind.s32 %r1, -5", 2},
         {"bfind.shiftamt.u64 %r1, 4", 61},
         {"fns.b32 %r1, 0xaaaaaaaa, 3, 1", 3},
         {"fns.b32 %r1, 0xaaaaaaaa, 2, -1", 1},
         {"fns.b32 %r1, 0xaaaaaaaa, 0, 3", 5},
         {"fns.b32 %r1, 1, 0, 2", 0xffffffff},
         {"bfe.u32 %r1, 0x12345678, 8, 12", 0x456},
         {"bfe.s32 %r1, 0x80, 4, 4", 0xfffffff8},
         {"bfe.s32 %r1, 0x80000000, 28, 8", 0xfffffff8},
         {"bfe.s64 %d1, -1, 3, 0", 0},
         {"bfi.b32 %r1, 0xab, 0x11111111, 28, 8", 0xb1111111},
         {"bfi.b64 %d1, 5, 7, 32, 32", 0x500000007},
         {"lop3.b32 %r1, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
         {"prmt.b32 %r1, 0x33221100, 0x77665544, 0x7250", 0x77225500},
         {"prmt.b32 %r1, 0x80, 0, 0x1980", 0xff80},
         {"prmt.b32.f4e %r1, 0x33221100, 0x77665544, 1", 0x44332211},
         {"prmt.b32.rc16 %r1, 0x33221100, 0, 1", 0x33223322},
         {"bmsk.clamp.b32 %r1, 4, 8", 0xff0},
         {"szext.wrap.s32 %r1, 0x1f, 5", 0xffffffff}});
}

TEST(SimInstruction, CompareAndSelect) {
  check({{"setp.lt.s32 %p1, -1, 0", 1},
         {"setp.lt.u32 %p1, -1, 0", 0},
         {"setp.hs.u64 %p1, -1, 0", 1},
         {"setp.le.s64 %p1, -1, 0", 1},
         {"setp.gt.s16 %p1, 0, -1", 1},
         {"setp.ne.b16 %p1, 1, 2", 1},
         {"setp.eq.s32 %p2|%p1, 1, 2", 1},
         {"setp.eq.and.s32 %p1, 1, 1, !%p1", 1},
         {"setp.ne.f32 %p1, 0f7fc00000, 1.0", 0},
         {"setp.neu.f32 %p1, 0f7fc00000, 1.0", 1},
         {"setp.nan.f64 %p1, 0d7ff8000000000000, 1.0", 1},
         {"setp.eq.ftz.f32 %p1, 0f00000001, 0.0", 1},
         {"set.lt.u32.s32 %r1, 1, 2", 0xffffffff},
         {"set.lt.f32.s32 %r1, 1, 2", 0x3f800000},
         {"selp.b64 %d1, 1, 2, %p1", 2},
         {"selp.b16 %h1, -1, 2, !%p1", 0xffff},
         {"slct.u32.s32 %r1, 1, 2, -1", 2}});
}

TEST(SimInstruction, Floats) {
  check({{"add.f32 %r1, 1.0, 0f33800000", 0x3f800000},
         {"add.rp.f32 %r1, 1.0, 0f33800000", 0x3f800001},
         {"sub.rz.f64 %d1, 1.0, 1e-30", 0x3fefffffffffffff},
         {"add.sat.f32 %r1, 1.0, 2.0", 0x3f800000},
         {"mul.f32 %r1, 0f00800000, 0.5", 0x00400000},
         {"mul.ftz.f32 %r1, 0f80800000, 0.5", 0x80000000},
         {"fma.rn.f32 %r1, 0f3f800001, 0f3f800001, 0fbf800002", 0x28800000},
         {"div.rn.f32 %r1, 1.0, 3.0", 0x3eaaaaab},
         {"div.rm.f32 %r1, 1.0, 3.0", 0x3eaaaaaa},
         {"div.rn.f32 %r1, 0.0, 0.0", 0x7fffffff},
         {"rcp.rn.f64 %d1, 4.0", 0x3fd0000000000000},
         {"sqrt.rp.f32 %r1, 2.0", 0x3fb504f4},
         {"ex2.approx.ftz.f32 %r1, 3.0", 0x41000000},
         {"min.f32 %r1, 0f7fc00000, 1.0", 0x3f800000},
         {"min.NaN.f32 %r1, 0f7fc00000, 1.0", 0x7fffffff},
         {"min.f32 %r1, 0.0, -0.0", 0x80000000},
         {"max.f32 %r1, -0.0, 0.0", 0},
         {"max.f32 %r1, 0.5, 0.25, 1.0", 0x3f800000},
         {"copysign.f32 %r1, -2.0, 1.0", 0xbf800000},
         {"testp.subnormal.f32 %p1, 0f00000001", 1},
         {"testp.finite.f64 %p1, 0d7ff0000000000000", 0},
         {"add.rn.f32x2 %d1, 0x3f80000040000000, 0x3f80000040000000",
          0x4000000040800000}});
}

// 1 is 0x3c00 as an f16, and 0x3f80 as a bf16.
TEST(SimInstruction, Halves) {
  check({{"add.sat.f16 %h1, 0x3c00, 0x3c00", 0x3c00},
         {"mul.f16 %h1, 0x0400, 0x3800", 0x0200},
         {"mul.ftz.f16 %h1, 0x8400, 0x3800", 0x8000},
         {"sub.f16 %h1, 0x7c00, 0x7c00", 0x7fff},
         {"fma.rn.relu.f16x2 %r1, 0x3c00bc00, 0x40004000, 0", 0x40000000},
         // The product is a tie, which a tiny term must decide.
         {"fma.rn.bf16 %h1, 0x3f88, 0x3f88, 0", 0x3f90},
         {"fma.rn.bf16 %h1, 0x3f88, 0x3f88, 0x0080", 0x3f91},
         {"min.f16x2 %r1, 0x7fff0000, 0x3c008000", 0x3c008000},
         {"max.NaN.bf16 %h1, 0x7fc0, 0x3f80", 0x7fff},
         {"max.xorsign.abs.f16 %h1, 0xc000, 0xbc00", 0x4000},
         {"abs.bf16x2 %r1, 0xbf803f80", 0x3f803f80},
         {"ex2.approx.f16x2 %r1, 0x4200bc00", 0x48003800},
         {"tanh.approx.bf16 %h1, 0xff80", 0xbf80},
         {"add.rn.f32.f16 %r1, 0x3c00, 2.0", 0x40400000},
         {"fma.rn.f32.bf16 %r1, 0x4000, 0x4000, 1.0", 0x40a00000},
         {"setp.lt.f16x2 %p2|%p1, 0x00003c00, 0x3c000000", 1},
         {"setp.lt.f16x2 %p1|%p2, 0x00003c00, 0x3c000000", 0},
         {"set.eq.f16x2.f16x2 %r1, 0x80000001, 0", 0x3c000000},
         {"set.nan.u32.bf16x2 %r1, 0x7fc0, 0", 0xffff},
         {"set.gt.bf16.f32 %h1, 2.0, 1.0", 0x3f80},
         {"cvt.rn.f16x2.f32 %r1, 1.0, -2.0", 0x3c00c000},
         {"cvt.rn.relu.bf16x2.f32 %r1, 1.0, -2.0", 0x3f800000},
         {"cvt.rn.satfinite.f16.f32 %h1, -1e9", 0xfbff},
         {"cvt.rn.bf16.u64 %h1, 0x8080000000000001", 0x5f01},
         {"cvt.rm.f16.s32 %h1, -2049", 0xe801},
         {"cvt.rpi.f16.f16 %h1, 0x3c01", 0x4000},
         {"cvt.rzi.s8.f16 %h1, 0x7bff", 127},
         {"cvt.rn.bf16.f16 %h1, 0x3c00", 0x3f80}});
}

TEST(SimInstruction, AtomicsOnHalvesAndVectors) {
  Gpu gpu({.check = true});
  gpu.runBody(R"(atom.global.add.noftz.f16 %h1, [%b+2], 0x3c00;
                 red.global.add.noftz.bf16x2 [%b+4], 0x3f804000;
                 atom.global.add.v2.f32 {%r1, %r2}, [%b+8], {1.0, 0.5};
                 cvt.rn.f16.u32 %h1, %t;
                 red.global.max.noftz.v2.f16 [%b+16], {%h1, 0xbc00};)",
              {{2}, {32}});
  gpu.common.resize(5);
  EXPECT_EQ(gpu.common,
            (Words{0x54000000, 0x42804300, 0x42800000, 0x42000000, 0x4fc0}));
}

TEST(SimInstruction, ThePaddingOfAVectorIsNotAccessed) {
  auto launch = [](const std::string &pragma, size_t bytes) {
    Gpu gpu({.check = true});
    gpu.load(kernel("st.global.v4.b32 [%a], {1, _, 3, _};" + pragma +
                    "ld.global.v4.b32 {%r1, %r2, %r3, %r4}, [%a];"
                    "add.u32 %r1, %r1, %r3; st.global.b32 [%a], %r1;"));
    cuda::Address words = gpu.allocate(bytes);
    return gpu.launch("k", {}, {words, 0}) ? 0 : gpu.download(words, 1)[0];
  };
  EXPECT_EQ(launch(R"(.pragma "used_bytes_mask 0xf0f";)", 12), 4);
  EXPECT_EQ(launch(R"(.pragma "used_bytes_mask 0xf0f";)", 8), 0);
  EXPECT_EQ(launch("", 16), 0);
}

TEST(SimInstruction, Conversions) {
  check({{"cvt.s64.s32 %d1, -1", ones},
         {"cvt.u64.u32 %d1, -1", 0xffffffff},
         {"mov.b32 %r2, 0x180; cvt.s32.s8 %r1, %r2", 0xffffff80},
         {"mov.b32 %r2, 0x18000; cvt.u32.u16 %r1, %r2", 0x8000},
         {"cvt.s8.s32 %h1, 0x80", 0xff80},
         {"cvt.u16.u32 %h1, 0x12345", 0x2345},
         {"cvt.sat.u8.s32 %r1, 300", 255},
         {"cvt.sat.u8.s32 %r1, -1", 0},
         {"cvt.sat.s16.s64 %h1, -99999", 0x8000},
         {"cvt.sat.s32.u32 %r1, -1", 0x7fffffff},
         {"cvt.rni.s32.f32 %r1, 2.5", 2},
         {"cvt.rmi.s32.f32 %r1, -2.5", 0xfffffffd},
         {"cvt.rpi.s64.f64 %d1, 2.1", 3},
         {"cvt.rzi.u32.f32 %r1, -3.0", 0},
         {"cvt.rzi.u64.f32 %d1, 1e30", ones},
         {"cvt.rzi.s32.f64 %r1, -1e30", 0x80000000},
         {"cvt.rzi.s32.f32 %r1, 0f7fc00000", 0},
         {"cvt.rn.f32.u32 %r1, 16777217", 0x4b800000},
         {"cvt.rp.f32.s64 %r1, 16777217", 0x4b800001},
         {"cvt.rz.f32.u64 %r1, -1", 0x5f7fffff},
         {"cvt.rm.f64.u64 %d1, 0", 0},
         {"cvt.rz.f32.f64 %r1, 0.1", 0x3dcccccc},
         {"cvt.f64.f32 %d1, 0.5", 0x3fe0000000000000},
         {"cvt.rmi.f32.f32 %r1, -0.5", 0xbf800000},
         {"cvt.sat.f32.f32 %r1, 0f7fc00000", 0},
         {"mov.b64 %d1, {1, 2}", 0x200000001},
         {"mov.b64 %d1, {1, 2, 3, 4}", 0x0004000300020001},
         {"mov.b64 {_, %r1}, 0x200000001", 2},
         {"mov.b32 {%h1, %h2}, 0x20001", 1}});
}

TEST(SimInstruction, LocalMemoryAndScopes) {
  check(
      {{".local .b8 v[16]; st.local.v4.u32 [v], {1, 2, 0x8003, 4};"
        "ld.local.s16 %d1, [v+8]",
        0xffffffffffff8003},
       {".local .b8 v[16]; cvta.local.u64 %d2, v; st.u8 [%d2+3], 0x85;"
        "cvta.to.local.u64 %d2, %d2; ld.local.s8 %h1, [%d2+3]",
        0xff85},
       {".local .u32 v; st.local.u32 [v], %t; ld.local.u32 %r2, [v];"
        "setp.eq.u32 %p1, %r2, %t",
        1},
       {".shared .u32 v; cvta.shared.u64 %d2, v; isspacep.shared %p1, %d2", 1},
       {"prefetch.global.L2 [%a+99999]; nanosleep.u32 5", 0},
       {"mov.b32 %r1, 1; { .reg .b32 %r1; mov.b32 %r1, 2; }", 1},
       {"{ bra L; mov.b32 %r1, 1; L: } { bra L; mov.b32 %r1, 2; L: }", 0}});
}

TEST(SimInstruction, Atomics) {
  struct AtomicCase {
    const char *operation;
    uint32_t before;
    const char *operands;
    uint32_t after;
  };
  for (const AtomicCase &test : std::initializer_list<AtomicCase>{
           {"and.b32", 12, "10", 8},
           {"or.b32", 12, "10", 14},
           {"xor.b32", 12, "10", 6},
           {"exch.b32", 12, "10", 10},
           {"cas.b32", 12, "12, 3", 3},
           {"cas.b32", 12, "11, 3", 12},
           {"add.s32", 12, "-2", 10},
           {"add.f32", 0x3f800000, "1.0", 0x40000000},
           {"inc.u32", 4, "5", 5},
           {"inc.u32", 5, "5", 0},
           {"dec.u32", 0, "5", 5},
           {"dec.u32", 3, "5", 2},
           {"min.s32", 3, "-1", 0xffffffff},
           {"min.u32", 3, "-1", 3},
           {"max.s32", 0xffffffff, "1", 1},
           {"max.u32", 0xffffffff, "1", 0xffffffff}}) {
    for (auto [space, address] :
         {std::pair(".relaxed.sys.global", "%b"),
          std::pair(".acq_rel.cta.shared", "v"),
          std::pair(".acquire.gpu", "%d0"), std::pair(".release", "%b")}) {
      std::string at = std::string("[") + address + "]";
      std::string atom = std::string("atom") + space + "." + test.operation +
                         " %r1, " + at + ", " + test.operands + ";";
      std::string body = ".shared .u32 v; cvta.shared.u64 %d0, v;";
      body.append("st.u32 ").append(at).append(", ");
      body.append(std::to_string(test.before)).append(";").append(atom);
      body.append("ld.u32 %r2, ").append(at);
      body.append("; st.u32 [%a], %r1; st.u32 [%b], %r2;");
      Gpu gpu;
      EXPECT_EQ(gpu.runBody(body, {})[0], test.before) << atom;
      EXPECT_EQ(gpu.common[0], test.after) << atom;
    }
  }
}

} // namespace
