//===- Flows.h - The flow functions of taint --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_TAINT_FLOWS_H
#define VYRE_LIBRARIES_IFDS_PASSES_TAINT_FLOWS_H

#include "libraries/ifds/passes/taint/Cells.h"
#include "libraries/ifds/passes/taint/Roles.h"

namespace vyre::detail {

/// A fact says that something is tainted: a value, the content of a local, a
/// numbered cell, or an argument of the sink that an attribute names.
class TaintFlows : public dataflow::Analysis {
public:
  using Fact = dataflow::Fact;
  using Flow = dataflow::Flow;
  using Facts = Cells::Facts;

  TaintFlows(Memory &memory, const Calls &calls, llvm::StringMap<Roles> roles);

  void transfer(mlir::Operation *op, Flow &flow) override;
  void resume(mlir::Operation *op, Flow &flow) override;
  void pass(mlir::Operation *op, mlir::Value from, Fact to,
            Flow &flow) override;
  void start(mlir::FunctionOpInterface function, Flow &flow) override;
  void enter(mlir::Operation *call, mlir::FunctionOpInterface callee,
             Flow &flow) override;
  void leave(mlir::Operation *call, mlir::FunctionOpInterface callee,
             Flow &flow) override;
  dataflow::Callees getCallees(mlir::CallOpInterface call) override {
    return calls.sites.lookup(call).callees;
  }
  dataflow::Entries getEntries(mlir::Operation *) override {
    return calls.entries;
  }
  std::string getName(Fact fact) override;

  std::vector<TaintGap> findGaps();

  struct Sink {
    Fact fact;
    std::string name;
  };
  /// The calls of sinks.
  llvm::MapVector<mlir::Operation *, Sink> sinks;
  llvm::StringMap<Roles> roles;
  Cells cells;

private:
  /// A call of one function, or an intrinsic.
  struct Call {
    mlir::Operation *op;
    mlir::ValueRange arguments;
    llvm::StringRef name;
    const Model *model;
    bool isEntered;
    const Roles *roles;
  };
  llvm::SmallVector<Call, 1> getCalls(mlir::Operation *op);

  void findLastUses(mlir::Block &block);
  void findCells();
  std::string getObjectName(uint32_t object);

  Facts taintOf(mlir::ValueRange values);
  Facts access(Cells::Use use, mlir::Value pointer, Extent extent,
               uint32_t offset = 0);
  Facts access(Cells::Use use, const Call &call, const Model::Term &term,
               Extent extent);
  Facts valueOf(const Call &call, const Model::Term &term);
  Facts argumentOf(const Call &call, unsigned position);
  Facts writtenBy(const Call &call, const Model::Effect &effect);
  Facts holdersOf(mlir::Value value);
  bool startsBuffer(mlir::Value pointer);

  void copy(const Call &call, const Model::Effect &effect, Flow &flow);
  void applyModel(const Call &call, Flow &flow);
  void applyUnknown(mlir::Operation *op, mlir::ValueRange operands, Flow &flow);
  void transferCall(mlir::Operation *op, llvm::ArrayRef<Call> targets,
                    Flow &flow);
  void transferOther(mlir::Operation *op, Flow &flow);
  void checkSink(const Call &call, Flow &flow);
  void applySource(const Call &call, Flow &flow);
  void applySanitizer(const Call &call, Flow &flow);
  void addJumps(mlir::Operation *op, Flow &flow);

  Memory &memory;
  const Calls &calls;
  /// The function whose rules are being made.
  mlir::Operation *function = nullptr;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Value, 2>> lastUses;
  llvm::DenseMap<mlir::Value, llvm::StringRef> names;
};

/// The name of a value that the source does not name.
constexpr llvm::StringLiteral temporaryName = "(temporary)";

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_TAINT_FLOWS_H
