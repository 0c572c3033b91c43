//===- CoverageTest.cpp - No op without a reference -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Compiler.h"
#include "Semantics/Emit.h"
#include "Support/MathFunctions.h"
#include "Vyre/Builder/ProgramBuilder.h"

#include "mlir/IR/Verifier.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

namespace {

struct Guess {
  Sort first, others, result;
  unsigned operands, results;
};

/// A program that stores the result of one op. Null unless it verifies.
OwningOpRef<ModuleOp> tryToUse(Compiler &compiler, OperationName name,
                               const Guess &guess) {
  OwningOpRef<ModuleOp> module = compiler.createModule();
  ProgramBuilder b(*module, "use");
  auto addArgument = [&](StringRef argument, Type type) {
    return b.getProgram().addArgument(argument, type, b.getLoc());
  };
  auto getStored = [](Sort sort) { return sort.isFloat() ? sort : sorts::i64; };
  OperationState state(b.getLoc(), name);
  for (unsigned i = 0; i < guess.operands; ++i) {
    Sort sort = i == 0 ? guess.first : guess.others;
    Value argument = addArgument("x" + std::to_string(i),
                                 typeOf(b.getContext(), getStored(sort)));
    state.addOperands(emitResize(b, b.getLoc(), argument, sort));
  }
  state.types.assign(guess.results, typeOf(b.getContext(), guess.result));
  Value result = emitResize(b, b.getLoc(), b.create(state)->getResult(0),
                            getStored(guess.result));
  AnyBuffer(b, addArgument("out", BufferType::get(result.getType())))
      .storeValue(0, result);
  return succeeded(verify(*module)) ? std::move(module) : nullptr;
}

std::vector<Guess> listGuesses() {
  using namespace sorts;
  std::vector<Guess> guesses;
  for (Sort first : {f32, f64, i32, sorts::index})
    for (Sort others : {f32, f64, i32, sorts::index})
      for (Sort result : {f32, f64, i1, i32, sorts::index})
        for (unsigned operands : {1, 2, 3})
          for (unsigned results : {1, 2})
            if (operands > 1 || first == others)
              guesses.push_back({first, others, result, operands, results});
  return guesses;
}

TEST(Coverage, EveryOpThatCompilesHasAReference) {
  Compiler compiler;
  for (StringRef dialect : {"arith", "math", "index"}) {
    auto names =
        llvm::filter_to_vector(compiler.getContext().getRegisteredOperations(),
                               [&](OperationName name) {
                                 return name.getDialectNamespace() == dialect;
                               });
    ASSERT_FALSE(names.empty());
    for (RegisteredOperationName name : names) {
      if (findReference(name.getStringRef()) ||
          llvm::any_of(mathFunctions, [&](const MathFunction &each) {
            return name.getStringRef() == each.op;
          }))
        continue;
      SCOPED_TRACE(name.getStringRef().str());
      bool isUsed = false;
      for (const Guess &guess : listGuesses()) {
        OwningOpRef<ModuleOp> module = tryToUse(compiler, name, guess);
        isUsed |= bool(module);
        EXPECT_FALSE(module && compiler.compile(*module, getTestOptions()))
            << "this compiles, so Reference.cpp or MathFunctions.h must list "
               "it";
      }
      EXPECT_TRUE(isUsed) << "no guess at its types is right";
    }
  }
}

} // namespace
