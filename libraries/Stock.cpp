//===- Stock.cpp - The stock programs of all libraries --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The compiler declares these functions and knows no library. This is the one
// place that names them all.
//
//===----------------------------------------------------------------------===//

#include "libraries/Stock.h"

#include "llvm/ADT/StringExtras.h"

using namespace vyre;
using namespace vyre::detail;

static auto getStock() {
  return llvm::concat<const StockEntry>(getGeneralStock(), getEGraphStock(),
                                        getGraphStock(), getAnalyticsStock(),
                                        getIfdsStock());
}

llvm::SmallVector<llvm::StringRef> vyre::getStockPrimitives() {
  llvm::SmallVector<llvm::StringRef> names;
  for (const StockEntry &entry : getStock())
    names.push_back(entry.first);
  llvm::sort(names);
  return names;
}

mlir::FailureOr<ProgramOp> vyre::buildStockPrimitive(mlir::ModuleOp module,
                                                     llvm::StringRef name,
                                                     const Settings &settings) {
  for (auto [known, build] : getStock()) {
    if (known != name)
      continue;
    StockBuilder b(module, name, settings);
    build(b);
    mlir::FailureOr<ProgramOp> program = b.finishStock();
    if (failed(program))
      b.getProgram().erase();
    return program;
  }
  return emitError(module.getLoc(), "expected a primitive among ")
         << llvm::join(getStockPrimitives(), ", ") << ", found '" << name
         << "'";
}
