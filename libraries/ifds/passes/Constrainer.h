//===- Constrainer.h - From ops to points-to constraints --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whatever no interface and no model describes lets its operands escape, and
// gives pointers to the outside.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_IFDS_PASSES_CONSTRAINER_H
#define VYRE_LIBRARIES_IFDS_PASSES_CONSTRAINER_H

#include "libraries/ifds/passes/Memory.h"

namespace vyre::detail {

/// Fills in the constraints and the maps of a `Memory`.
class Constrainer {
public:
  explicit Constrainer(Memory &memory)
      : memory(memory), constraints(memory.constraints), shapes(memory.shapes) {
  }

  void run(bool isWholeProgram);

private:
  /// A call of a model. A call through a pointer has no `values`.
  struct Site {
    mlir::Operation *op;
    mlir::ValueRange values;
    llvm::SmallVector<Pointer> arguments;
    Pointer result;
  };

  // Constrain.cpp
  Pointer addVariable() { return {constraints.addVariable()}; }
  Pointer pointTo(uint32_t location);
  Pointer addObject(mlir::Operation *site, pt::Object::Kind kind,
                    const pt::Shape &shape = {});
  Pointer get(mlir::Value value);
  void define(mlir::Value value, Pointer pointer);
  void assign(Pointer to, Pointer from);
  Pointer flatten(Pointer pointer);
  void access(pt::Use::Kind kind, Pointer address, Extent extent,
              Pointer value);
  void escape(Pointer pointer) { assign({Memory::escaped}, pointer); }
  void useSlot(pt::Use::Kind kind, Pointer function, uint32_t slot,
               Pointer value);

  Pointer getNamed(llvm::StringRef name);
  Pointer getResult(mlir::Operation *function, unsigned position);
  Pointer getVarargs(mlir::Operation *function);
  Pointer getAddress(mlir::Operation *symbol);
  void addFunction(mlir::FunctionOpInterface function, Pointer address);
  void addGlobal(mlir::LLVM::GlobalOp global, Pointer address);
  void initialize(uint32_t start, int64_t offset, mlir::Value value);
  void addOutside(bool isWholeProgram);

  // ConstrainCalls.cpp
  Pointer read(const Site &site, const Model::Term &term);
  void copy(const Site &site, const Model::Effect &effect);
  void apply(const Site &site, const Model *model);
  void visitCall(mlir::CallOpInterface call);

  // ConstrainOps.cpp
  bool visitLLVM(mlir::Operation *op);
  void visitAlloca(mlir::LLVM::AllocaOp op);
  void visitOther(mlir::Operation *op);
  void visit(mlir::Operation *op);

  Memory &memory;
  pt::Constraints &constraints;
  Shapes &shapes;
  Pointer outside;
  llvm::DenseMap<mlir::Operation *, Pointer> addresses;
  llvm::DenseMap<std::pair<mlir::Operation *, unsigned>, Pointer> results;
  llvm::DenseSet<mlir::Operation *> called;
  llvm::SmallVector<Pointer> integers;
  uint32_t mostSlots = 0;
  bool callsUnknown = false, makesPointers = false;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_CONSTRAINER_H
