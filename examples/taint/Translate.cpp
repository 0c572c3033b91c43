//===- Translate.cpp - From the LLVM dialect to a taint problem -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A fact says that a local, a parameter or the result is tainted. A block of
// the problem is a stretch of ops on one line, up to a call. Within it, each
// value is just the set of facts at the block's entry that would taint it, so
// only the few values that outlive their block need a fact.
//
//===----------------------------------------------------------------------===//

#include "Translate.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"

#include <map>
#include <set>

using namespace mlir;
using namespace vyre::taint;

namespace {

using Facts = std::set<unsigned>;

constexpr unsigned zeroFact = 0, resultFact = 1, firstParameter = 2;
constexpr unsigned entryBlock = 0, exitBlock = 1;

struct Program {
  const llvm::StringSet<> &sources, &sinks;
  /// The number and the parameters of each function that has a body.
  llvm::StringMap<std::pair<unsigned, ValueRange>> bodies;
  Problem problem;
};

/// "file:line", or nothing.
std::string lineOf(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  if (!place || place.getLine() == 0)
    return "";
  return place.getFilename().str() + ':' + std::to_string(place.getLine());
}

/// Whether a struct is returned through this parameter.
bool holdsResult(Value value) {
  auto parameter = dyn_cast<BlockArgument>(value);
  if (!parameter || !parameter.getOwner()->isEntryBlock())
    return false;
  auto function = cast<LLVM::LLVMFuncOp>(parameter.getOwner()->getParentOp());
  return function.getArgAttr(parameter.getArgNumber(),
                             LLVM::LLVMDialect::getStructRetAttrName()) !=
         nullptr;
}

/// The local or the returned struct that `value` points into, if that is plain
/// to see.
Value localOf(Value value) {
  while (auto element = value.getDefiningOp<LLVM::GEPOp>())
    value = element.getBase();
  return value.getDefiningOp<LLVM::AllocaOp>() || holdsResult(value) ? value
                                                                     : Value();
}

/// Constants, and addresses as such.
bool isNeverTainted(Value value) {
  Operation *op = value.getDefiningOp();
  return op && (isa<LLVM::AllocaOp>(op) ||
                (op->getNumOperands() == 0 && !isa<CallOpInterface>(op)));
}

class FunctionTranslator {
public:
  FunctionTranslator(Program &program, LLVM::LLVMFuncOp function)
      : program(program), problem(program.problem), function(function),
        proc(problem.procs.size()), names(problem.procs.emplace_back()) {}

  void run();

private:
  unsigned addFact(const Twine &name);
  unsigned addBlock();
  unsigned factOf(Value value);
  unsigned keep(Value value);

  Facts current(unsigned fact) const;
  Facts ownTaintOf(Value value);
  Facts taintOf(ValueRange values);
  void taintPointee(Value pointer, const Facts &taint);

  void endBlock();
  void goOnInNewBlock();
  void visit(Block &basicBlock);
  void visit(Operation &op);
  void visitCall(Operation &op, StringRef callee, ValueRange arguments);
  void visitTerminator(Operation &op);

  Program &program;
  Problem &problem;
  LLVM::LLVMFuncOp function;
  unsigned proc;
  Problem::Procedure &names;
  DenseMap<Block *, unsigned> firstBlocks;
  DenseMap<Value, unsigned> facts;
  llvm::StringMap<unsigned> sinkFacts;
  /// Values that stay in their basic block share these facts.
  SmallVector<unsigned> temporaries;
  unsigned usedTemporaries = 0;
  DenseMap<Value, unsigned> remainingUses;

  /// The open block, with the values and the facts that it has set.
  unsigned block = entryBlock;
  std::string line;
  /// A witness starts or ends here, so it stays even if it does nothing.
  unsigned keepsLine = entryBlock;
  llvm::MapVector<Value, Facts> defined;
  std::map<unsigned, Facts> assigned;
};

unsigned FunctionTranslator::addFact(const Twine &name) {
  names.facts.push_back(name.str());
  return names.facts.size() - 1;
}

unsigned FunctionTranslator::addBlock() {
  names.blocks.push_back(line);
  return names.blocks.size() - 1;
}

unsigned FunctionTranslator::factOf(Value value) {
  auto [known, isNew] = facts.try_emplace(value);
  if (isNew)
    known->second = addFact("(temporary)");
  return known->second;
}

/// Gives a fact to a value that outlives the open block.
unsigned FunctionTranslator::keep(Value value) {
  if (value.isUsedOutsideOfBlock(value.getParentBlock()))
    return factOf(value);
  if (usedTemporaries == temporaries.size())
    temporaries.push_back(addFact("(temporary)"));
  return facts[value] = temporaries[usedTemporaries++];
}

Facts FunctionTranslator::current(unsigned fact) const {
  auto found = assigned.find(fact);
  return found == assigned.end() ? Facts{fact} : found->second;
}

Facts FunctionTranslator::ownTaintOf(Value value) {
  if (isNeverTainted(value))
    return {};
  auto *found = defined.find(value);
  return found == defined.end() ? current(factOf(value)) : found->second;
}

/// A pointer into a local is as tainted as that local is when it is used.
Facts FunctionTranslator::taintOf(ValueRange values) {
  Facts taint;
  for (Value value : values) {
    taint.merge(ownTaintOf(value));
    if (Value local = localOf(value))
      taint.merge(current(factOf(local)));
  }
  return taint;
}

/// Other parts of the local keep their taint.
void FunctionTranslator::taintPointee(Value pointer, const Facts &taint) {
  Value local = localOf(pointer);
  if (!local)
    return;
  Facts both = current(factOf(local));
  both.insert(taint.begin(), taint.end());
  assigned[factOf(local)] = both;
}

void FunctionTranslator::endBlock() {
  for (auto &[value, taint] : defined)
    if (remainingUses[value] != 0)
      assigned[keep(value)] = taint;
  for (const auto &[fact, taint] : assigned) {
    if (!taint.contains(fact))
      problem.kill.push_back({proc, block, fact});
    for (unsigned from : taint)
      if (from != fact)
        problem.flow.push_back({proc, block, from, fact});
  }
  names.blocks[block] = line;
  defined.clear();
  assigned.clear();
}

void FunctionTranslator::goOnInNewBlock() {
  endBlock();
  unsigned next = addBlock();
  problem.intra.push_back({proc, block, next});
  block = next;
}

void FunctionTranslator::visitCall(Operation &op, StringRef callee,
                                   ValueRange arguments) {
  auto define = [&](const Facts &taint) {
    for (Value result : op.getResults())
      defined[result] = taint;
  };
  if (program.sinks.contains(callee)) {
    auto [known, isNew] = sinkFacts.try_emplace(callee);
    if (isNew)
      known->second = addFact("argument of " + callee);
    assigned[known->second] = taintOf(arguments);
    goOnInNewBlock();
    keepsLine = block;
    problem.targets.push_back({proc, block, known->second});
  }
  if (program.sources.contains(callee)) {
    for (Value argument : arguments)
      taintPointee(argument, {zeroFact});
    return define({zeroFact});
  }
  auto body = program.bodies.find(callee);
  if (body == program.bodies.end()) {
    // As strcpy and sprintf do, it may copy into its first argument.
    Facts taint = taintOf(arguments);
    if (!arguments.empty())
      taintPointee(arguments.front(), taint);
    return define(taint);
  }

  auto [target, parameters] = body->second;
  unsigned site = problem.calls.size();
  Problem::Crossing call{{proc, block, target, entryBlock, site}};
  for (auto [i, argument] :
       llvm::enumerate(arguments.take_front(parameters.size())))
    for (unsigned from : taintOf(argument))
      call.pairs.push_back({from, firstParameter + unsigned(i)});
  problem.calls.push_back(call);
  define({});
  goOnInNewBlock();
  Problem::Crossing back{{target, exitBlock, proc, block, site}};
  for (Value result : op.getResults())
    if (!result.use_empty())
      back.pairs.push_back({resultFact, factOf(result)});
  for (auto [i, parameter, argument] :
       llvm::enumerate(parameters.take_front(arguments.size()),
                       arguments.take_front(parameters.size())))
    if (Value local = localOf(argument); local && holdsResult(parameter))
      back.pairs.push_back({firstParameter + unsigned(i), factOf(local)});
  problem.returns.push_back(back);
}

void FunctionTranslator::visit(Operation &op) {
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
    return visitCall(op, callee ? callee.getRootReference().getValue() : "",
                     call.getArgOperands());
  }
  // Clang turns these calls into intrinsics, but users know them by name.
  if (isa<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(op))
    return visitCall(op, op.getName().getStringRef().rsplit('.').second,
                     op.getOperands());
  if (auto store = dyn_cast<LLVM::StoreOp>(op)) {
    auto local = store.getAddr().getDefiningOp<LLVM::AllocaOp>();
    Facts taint = taintOf(store.getValue());
    if (local && matchPattern(local.getArraySize(), m_One()) &&
        local.getElemType() == store.getValue().getType())
      assigned[factOf(local)] = taint;
    else
      taintPointee(store.getAddr(), taint);
    return;
  }
  for (Value result : op.getResults()) {
    if (isNeverTainted(result))
      continue;
    Facts taint;
    for (Value operand : op.getOperands())
      taint.merge(localOf(result) ? ownTaintOf(operand) : taintOf(operand));
    defined[result] = taint;
  }
}

void FunctionTranslator::visitTerminator(Operation &op) {
  if (isa<LLVM::ReturnOp>(op)) {
    assigned[resultFact] = taintOf(op.getOperands());
    problem.intra.push_back({proc, block, exitBlock});
    names.blocks[exitBlock] = line;
  }
  auto branch = dyn_cast<BranchOpInterface>(op);
  auto passedTo = [&](unsigned successor) -> ValueRange {
    return branch
               ? branch.getSuccessorOperands(successor).getForwardedOperands()
               : ValueRange();
  };
  for (unsigned i = 0; i < op.getNumSuccessors(); ++i)
    for (Value value : passedTo(i))
      ++remainingUses[value];
  endBlock();

  // Rules apply to all edges of a block, so each phi's edge gets a block.
  unsigned last = block;
  for (auto [i, successor] : llvm::enumerate(op.getSuccessors())) {
    block = last;
    if (ValueRange passed = passedTo(i); !passed.empty()) {
      block = addBlock();
      problem.intra.push_back({proc, last, block});
      std::map<unsigned, Facts> all;
      for (auto [phi, value] : llvm::zip(successor->getArguments(), passed))
        all[factOf(phi)] = taintOf(value);
      assigned = all;
      endBlock();
    }
    problem.intra.push_back({proc, block, firstBlocks[successor]});
  }
}

void FunctionTranslator::visit(Block &basicBlock) {
  block = firstBlocks[&basicBlock];
  usedTemporaries = 0;
  for (Operation &op : basicBlock) {
    std::string next = isa<LLVM::DbgDeclareOp>(op) ? "" : lineOf(&op);
    if (!next.empty() && next != line) {
      if (!assigned.empty() || !defined.empty() || block == keepsLine)
        goOnInNewBlock();
      line = next;
    }
    visit(op);
    for (Value operand : op.getOperands())
      --remainingUses[operand];
  }
  visitTerminator(basicBlock.back());
}

void FunctionTranslator::run() {
  names.name = function.getName();
  line = lineOf(function);
  addFact("-");
  addFact("(result)");
  for (BlockArgument parameter : function.getArguments())
    facts[parameter] =
        addFact("parameter " + Twine(parameter.getArgNumber() + 1));
  addBlock();
  addBlock();
  for (Block &basicBlock : function)
    firstBlocks[&basicBlock] =
        basicBlock.isEntryBlock() ? entryBlock : addBlock();
  function.getBody().walk([&](Operation *op) {
    for (Value result : op->getResults())
      remainingUses[result] = result.getNumUses();
    auto declare = dyn_cast<LLVM::DbgDeclareOp>(op);
    if (declare && localOf(declare.getAddr()) &&
        declare.getVarInfo().getName()) {
      unsigned fact = factOf(localOf(declare.getAddr()));
      names.facts[fact] = declare.getVarInfo().getName().str();
    }
  });
  for (Block &basicBlock : function)
    visit(basicBlock);
}

} // namespace

Problem vyre::taint::translate(ModuleOp module,
                               const llvm::StringSet<> &sources,
                               const llvm::StringSet<> &sinks) {
  Program program{sources, sinks};
  SmallVector<LLVM::LLVMFuncOp> functions;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal())
      continue;
    program.bodies[function.getName()] = {functions.size(),
                                          function.getArguments()};
    functions.push_back(function);
  }
  for (LLVM::LLVMFuncOp function : functions)
    FunctionTranslator(program, function).run();
  return std::move(program.problem);
}
