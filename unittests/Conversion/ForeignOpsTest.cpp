//===- ForeignOpsTest.cpp - An embedder's ops and types -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder/Fixture.h"
#include "Vyre/Conversion/KernelTypeConverter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/DialectConversion.h"

namespace own {
using namespace mlir;
using vyre::BufferDescriptor;

/// Three words, in a struct.
struct TripleType : Type::TypeBase<TripleType, Type, TypeStorage> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TripleType)
  using Base::Base;
  static constexpr StringLiteral name = "own.triple";
};

/// `kind` says what it does, and `effect` what it declares.
struct AnyOp : Op<AnyOp, OpTrait::VariadicOperands, OpTrait::VariadicResults,
                  OpTrait::VariadicRegions, OpTrait::NoTerminator,
                  MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AnyOp)
  using Op::Op;
  static StringRef getOperationName() { return "own.op"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  StringRef getKind() { return (*this)->getAttrOfType<StringAttr>("kind"); }
  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    if (getKind() == "first" || getKind() == "bump")
      effects.emplace_back(MemoryEffects::Read::get(),
                           &(*this)->getOpOperand(0));
    if (getKind() == "bump")
      effects.emplace_back(MemoryEffects::Write::get(),
                           &(*this)->getOpOperand(0));
    if (getKind() == "print")
      effects.emplace_back(MemoryEffects::Write::get());
  }
};

/// Gives an element three times, and has its bounds checked.
struct SpreadOp
    : Op<SpreadOp, OpTrait::NOperands<2>::Impl, OpTrait::OneResult,
         MemoryEffectOpInterface::Trait, vyre::AccessOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SpreadOp)
  using Op::Op;
  static StringRef getOperationName() { return "own.spread"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  auto getBuffer() { return cast<TypedValue<vyre::BufferType>>(getOperand(0)); }
  auto getIndex() { return cast<TypedValue<IntegerType>>(getOperand(1)); }
  bool getInBounds() { return (*this)->hasAttr("in_bounds"); }
  void setInBounds(bool holds) {
    if (holds)
      (*this)->setAttr("in_bounds", UnitAttr::get(getContext()));
    else
      (*this)->removeAttr("in_bounds");
  }
  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    effects.emplace_back(MemoryEffects::Read::get(), &(*this)->getOpOperand(0));
  }
};

struct LowerSpread : ConversionPattern {
  LowerSpread(const TypeConverter &types, MLIRContext *context)
      : ConversionPattern(types, "own.spread", 1, context) {}

  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &b) const override {
    Location loc = op->getLoc();
    Value element =
        LLVM::LoadOp::create(b, loc, b.getI32Type(),
                             BufferDescriptor(operands[0], op->getOperand(0))
                                 .getAddress(b, loc, operands[1]));
    b.replaceOp(op, b.create(loc, b.getStringAttr("own.op"),
                             {element, element, element}, op->getResultTypes(),
                             b.getNamedAttr("kind", b.getStringAttr("pack"))));
    return success();
  }
};

struct Lower : ConversionPattern {
  Lower(const TypeConverter &types, MLIRContext *context)
      : ConversionPattern(types, "own.op", 1, context) {}

  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &b) const override {
    StringRef kind = cast<AnyOp>(op).getKind();
    Location loc = op->getLoc();
    Type word = b.getI32Type();
    Value result;
    if (kind == "pack") {
      result = LLVM::PoisonOp::create(
          b, loc, getTypeConverter()->convertType(op->getResult(0).getType()));
      for (int64_t i = 0; i < 3; ++i)
        result = LLVM::InsertValueOp::create(b, loc, result, operands[i], i);
    } else if (kind == "sum") {
      result = arith::ConstantIntOp::create(b, loc, 0, 32);
      for (int64_t i = 0; i < 3; ++i)
        result = arith::AddIOp::create(
            b, loc, result,
            LLVM::ExtractValueOp::create(b, loc, operands[0], i));
    } else if (kind == "twice") {
      result = LLVM::AddOp::create(b, loc, operands[0], operands[0]);
    } else if (kind == "tanh") {
      result = LLVM::TanhOp::create(b, loc, operands[0]);
    } else if (kind == "first" || kind == "bump") {
      Value one = arith::ConstantIntOp::create(b, loc, 1, 32);
      Value address =
          BufferDescriptor(operands[0], op->getOperand(0))
              .getAddress(b, loc, arith::ConstantIntOp::create(b, loc, 0, 32));
      result = LLVM::LoadOp::create(b, loc, word, address);
      if (kind == "bump")
        LLVM::StoreOp::create(
            b, loc, arith::AddIOp::create(b, loc, result, one), address);
    } else {
      // What a pattern leaves behind when it gives up must do no harm.
      arith::ConstantIntOp::create(b, loc, 0, 32);
      return failure();
    }
    b.replaceOp(op, result);
    return success();
  }
};

struct InKernels : vyre::KernelDialectInterface {
  explicit InKernels(Dialect *dialect) : KernelDialectInterface(dialect) {}

  bool canRun(Operation *op) const override {
    return isa<SpreadOp>(op) || cast<AnyOp>(op).getKind() != "host";
  }
  void populatePatterns(vyre::KernelTypeConverter &types,
                        RewritePatternSet &patterns) const override {
    types.addConversion([](TripleType type) {
      Type word = IntegerType::get(type.getContext(), 32);
      return LLVM::LLVMStructType::getLiteral(type.getContext(),
                                              {word, word, word});
    });
    patterns.add<Lower, LowerSpread>(types, getContext());
  }
};

struct OwnDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OwnDialect)
  static StringRef getDialectNamespace() { return "own"; }
  explicit OwnDialect(MLIRContext *context)
      : Dialect("own", context, TypeID::get<OwnDialect>()) {
    addOperations<AnyOp, SpreadOp>();
    addTypes<TripleType>();
    addInterfaces<InKernels>();
  }
  Type parseType(DialectAsmParser &parser) const override {
    return parser.parseKeyword("triple") ? Type()
                                         : TripleType::get(getContext());
  }
  void printType(Type, DialectAsmPrinter &printer) const override {
    printer << "triple";
  }
};
} // namespace own

namespace {
using namespace vyre;
using namespace vyre::test;

class ForeignOps : public testing::Test {
protected:
  ForeignOps() {
    context.loadDialect<own::OwnDialect, VyreDialect, mlir::scf::SCFDialect>();
  }

  mlir::FailureOr<rt::Artifact>
  build(const std::string &body,
        GridBarrier barrier = GridBarrier::Cooperative) {
    errors.clear();
    auto module = mlir::parseSourceString<mlir::ModuleOp>(R"(
      !rw = !vyre.buffer<i32, read_write>
      vyre.program @p(%out: !rw, %in: !vyre.buffer<i32, read>) level(work) {
        %0 = arith.constant 0 : i32
        %n = vyre.length %out : !rw
    )" + body + "}",
                                                          &context);
    CompileOptions options{{barrier}, {"sm_75"}, /*cubins=*/false};
    if (!module)
      return mlir::failure();
    return compile(*module, options);
  }

  void expectOnAllDevices(const std::string &body,
                          const std::vector<uint32_t> &expected) {
    for (GridBarrier barrier : {GridBarrier::Cooperative, GridBarrier::Split}) {
      mlir::FailureOr<rt::Artifact> artifact = build(body, barrier);
      ASSERT_TRUE(succeeded(artifact)) << errors;
      for (rt::DeviceKind kind : {rt::DeviceKind::Cpu, rt::DeviceKind::Sim}) {
        rt::Device device = unwrap(rt::Device::open(
            {.kind = kind, .threads = 3, .sim = {.check = true}}));
        auto out = unwrap(device.zeros<uint32_t>(expected.size()));
        unwrap(
            unwrap(device.load(*artifact))
                .launch("p", {{"out", out},
                              {"in", unwrap(device.upload(std::vector{7u}))}}));
        EXPECT_EQ(unwrap(out.download()), expected) << nameOf(kind);
      }
    }
  }

  mlir::MLIRContext context;
  std::string errors;
  mlir::ScopedDiagnosticHandler handler{
      &context, [&](mlir::Diagnostic &error) { errors += error.str(); }};
};

TEST_F(ForeignOps, KeepTheirOwnTypesAcrossBarriers) {
  expectOnAllDevices(R"(
    %seven = "own.op"(%in) {kind = "first"} : (!vyre.buffer<i32, read>) -> i32
    %triple = "own.op"(%seven, %n, %n) {kind = "pack"} : (i32, i32, i32) -> !own.triple
    vyre.forall %i = %0 to %n { vyre.store %i, %out[%i] : !rw }
    %one = arith.constant 1 : i32
    %last = arith.subi %n, %one : i32
    %two = vyre.load %out[%last] : !rw
    vyre.forall %i = %0 to %n {
      %odd = arith.trunci %i : i32 to i1
      %chosen = scf.if %odd -> !own.triple {
        %other = "own.op"(%i, %two, %two) {kind = "pack"} : (i32, i32, i32) -> !own.triple
        scf.yield %other : !own.triple
      } else {
        scf.yield %triple : !own.triple
      }
      %sum = "own.op"(%chosen) {kind = "sum"} : (!own.triple) -> i32
      vyre.store %sum, %out[%i] : !rw
    })",
                     {13, 5, 13});
}

TEST_F(ForeignOps, HaveTheirBoundsCheckedWhateverTheyGive) {
  std::string body = R"(
    vyre.forall %i = %0 to %n {
      %triple = "own.spread"(%in, %i) : (!vyre.buffer<i32, read>, i32) -> !own.triple
      %sum = "own.op"(%triple) {kind = "sum"} : (!own.triple) -> i32
      vyre.store %sum, %out[%i] : !rw
    })";
  expectOnAllDevices(body, {21});
  mlir::FailureOr<rt::Artifact> artifact = build(body);
  for (rt::DeviceKind kind : {rt::DeviceKind::Cpu, rt::DeviceKind::Sim}) {
    rt::Device device = unwrap(rt::Device::open({.kind = kind}));
    EXPECT_THAT(
        unwrap(device.load(*artifact))
            .launch("p", {{"out", unwrap(device.zeros<uint32_t>(2))},
                          {"in", unwrap(device.zeros<uint32_t>(1))}}),
        failsWith(rt::ErrorKind::Fault, "load from 'in' is out of bounds"));
  }
}

TEST_F(ForeignOps, KeepIndexesAndOddWidths) {
  expectOnAllDevices(R"(
    vyre.forall %i = %0 to %n {
      %index = arith.index_castui %i : i32 to index
      %wide = "own.op"(%index) {kind = "twice"} : (index) -> index
      %short = arith.index_castui %wide : index to i3
      %wrapped = "own.op"(%short) {kind = "twice"} : (i3) -> i3
      %word = arith.extui %wrapped : i3 to i32
      vyre.store %word, %out[%i] : !rw
    })",
                     {0, 4, 0, 4});
}

TEST_F(ForeignOps, WriteOnceInSequentialCodeAndInOrder) {
  expectOnAllDevices(R"(
    %last = vyre.fixpoint (%round = %0) : i32 {
      %old = "own.op"(%out) {kind = "bump"} : (!rw) -> i32
      %now = "own.op"(%out) {kind = "first"} : (!rw) -> i32
      vyre.forall %i = %now to %n { vyre.reduce add %now into %out[%i] : !rw }
      %more = arith.cmpi ult, %now, %n : i32
      vyre.repeat %more, %old : i32
    })",
                     {4, 1, 3, 6});
}

TEST_F(ForeignOps, AreRefusedWithTheCause) {
  for (
      auto [op, cause] :
      {std::pair{R"("own.op"() {kind = "host"} : () -> ())",
                 "implement vyre::KernelDialectInterface"},
       {R"("own.op"() {kind = "print"} : () -> ())",
        "with other effects than reads and writes"},
       {R"("own.op"() ({}) {kind = "sum"} : () -> ())", "with regions"},
       {R"(%b = "own.op"() {kind = "sum"} : () -> !rw)",
        "if it gives a buffer"},
       {R"(%x = "own.op"(%in) {kind = "bump"} : (!vyre.buffer<i32, read>) -> i32)",
        "expected a buffer that it may write"},
       {R"(%f = arith.bitcast %n : i32 to f32
           %g = "own.op"(%f) {kind = "tanh"} : (f32) -> f32
           %x = arith.bitcast %g : f32 to i32
           vyre.store %x, %out[%0] : !rw)",
        "needs a maths library"},
       {R"(%x = "own.op"(%n) {kind = "forgotten"} : (i32) -> i32
               vyre.store %x, %out[%0] : !rw)",
        "failed to legalize operation 'own.op'"}}) {
    EXPECT_TRUE(failed(build(op))) << op;
    EXPECT_THAT(errors, testing::HasSubstr(cause));
  }
}

} // namespace
