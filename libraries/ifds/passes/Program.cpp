//===- Program.cpp - Follows control flow, and records the rules ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Program.h"
#include "libraries/ifds/passes/Queries.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace vyre::dataflow;
using namespace vyre::detail;

namespace {

class Recorder {
public:
  Recorder(Program &program, Analysis &analysis, bool splitsLines)
      : program(program), analysis(analysis), splitsLines(splitsLines) {}

  void run(Operation *module);

private:
  uint32_t numberOf(uint32_t owner, Fact fact);
  Program::Range addRules(const Flow &flow, uint32_t from, uint32_t to);
  void act(Operation *op, const Flow &flow);

  uint32_t addStretch(Operation *op);
  uint32_t stretchOf(Block *block);
  void open(uint32_t stretch);
  void link(uint32_t from, uint32_t to) {
    program.stretches[from].successors.push_back(to);
  }
  void goOnIn(uint32_t stretch) {
    link(current, stretch);
    open(stretch);
  }
  Program::Point here() const {
    return {current, uint32_t(program.actions.size())};
  }
  /// An edge from the end of `from`, on which `op` passes values.
  void branch(uint32_t from, Operation *op, ValueRange values,
              ValueRange inputs, uint32_t to);
  void branchToRegions(RegionBranchOpInterface parent, RegionBranchPoint point,
                       Operation *op);

  void addCall(Operation *call, FunctionOpInterface callee,
               uint32_t returnSite);
  void visitEntries(Operation *module);
  void visit(FunctionOpInterface function);
  void visit(Region &region);
  void visit(Operation *op);
  void visitRegions(Operation *op);
  void visitLast(Operation *op);

  Program &program;
  Analysis &analysis;
  bool splitsLines;
  DenseMap<Operation *, uint32_t> procOf;
  DenseMap<Block *, uint32_t> firstStretches;
  /// Where the regions of an op lead when they end.
  DenseMap<Operation *, uint32_t> afterRegions;
  uint32_t proc = 0, current = 0, exit = 0, junction = 0;
  FileLineColLoc line;
};

} // namespace

uint32_t Recorder::numberOf(uint32_t owner, Fact fact) {
  auto [known, isNew] = program.procs[owner].numbers.try_emplace(
      fact.getBits(), program.facts.size());
  if (isNew)
    program.facts.push_back(fact);
  return known->second;
}

Program::Range Recorder::addRules(const Flow &flow, uint32_t from,
                                  uint32_t to) {
  uint32_t begin = program.rules.size();
  for (Fact fact : flow.kills)
    program.rules.push_back({Program::none, numberOf(to, fact)});
  for (auto [source, target] : flow.copies)
    program.rules.push_back({numberOf(from, source), numberOf(to, target)});
  return {begin, uint32_t(program.rules.size())};
}

void Recorder::act(Operation *op, const Flow &flow) {
  if (flow.kills.empty() && flow.copies.empty())
    return;
  program.actions.push_back({op, addRules(flow, proc, proc)});
  program.stretches[current].actions.end = program.actions.size();
}

uint32_t Recorder::addStretch(Operation *op) {
  program.stretches.push_back({proc, op});
  return program.stretches.size() - 1;
}

uint32_t Recorder::stretchOf(Block *block) {
  auto [known, isNew] = firstStretches.try_emplace(block);
  if (isNew)
    known->second =
        addStretch(block->empty() ? block->getParentOp() : &block->front());
  return known->second;
}

void Recorder::open(uint32_t stretch) {
  current = stretch;
  uint32_t action = program.actions.size(), crossing = program.crossings.size();
  program.stretches[stretch].actions = {action, action};
  program.stretches[stretch].crossings = {crossing, crossing};
  if (splitsLines)
    line = getSourceLine(program.stretches[stretch].op->getLoc());
}

void Recorder::branch(uint32_t from, Operation *op, ValueRange values,
                      ValueRange inputs, uint32_t to) {
  Flow flow;
  for (auto [value, input] : llvm::zip(values, inputs))
    analysis.pass(op, value, input, flow);
  current = from;
  if (!flow.kills.empty() || !flow.copies.empty()) {
    goOnIn(addStretch(op));
    act(op, flow);
  }
  link(current, to);
}

void Recorder::branchToRegions(RegionBranchOpInterface parent,
                               RegionBranchPoint point, Operation *op) {
  SmallVector<RegionSuccessor> successors;
  parent.getSuccessorRegions(point, successors);
  uint32_t from = current;
  for (RegionSuccessor successor : successors) {
    Region *region = successor.getSuccessor();
    branch(from, op, parent.getSuccessorOperands(point, successor),
           successor.getSuccessorInputs(),
           region && !region->empty() ? stretchOf(&region->front())
                                      : afterRegions[parent]);
  }
}

void Recorder::addCall(Operation *call, FunctionOpInterface callee,
                       uint32_t returnSite) {
  uint32_t target = procOf.at(callee);
  Flow enter, leave;
  analysis.enter(call, callee, enter);
  analysis.leave(call, callee, leave);
  enter.kills.clear();
  leave.kills.clear();
  for (auto &[from, to] : leave.copies)
    if (auto result = dyn_cast_if_present<OpResult>(to.getValue());
        result && result.getOwner() == call)
      to = Program::landing(result.getResultNumber());
  program.crossings.push_back({call, here(), target, returnSite,
                               addRules(enter, proc, target),
                               addRules(leave, target, proc)});
  program.stretches[current].crossings.end = program.crossings.size();
}

void Recorder::visitEntries(Operation *module) {
  Entries entries = analysis.getEntries(module);
  auto callRepeated = [&] {
    for (FunctionOpInterface function : entries.repeated)
      if (procOf.contains(function))
        addCall(module, function, current);
  };
  goOnIn(addStretch(module));
  callRepeated();
  if (!procOf.contains(entries.main))
    return;
  goOnIn(addStretch(module));
  uint32_t afterMain = addStretch(module);
  addCall(module, entries.main, afterMain);
  goOnIn(afterMain);
  callRepeated();
}

void Recorder::visitRegions(Operation *op) {
  uint32_t after = addStretch(op);
  if (auto parent = dyn_cast<RegionBranchOpInterface>(op)) {
    afterRegions[op] = after;
    branchToRegions(parent, RegionBranchPoint::parent(), op);
  } else {
    link(current, after);
    for (Region &region : op->getRegions())
      if (!region.empty())
        link(current, stretchOf(&region.front()));
  }
  for (Region &region : op->getRegions())
    visit(region);
  open(after);
}

void Recorder::visit(Operation *op) {
  if (splitsLines)
    if (FileLineColLoc own = getSourceLine(op->getLoc());
        own && (!line || own.getLine() != line.getLine()))
      goOnIn(addStretch(op));
  Program::Point before = here();
  Callees callees;
  if (auto call = dyn_cast<CallOpInterface>(op))
    callees = analysis.getCallees(call);
  llvm::erase_if(callees.functions,
                 [&](Operation *callee) { return !procOf.contains(callee); });
  bool hasCallees = !callees.functions.empty();
  bool hasRegions = op->getNumRegions() != 0;
  uint32_t head = Program::none;
  if ((hasCallees && callees.repeat) ||
      (hasRegions && !isa<RegionBranchOpInterface>(op))) {
    goOnIn(head = addStretch(op));
    afterRegions[op] = head;
  }

  Flow flow;
  for (Value result : op->getResults())
    flow.kill(result);
  analysis.transfer(op, flow);
  bool ends = hasCallees || !flow.watches.empty();
  uint32_t next = ends ? addStretch(op) : Program::none;
  for (FunctionOpInterface callee : callees.functions)
    addCall(op, callee, next);
  act(op, flow);
  for (Fact fact : flow.watches)
    program.watched.emplace_back(next, numberOf(proc, fact));
  if (ends)
    goOnIn(next);
  if (hasCallees) {
    Flow land;
    for (OpResult result : op->getResults()) {
      land.copy(Program::landing(result.getResultNumber()), result);
      land.kill(Program::landing(result.getResultNumber()));
    }
    act(op, land);
    if (callees.repeat) {
      link(current, head);
      goOnIn(addStretch(op));
    }
  }
  if (hasRegions)
    visitRegions(op);

  Flow last;
  analysis.resume(op, last);
  act(op, last);
  if (last.mayLeave)
    link(current, exit);
  if (last.mayJump)
    link(current, junction);
  if (last.mayLeave || last.mayJump || last.receivesJumps)
    goOnIn(addStretch(op));
  if (last.receivesJumps)
    link(junction, current);
  program.points[op] = {before, here()};
}

void Recorder::visitLast(Operation *op) {
  Operation *parent = op->getParentOp();
  uint32_t from = current;
  if (op->getNumSuccessors() != 0) {
    auto jump = dyn_cast<BranchOpInterface>(op);
    for (auto [i, successor] : llvm::enumerate(op->getSuccessors())) {
      ValueRange values =
          jump ? ValueRange(jump.getSuccessorOperands(i).getForwardedOperands())
               : ValueRange();
      branch(from, op, values,
             successor->getArguments().take_back(values.size()),
             stretchOf(successor));
    }
  } else if (isReturn(op)) {
    Flow flow;
    for (OpOperand &operand : op->getOpOperands())
      analysis.pass(op, operand.get(), Fact::result(operand.getOperandNumber()),
                    flow);
    act(op, flow);
    link(current, exit);
  } else if (auto owner = dyn_cast<RegionBranchOpInterface>(parent);
             owner && isa<RegionBranchTerminatorOpInterface>(op)) {
    branchToRegions(owner, cast<RegionBranchTerminatorOpInterface>(op), op);
  } else if (!isa<FunctionOpInterface>(parent)) {
    link(from, afterRegions[parent]);
    if (owner)
      for (Region &region : parent->getRegions())
        if (!region.empty())
          link(from, stretchOf(&region.front()));
  }
}

void Recorder::visit(Region &region) {
  for (Block &block : region) {
    open(stretchOf(&block));
    for (Operation &op : block)
      if (!isa<FunctionOpInterface>(op))
        visit(&op);
    if (!block.empty())
      visitLast(&block.back());
  }
}

void Recorder::visit(FunctionOpInterface function) {
  Flow flow;
  analysis.start(function, flow);
  act(function, flow);
  junction = addStretch(function);
  link(current, stretchOf(&function.front()));
  visit(function.getFunctionBody());
}

void Recorder::run(Operation *module) {
  program.procs.push_back({module});
  for (FunctionOpInterface function : getFunctions(module))
    if (!function.isExternal()) {
      procOf[function] = program.procs.size();
      program.procs.push_back({function});
    }
  for (proc = 0; proc < program.procs.size(); ++proc) {
    Program::Procedure &own = program.procs[proc];
    own.zero = numberOf(proc, Fact());
    own.stretches.begin = addStretch(own.op);
    exit = addStretch(own.op);
    open(own.stretches.begin);
    if (proc == 0)
      visitEntries(module);
    else
      visit(cast<FunctionOpInterface>(own.op));
    own.stretches.end = program.stretches.size();
  }
}

Program::Program(Analysis &analysis, Operation *module, bool splitsLines) {
  Recorder(*this, analysis, splitsLines).run(module);
}
