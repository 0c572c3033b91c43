//===- Outline.cpp - A host loop becomes a launch -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Host/Outline.h"
#include "Conversion/LoopsToVyre/Steps.h"
#include "Transforms/Check/InlineCalls.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Pipelines/Pipelines.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// A kernel's parameters have room for so many, and the compiler's own.
constexpr size_t maxParameters = 200;

LogicalResult vyre::detail::serializeLoopsIn(Operation *holder) {
  if (failed(lowerToParallel(holder)))
    return failure();
  llvm::for_each(collect<scf::ParallelOp>(holder), serialize);
  return success();
}

/// A program in a module of its own, and the host ops that are built for it in
/// front of the loop. Those that end up unused go with it.
struct Outliner::Attempt {
  explicit Attempt(Operation *loop)
      : loop(loop), before(loop->getPrevNode()), host(loop->getLoc(), loop),
        module(ModuleOp::create(loop->getLoc())),
        b(*module, "loop", Level::Work, loop->getLoc()),
        program(b.getProgram()) {}

  /// Erases the host ops in front of `end`: `all`, or those that have no use.
  void sweep(Operation *end, bool all) const {
    for (Operation *op = end->getPrevNode(); op != before;)
      if (Operation *each = std::exchange(op, op->getPrevNode());
          all || isOpTriviallyDead(each))
        each->erase();
  }

  /// Numbers the memrefs from outside the loop that it may give.
  LogicalResult findOrigins() {
    llvm::SmallSetVector<Value, 8> seen;
    for (Operation *cast : numberings)
      seen.insert(cast->getOperand(0));
    for (size_t i = 0; i < seen.size(); ++i) {
      Value value = seen[i];
      if (isDefinedOutside(value, program))
        bindings.origins.try_emplace(value, bindings.origins.size());
      else if (auto select = value.getDefiningOp<arith::SelectOp>())
        seen.insert_range(select->getOperands().drop_front());
      else if (Values incoming = getIncomingValues(value); !incoming.empty())
        seen.insert_range(incoming);
      else
        return emitError(value.getLoc(),
                         "the loop gives a memref that it makes itself");
    }
    return success();
  }

  /// Copies the loop, and stores its results where the host finds them. For a
  /// memref, that is its number.
  LogicalResult copyLoop() {
    for (auto [result, copy] :
         llvm::zip(loop->getResults(), b.clone(*loop)->getResults())) {
      Value &cell = cells.emplace_back(), given = copy;
      if (result.use_empty())
        continue;
      if (isa<MemRefType>(given.getType()))
        given = numberings
                    .emplace_back(b.make<UnrealizedConversionCastOp>(
                        b.getIndexType(), given))
                    ->getResult(0);
      if (isa<TensorType>(given.getType()))
        return loop->emitOpError("works on tensors; bufferize it first");
      if (!MemRefType::isValidElementType(given.getType()))
        return loop->emitOpError("gives ")
               << given.getType() << ", which no program can";
      cell =
          memref::AllocOp::create(host, MemRefType::get({}, given.getType()));
      suggestName(cell, "result");
      b.make<memref::StoreOp>(given, cell);
    }
    return success();
  }

  Value loadResult(Value cell, Type type) {
    Value loaded = memref::LoadOp::create(host, cell), array;
    if (!isa<MemRefType>(type))
      return loaded;
    for (auto [origin, number] : bindings.origins)
      if (origin.getType() == type)
        array = array ? arith::SelectOp::create(
                            host,
                            arith::CmpIOp::create(
                                host, arith::CmpIPredicate::eq, loaded,
                                arith::ConstantIndexOp::create(host, number)),
                            origin, array)
                      : origin;
    return array;
  }

  void dropUnusedArguments() {
    SmallVector<Attribute> names;
    Values used;
    for (auto [argument, name, value] :
         llvm::zip(program.getBody()->getArguments(), program.getArgNames(),
                   bindings.values))
      if (!argument.use_empty()) {
        names.push_back(name);
        used.push_back(value);
      }
    program.getBody()->eraseArguments(
        [](BlockArgument each) { return each.use_empty(); });
    program.setArgNamesAttr(b.getArrayAttr(names));
    bindings.values = used;
  }

  /// Launches the program, and leaves the loop for when that is refused.
  LogicalResult commit() {
    auto launch =
        OffloadOp::create(host, host.getI1Type(), program.getSymName(),
                          program.getArgNames(), bindings.values);
    suggestName(launch, "refused");
    SmallVector<Type> types;
    Values given;
    for (auto [result, cell] : llvm::zip(loop->getResults(), cells))
      if (cell) {
        types.push_back(result.getType());
        given.push_back(result);
      }
    auto branch = scf::IfOp::create(host, types, launch, /*addThenBlock=*/true,
                                    /*addElseBlock=*/!types.empty());
    for (auto [old, now] : llvm::zip(given, branch.getResults()))
      old.replaceAllUsesWith(now);
    llvm::erase(cells, Value());
    for (Value cell : cells)
      memref::DeallocOp::create(host, cell);
    host.setInsertionPointToEnd(branch.thenBlock());
    loop->moveBefore(scf::YieldOp::create(host, given));
    if (!types.empty()) {
      host.setInsertionPointToEnd(branch.elseBlock());
      for (auto [value, cell] : llvm::zip(given, cells))
        value = loadResult(cell, value.getType());
      scf::YieldOp::create(host, given);
    }
    sweep(launch, /*all=*/false);
    return serializeLoopsIn(branch);
  }

  Operation *loop, *before;
  ImplicitLocOpBuilder host;
  OwningOpRef<ModuleOp> module;
  ProgramBuilder b;
  ProgramOp program;
  Bindings bindings;
  /// For each result, or null if it is unused.
  Values cells;
  /// The casts that give the numbers of memrefs.
  SmallVector<Operation *> numberings;
};

Outliner::Outliner(ModuleOp module)
    : original(module.clone()), symbols(module), helpers(*original),
      normalize(module.getContext()), clean(module.getContext()),
      check(module.getContext()) {
  // The program is not valid before the last step.
  normalize.enableVerifier(false);
  clean.enableVerifier(false);
  normalize.addNestedPass<ProgramOp>(createNormalizePass());
  clean.addNestedPass<ProgramOp>(createCSEPass());
  clean.addNestedPass<ProgramOp>(createSimplifyPass());
  addCheckPasses(check);
}

LogicalResult Outliner::convert(Attempt &attempt) {
  ProgramOp program = attempt.program;
  if (failed(attempt.copyLoop()) || failed(inlineCalls(program, helpers)))
    return failure();
  copyConstants(program);
  if (failed(lowerToParallel(program)) ||
      failed(normalize.run(*attempt.module)) || failed(attempt.findOrigins()) ||
      failed(prepareLoops(program)) ||
      failed(bindCaptures(program, attempt.host, attempt.bindings)) ||
      failed(convertMemRefs(program)) || failed(clean.run(*attempt.module)) ||
      failed(chooseBufferTypes(program)) || failed(mapLoops(program)))
    return failure();
  narrowIndexes(program);
  if (failed(verify(program)) || failed(clean.run(*attempt.module)))
    return failure();
  attempt.dropUnusedArguments();
  if (attempt.bindings.values.size() + collect<ScratchOp>(program).size() >
      maxParameters)
    return emitError(program.getLoc(), "it takes more than ")
           << maxParameters << " values and memrefs";
  // What compiling would refuse must stay on the host.
  OwningOpRef<ModuleOp> trial = attempt.module->clone();
  return check.run(*trial);
}

LogicalResult Outliner::run(Operation *loop) {
  Attempt attempt(loop);
  if (failed(convert(attempt))) {
    attempt.module = nullptr;
    attempt.sweep(loop, /*all=*/true);
    return failure();
  }
  auto function = loop->getParentOfType<SymbolOpInterface>();
  attempt.program->remove();
  attempt.program.setSymName((function.getName() + "_loop").str());
  symbols.insert(attempt.program, function->getIterator());
  return attempt.commit();
}
