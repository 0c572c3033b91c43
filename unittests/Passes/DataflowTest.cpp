//===- DataflowTest.cpp - IFDS and aliases, for an embedder ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Passes/Dataflow.h"
#include "Vyre/Passes/PointsTo.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace {

class Dataflow : public testing::Test {
protected:
  void parse(const char *text) {
    context.loadDialect<mlir::func::FuncDialect, mlir::scf::SCFDialect,
                        mlir::LLVM::LLVMDialect>();
    context.allowUnregisteredDialects();
    module = mlir::parseSourceString<mlir::ModuleOp>(text, &context);
    ASSERT_TRUE(module);
    module->walk([&](mlir::Operation *op) {
      if (auto name = op->getAttrOfType<mlir::StringAttr>("id"))
        ops[name] = op;
    });
  }

  mlir::MLIRContext context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  llvm::StringMap<mlir::Operation *> ops;
};

/// Whether a lock is held, and which values are secret.
struct Locks : vyre::dataflow::Analysis {
  using Fact = vyre::dataflow::Fact;
  using Flow = vyre::dataflow::Flow;
  const Fact held = Fact::numbered(0);

  void transfer(mlir::Operation *op, Flow &flow) override {
    llvm::StringRef name = op->getName().getStringRef();
    if (name == "my.lock")
      flow.gen(held);
    if (name == "my.unlock" || llvm::isa<mlir::CallOpInterface>(op))
      flow.kill(held);
    if (name == "my.secret")
      flow.gen(op->getResult(0));
  }
  void enter(mlir::Operation *call, mlir::FunctionOpInterface callee,
             Flow &flow) override {
    Analysis::enter(call, callee, flow);
    if (llvm::isa<mlir::CallOpInterface>(call))
      flow.copy(held, held);
  }
  void leave(mlir::Operation *call, mlir::FunctionOpInterface callee,
             Flow &flow) override {
    Analysis::leave(call, callee, flow);
    flow.copy(held, held);
  }
};

TEST_F(Dataflow, FollowsCallsRegionsAndUnknownOps) {
  parse(R"(
    func.func @same(%x: i32) -> i32 { return {id = "return"} %x : i32 }
    func.func @main(%plain: i32, %go: i1) {
      %secret = "my.secret"() {id = "secret"} : () -> i32
      "my.lock"() {id = "lock"} : () -> ()
      %function = func.constant @same : (i32) -> i32
      %a = func.call_indirect %function(%secret) {id = "locked"} : (i32) -> i32
      "my.unlock"() {id = "unlock"} : () -> ()
      %b = func.call @same(%plain) {id = "unlocked"} : (i32) -> i32
      %c:2 = scf.while (%p = %b, %q = %a) : (i32, i32) -> (i32, i32) {
        scf.condition(%go) %p, %b : i32, i32
      } do {
      ^bb0(%p: i32, %q: i32):
        scf.yield %a, %q : i32, i32
      } attributes {id = "while"}
      "my.repeat"() ({
        "my.first"() {id = "first"} : () -> ()
        "my.lock"() : () -> ()
      }) {id = "repeat"} : () -> ()
      return
    })");
  Locks locks;
  auto solved = solve(locks, *module);
  ASSERT_TRUE(succeeded(solved));
  const vyre::dataflow::Solution &solution = *solved;
  EXPECT_FALSE(solution.holdsBefore(ops["lock"], locks.held));
  EXPECT_TRUE(solution.holdsBefore(ops["return"], locks.held));
  EXPECT_TRUE(solution.holdsAfter(ops["locked"], locks.held));
  EXPECT_FALSE(solution.holdsAfter(ops["unlocked"], locks.held));
  EXPECT_TRUE(solution.holdsBefore(ops["first"], locks.held));
  EXPECT_THAT(
      solution.getFactsBefore(ops["repeat"]),
      testing::AllOf(testing::Contains(Locks::Fact(ops["while"]->getResult(0))),
                     testing::Not(testing::Contains(
                         Locks::Fact(ops["while"]->getResult(1))))));
  std::vector<mlir::Operation *> path;
  for (auto [op, fact] :
       solution.getWitnessAfter(ops["locked"], ops["locked"]->getResult(0)))
    path.push_back(op);
  EXPECT_THAT(path, testing::ElementsAre(ops["secret"], ops["locked"],
                                         ops["return"], ops["locked"]));
}

TEST_F(Dataflow, ExplodesOnlyFactsThatCanHold) {
  std::string text = "func.func @same(%x: i32) -> i32 { return %x : i32 }\n"
                     "func.func @main(%v0: i32) {\n";
  for (int i = 0; i < 100; ++i)
    text += llvm::formatv("%v{0} = func.call @same(%v{1}) : (i32) -> i32\n",
                          i + 1, i);
  parse((text + "return }").c_str());
  Locks locks;
  auto solution = solve(locks, *module);
  ASSERT_TRUE(succeeded(solution));
  EXPECT_LT(solution->getNodeCount(), 120u);
}

TEST_F(Dataflow, PointsToServesUpstreamsAliasAnalysis) {
  parse(R"(
    llvm.func @main() {
      %one = llvm.mlir.constant(1 : i32) : i32
      %s = llvm.alloca %one x !llvm.struct<(i32, i32, i32)> {id = "s"} : (i32) -> !llvm.ptr
      %box = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
      llvm.store %s, %box : !llvm.ptr, !llvm.ptr
      %p = llvm.load %box : !llvm.ptr -> !llvm.ptr
      %q = llvm.load %box : !llvm.ptr -> !llvm.ptr
      %b = llvm.getelementptr inbounds %p[4] {id = "b"} : (!llvm.ptr) -> !llvm.ptr, i8
      %c = llvm.getelementptr inbounds %q[8] {id = "c"} : (!llvm.ptr) -> !llvm.ptr, i8
      %wide = llvm.load %s : !llvm.ptr -> i64
      llvm.store %one, %b {id = "store"} : i32, !llvm.ptr
      llvm.return
    })");
  auto pointsTo = vyre::PointsToAnalysis::run(*module);
  ASSERT_TRUE(succeeded(pointsTo));
  mlir::AliasAnalysis aliases(*module);
  aliases.addAnalysisImplementation(std::move(*pointsTo));
  auto value = [&](const char *name) { return ops[name]->getResult(0); };
  EXPECT_TRUE(aliases.alias(value("b"), value("c")).isNo());
  EXPECT_TRUE(aliases.alias(value("s"), value("b")).isMay());
  EXPECT_TRUE(aliases.getModRef(ops["store"], value("c")).isNoModRef());
  EXPECT_TRUE(aliases.getModRef(ops["store"], value("s")).isMod());
}

} // namespace
