//===- SaturateTest.cpp - The pass, as an embedder runs it ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Passes/Saturate.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

#include <fstream>
#include <gmock/gmock.h>

namespace {

constexpr const char *nativePatterns = R"(
pdl.pattern @twice : benefit(1) {
  %x = operand
  %y = operand
  %type = type
  %root = operation "arith.muli"(%x, %y : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  apply_native_constraint "IsTwo"(%y : !pdl.value)
  rewrite %root {
    %sum = apply_native_rewrite "Double"(%x : !pdl.value) : !pdl.value
    replace %root with (%sum : !pdl.value)
  }
}
pdl.pattern @same : benefit(1) {
  %x = operand
  %type = type
  %root = operation "arith.ceildivui"(%x, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  rewrite %root with "ReplaceByOne"
})";

constexpr const char *nativeInput = R"(
func.func @f(%a: i32, %b: i64) -> (i32, i64, i32) {
  %c1 = arith.constant 1 : i32
  %0 = arith.addi %c1, %c1 : i32
  %1 = arith.muli %a, %0 : i32
  %c2 = arith.constant 2 : i64
  %2 = arith.muli %b, %c2 : i64
  %3 = arith.ceildivui %a, %a : i32
  return %1, %2, %3 : i32, i64, i32
})";

void registerTestNatives(mlir::PDLPatternModule &natives) {
  using namespace mlir;
  natives.registerConstraintFunction("IsTwo", [](PatternRewriter &,
                                                 Value value) {
    APInt number;
    return success(matchPattern(value, m_ConstantInt(&number)) && number == 2);
  });
  natives.registerRewriteFunction(
      "Double", [](PatternRewriter &rewriter, Value x) -> Value {
        return arith::AddIOp::create(rewriter, x.getLoc(), x, x);
      });
  natives.registerRewriteFunction(
      "ReplaceByOne", [](PatternRewriter &rewriter, Operation *op) {
        rewriter.replaceOpWithNewOp<arith::ConstantOp>(
            op, rewriter.getOneAttr(op->getResult(0).getType()));
      });
}

TEST(SaturatePass, CallsNativeCodeAndPricesByType) {
  using namespace mlir;
  MLIRContext context;
  context.loadDialect<arith::ArithDialect, func::FuncDialect>();
  std::string path =
      testing::TempDir() + "natives" + std::to_string(getpid()) + ".mlir";
  std::ofstream(path) << nativePatterns;
  auto costOf = [](Operation *op) {
    bool isWide = op->getResult(0).getType().isInteger(64);
    return isa<arith::AddIOp>(op)       ? (isWide ? 9 : 2)
           : isa<arith::ConstantOp>(op) ? 0.5
                                        : 3;
  };
  PassManager passes(&context);
  passes.addPass(
      vyre::createSaturatePass({.patterns = {path},
                                .costOf = costOf,
                                .registerNatives = registerTestNatives}));
  auto module = parseSourceString<ModuleOp>(nativeInput, &context);
  EXPECT_TRUE(succeeded(passes.run(*module)));
  std::remove(path.c_str());

  std::string text;
  llvm::raw_string_ostream(text) << *module;
  EXPECT_THAT(text, testing::HasSubstr("%0 = arith.addi %arg0, %arg0 : i32"));
  EXPECT_THAT(text, testing::HasSubstr("%1 = arith.muli %arg1, %c2_i64 : i64"));
  EXPECT_THAT(text, testing::HasSubstr("return %0, %1, %c1_i32"));
}

} // namespace
