//===- Dataflow.h - IFDS on any dialect -------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Derive from `Analysis`, say what each op does to the facts, and call `solve`.
// Control flow comes from upstream's interfaces for functions, calls, branches
// and regions. docs/guides/analysing-mlir.md has an example.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PASSES_DATAFLOW_H
#define VYRE_PASSES_DATAFLOW_H

#include "Vyre/Runtime/Ifds/Solver.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace vyre {
/// The innermost line of `location` outside the system's headers, or null.
mlir::FileLineColLoc getSourceLine(mlir::Location location);
} // namespace vyre

namespace vyre::dataflow {

/// Something that may hold at a point of a function. What it says about its
/// value, op, attribute or number is up to the analysis.
class Fact {
public:
  /// The fact that holds wherever control gets to.
  Fact() = default;
  /// It ends where its value is defined again.
  Fact(mlir::Value value) : Fact(value.getAsOpaquePointer(), OfValue) {}
  explicit Fact(mlir::Operation *op) : Fact(op, OfOp) {}
  explicit Fact(mlir::Attribute attribute)
      : Fact(attribute.getAsOpaquePointer(), OfAttribute) {}
  static Fact numbered(uint32_t number) { return {number, Numbered}; }
  /// At a function's end: about what it returns.
  static Fact result(uint32_t position) { return {position, Result}; }

  /// Each gives nothing for a fact of another kind.
  mlir::Value getValue() const {
    return mlir::Value::getFromOpaquePointer(pointerOf(OfValue));
  }
  mlir::Operation *getOp() const {
    return static_cast<mlir::Operation *>(pointerOf(OfOp));
  }
  mlir::Attribute getAttribute() const {
    return mlir::Attribute::getFromOpaquePointer(pointerOf(OfAttribute));
  }
  std::optional<uint32_t> getNumber() const { return numberOf(Numbered); }
  std::optional<uint32_t> getResult() const { return numberOf(Result); }

  /// A key for hashing.
  uint64_t getBits() const { return bits; }
  bool operator==(const Fact &) const = default;

private:
  friend class Program;
  /// A landing takes a call's result, so that not each call needs its own fact.
  enum Kind { OfValue, OfOp, OfAttribute, Numbered, Result, Landing };
  static constexpr uint64_t kinds = 8;

  Fact(const void *pointer, Kind kind)
      : bits(reinterpret_cast<uintptr_t>(pointer) + kind) {}
  Fact(uint32_t number, Kind kind) : bits(number * kinds + kind) {}
  void *pointerOf(Kind kind) const {
    return bits % kinds == kind ? reinterpret_cast<void *>(bits - kind)
                                : nullptr;
  }
  std::optional<uint32_t> numberOf(Kind kind) const {
    return bits % kinds == kind ? std::optional<uint32_t>(bits / kinds)
                                : std::nullopt;
  }

  uint64_t bits = 0;
};

/// The rules of one flow function. They apply at once, to the facts as they
/// were before. Within a function, a fact that is not killed stays. Into a
/// callee and out of it, only what is copied or generated arrives.
struct Flow {
  void gen(Fact fact) { copy(Fact(), fact); }
  void kill(Fact fact) { kills.push_back(fact); }
  /// `to` holds afterwards if `from` held before.
  void copy(Fact from, Fact to) { copies.emplace_back(from, to); }
  /// And only then.
  void assign(Fact from, Fact to) {
    kill(to);
    copy(from, to);
  }
  /// In `transfer`: gives the fact a node of its own after this op.
  void watch(Fact fact) { watches.push_back(fact); }

  llvm::SmallVector<std::pair<Fact, Fact>> copies;
  llvm::SmallVector<Fact> kills, watches;
  /// In `resume`: control may leave the function here, as by an exception; and
  /// it may go from each op that `mayJump` to each that `receivesJumps`.
  bool mayLeave = false, mayJump = false, receivesJumps = false;
};

struct Callees {
  /// Those without a body are ignored.
  llvm::SmallVector<mlir::FunctionOpInterface, 1> functions;
  /// They may run any number of times, as callbacks do.
  bool repeat = false;
};

/// The functions that run from outside. Facts go from one to the next as their
/// flow functions say, for which the call is the module.
struct Entries {
  /// Each may run at any time before or after `main`.
  llvm::SmallVector<mlir::FunctionOpInterface> repeated;
  /// It runs once, and may be null.
  mlir::FunctionOpInterface main;
};

/// The flow functions. The defaults make facts about values follow them.
class Analysis {
public:
  virtual ~Analysis() = default;

  /// What `op` does. For a call, this is the way round its callees. For an op
  /// with regions, it comes before them; if the op has no interface for them,
  /// it comes between them too, and they may run in any order.
  virtual void transfer(mlir::Operation *op, Flow &flow) {}
  /// What follows once `op`, with its callees or its regions, is done.
  virtual void resume(mlir::Operation *op, Flow &flow) {}
  /// `op` passes a value to a block's argument, to a result of its parent, or
  /// to its function's result.
  virtual void pass(mlir::Operation *op, mlir::Value from, Fact to,
                    Flow &flow) {
    flow.assign(from, to);
  }
  /// What happens as `function` starts.
  virtual void start(mlir::FunctionOpInterface function, Flow &flow) {}
  /// From the caller's facts to the callee's: arguments become parameters.
  virtual void enter(mlir::Operation *call, mlir::FunctionOpInterface callee,
                     Flow &flow);
  /// From the callee's facts to the caller's: results become the call's.
  virtual void leave(mlir::Operation *call, mlir::FunctionOpInterface callee,
                     Flow &flow);

  /// The function that the call names. A call through a value may go to any
  /// with as many parameters that the IR names other than to call it.
  virtual Callees getCallees(mlir::CallOpInterface call);
  /// Every function with a body.
  virtual Entries getEntries(mlir::Operation *module);
  /// For witnesses.
  virtual std::string getName(Fact fact);

private:
  mlir::SymbolTableCollection symbols;
  std::optional<llvm::SmallVector<mlir::FunctionOpInterface>> addressed;
};

/// An op after which a fact holds, because of the step before.
struct Step {
  mlir::Operation *op;
  Fact fact;
};

class Program;

/// An IFDS problem, for `vyre-run ifds` or `rt::ifds::Solver`.
struct Export {
  rt::ifds::Problem problem;
  /// The nodes of the facts that were watched.
  std::vector<rt::ifds::Node> watched;
};
/// Each block lies on one line, and is named by it.
mlir::FailureOr<Export> exportProblem(Analysis &analysis,
                                      mlir::Operation *module);

/// What holds on some path on which each return matches its call. It refers to
/// its analysis and to the IR, which must not change.
class Solution {
public:
  Solution(Solution &&) noexcept;
  Solution &operator=(Solution &&) noexcept;
  ~Solution();

  bool holdsBefore(mlir::Operation *op, Fact fact) const;
  bool holdsAfter(mlir::Operation *op, Fact fact) const;
  llvm::SmallVector<Fact> getFactsBefore(mlir::Operation *op) const;

  /// The ops that made the fact, from the one that generated it on. Empty if it
  /// does not hold, or if the path has millions of nodes.
  std::vector<Step> getWitnessBefore(mlir::Operation *op, Fact fact) const;
  std::vector<Step> getWitnessAfter(mlir::Operation *op, Fact fact) const;
  /// Attaches a note for each step.
  void explain(mlir::InFlightDiagnostic &diagnostic,
               llvm::ArrayRef<Step> witness) const;

  /// The size of the exploded graph.
  uint32_t getNodeCount() const;

private:
  friend mlir::FailureOr<Solution> solve(Analysis &, mlir::Operation *,
                                         const rt::DeviceOptions &);
  struct State;
  explicit Solution(std::unique_ptr<State> state);
  std::unique_ptr<State> state;
};

/// Solves for all functions in `module`. A failure is reported at that op.
mlir::FailureOr<Solution> solve(Analysis &analysis, mlir::Operation *module,
                                const rt::DeviceOptions &device = {});

} // namespace vyre::dataflow

#endif // VYRE_PASSES_DATAFLOW_H
