//===- Calls.h - The call graph that the pointers give ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_TAINT_CALLS_H
#define VYRE_LIBRARIES_IFDS_PASSES_TAINT_CALLS_H

#include "Vyre/Passes/Dataflow.h"
#include "libraries/ifds/passes/Memory.h"

#include "llvm/ADT/MapVector.h"

namespace vyre::detail {

class Calls {
public:
  struct Site {
    /// With a body or without.
    llvm::SmallVector<mlir::FunctionOpInterface, 1> targets;
    /// It may go to code that has neither a body nor a model.
    bool isUnknown = false;
    /// The targets that are entered come first, and then callbacks.
    dataflow::Callees callees;
    /// Of the result, if it directly calls a wrapper of an allocation.
    const Model *wrapped = nullptr;
  };
  struct Function {
    mlir::FunctionOpInterface op;
    llvm::SmallVector<mlir::Operation *> calls = {}, callers = {};
    std::vector<Function *> callees = {};
    bool isRecursive = false;
    /// Its calls of `setjmp`.
    llvm::SmallVector<mlir::Operation *, 0> landings = {};
  };

  explicit Calls(Memory &memory);

  const Function &functionOf(mlir::Operation *op) const {
    return functions.find(op->getParentOfType<mlir::FunctionOpInterface>())
        ->second;
  }
  /// Whether `op` cannot run twice in one run of the program.
  bool runsOnce(mlir::Operation *op) const;

  llvm::MapVector<mlir::Operation *, Site> sites;
  llvm::MapVector<mlir::Operation *, Function> functions;
  /// Callees first, as far as recursion allows.
  std::vector<const Function *> bottomUp;
  dataflow::Entries entries;
  /// The functions that code outside the module may call back.
  llvm::SetVector<mlir::FunctionOpInterface> callbacks;
  /// Whether control may leave a function other than by its return.
  bool hasExceptions = false, hasJumps = false;
  /// A call that starts a thread or sets a signal's handler, if there is one.
  mlir::Operation *concurrency = nullptr;

private:
  void addSite(Memory &memory, mlir::CallOpInterface call, Function &caller);
  void findEntries(Memory &memory);
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_TAINT_CALLS_H
