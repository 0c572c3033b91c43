//===- Taint.cpp - Runs the taint analysis, and reports -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/PassOptions.h"
#include "libraries/ifds/passes/Queries.h"
#include "libraries/ifds/passes/taint/Flows.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

std::string vyre::getFunctionName(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  function = function ? function : op->getParentOfType<FunctionOpInterface>();
  return function ? demangleName(function.getName()) : "";
}

struct TaintAnalysis::State {
  State(Operation *module, Library library, const rt::DeviceOptions &device)
      : memory(module, std::move(library), /*isWholeProgram=*/true),
        device(device) {}

  TaintFlow describe(Operation *call, ArrayRef<dataflow::Step> witness);

  Memory memory;
  rt::DeviceOptions device;
  std::optional<Calls> calls;
  std::optional<TaintFlows> flows;
  std::vector<TaintGap> gaps;
};

FailureOr<TaintAnalysis> TaintAnalysis::prepare(Operation *module,
                                                const TaintOptions &options) {
  FailureOr<llvm::StringMap<Roles>> roles = assignRoles(module, options);
  if (failed(roles))
    return failure();
  FailureOr<Library> library =
      Library::load(module->getContext(), options.libraries);
  if (failed(library))
    return failure();
  library->modelsWrappers = true;
  for (const auto &[name, role] : *roles)
    if (role.source)
      library->sources.insert(name);
  // The user has said what these do, so they let nothing escape.
  for (FunctionOpInterface function : getFunctions(module)) {
    auto role = roles->find(function.getName());
    if (role == roles->end() || library->find(function.getName()))
      continue;
    if (function.isExternal())
      library->assume(function.getName(),
                      role->second.sink && !role->second.sanitizer
                          ? "result = new; writes result; writes 0; deep"
                          : "result = new; deep");
    else if (role->second.sanitizer.isWhole)
      library->returnsNew.insert(function.getName());
  }

  auto state =
      std::make_shared<State>(module, std::move(*library), options.device);
  if (failed(state->memory.solve(options.device)))
    return failure();
  state->calls.emplace(state->memory);
  state->flows.emplace(state->memory, *state->calls, std::move(*roles));
  state->gaps = state->flows->findGaps();
  return TaintAnalysis(state);
}

/// A temporary is left out if its line has a better step.
TaintFlow TaintAnalysis::State::describe(Operation *call,
                                         ArrayRef<dataflow::Step> witness) {
  const TaintFlows::Sink &sink = flows->sinks[call];
  TaintFlow flow{call, sink.name};
  auto lineOf = [](Operation *op) {
    FileLineColLoc line = getSourceLine(op->getLoc());
    return line ? std::pair(line.getFilename(), line.getLine())
                : std::pair(StringAttr(), 0u);
  };
  auto add = [&](Operation *op, StringRef name) {
    TaintFlow::Step *last = flow.path.empty() ? nullptr : &flow.path.back();
    bool hasLine = lineOf(op).first != nullptr;
    bool isSameLine = last && lineOf(last->op) == lineOf(op);
    if (isSameLine && last->name == temporaryName)
      *last = {op, name.str()};
    else if (last && !hasLine && isa<FunctionOpInterface>(last->op) &&
             isa<LLVM::StoreOp>(op) && name != temporaryName)
      last->name = name;
    else if (!last || (hasLine && !isSameLine) ||
             (name != temporaryName && name != last->name))
      flow.path.push_back({op, name.str()});
  };
  for (auto [op, fact] : witness) {
    // A parameter stands at its function, and not at the call.
    auto parameter = dyn_cast_if_present<BlockArgument>(fact.getValue());
    if (parameter && parameter.getOwner()->isEntryBlock() &&
        isa<CallOpInterface>(op)) {
      add(op, temporaryName);
      op = parameter.getOwner()->getParentOp();
    }
    add(op, flows->getName(fact));
  }
  if (witness.empty())
    flow.path.push_back({call, flows->getName(sink.fact)});
  return flow;
}

FailureOr<std::vector<TaintFlow>> TaintAnalysis::solve() {
  FailureOr<dataflow::Solution> solution =
      dataflow::solve(*state->flows, state->memory.module, state->device);
  if (failed(solution))
    return failure();
  std::vector<TaintFlow> found;
  for (const auto &[call, sink] : state->flows->sinks)
    if (solution->holdsAfter(call, sink.fact))
      found.push_back(
          state->describe(call, solution->getWitnessAfter(call, sink.fact)));
  return found;
}

FailureOr<dataflow::Export> TaintAnalysis::exportProblem() {
  return dataflow::exportProblem(*state->flows, state->memory.module);
}

size_t TaintAnalysis::getSinkCount() const {
  return state->flows->sinks.size();
}
ArrayRef<TaintGap> TaintAnalysis::getGaps() const { return state->gaps; }

namespace {

class TaintPass : public PointerPass<TaintPass> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TaintPass)

  TaintPass() = default;
  TaintPass(const TaintPass &other) : PointerPass(other) {}

  StringRef getName() const override { return "TaintPass"; }
  StringRef getArgument() const override { return "vyre-taint"; }
  StringRef getDescription() const override {
    return "Warn at each call of a sink that a source's data reaches";
  }

  void runOnOperation() override {
    auto list = [](ArrayRef<std::string> given) { return given.vec(); };
    FailureOr<TaintAnalysis> taint =
        TaintAnalysis::prepare(getOperation(), {list(sources),
                                                list(sinks),
                                                list(sanitizers),
                                                list(libraries),
                                                allowsMissing,
                                                {device}});
    if (failed(taint))
      return signalPassFailure();
    FailureOr<std::vector<TaintFlow>> flows = taint->solve();
    if (failed(flows))
      return signalPassFailure();
    for (const TaintFlow &flow : *flows) {
      InFlightDiagnostic warning = emitWarning(flow.call->getLoc())
                                   << "tainted data reaches '" << flow.sink
                                   << "'";
      for (const TaintFlow::Step &step : llvm::drop_end(flow.path))
        warning.attachNote(step.op->getLoc()) << "taints " << step.name;
    }
    for (const TaintGap &gap : taint->getGaps())
      emitRemark(gap.op->getLoc()) << gap.message;
    markAllAnalysesPreserved();
  }

private:
  ListOption<std::string> sources{*this, "source",
                                  llvm::cl::desc("NAME or NAME:K")};
  ListOption<std::string> sinks{*this, "sink",
                                llvm::cl::desc("NAME or NAME:K")};
  ListOption<std::string> sanitizers{*this, "sanitizer",
                                     llvm::cl::desc("NAME or NAME:K")};
  Option<bool> allowsMissing{
      *this, "allow-missing",
      llvm::cl::desc("Accept some names that are absent")};
};

} // namespace

void vyre::registerTaintPass() { PassRegistration<TaintPass>(); }
