//===- Saturate.cpp - Equality saturation as a pass -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Passes/Saturate.h"

#include "Vyre/Runtime/EGraph/Saturation.h"
#include "libraries/egraph/passes/Inputs.h"
#include "libraries/egraph/passes/Interpreter.h"
#include "libraries/egraph/passes/Linalg.h"

#include "mlir/IR/Remarks.h"
#include "mlir/IR/Threading.h"

#include <mutex>

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {

/// The blocks with pure ops that one thread may work on, inner ones first.
using Scope = std::vector<Block *>;

struct Survey {
  /// By how many ops that are isolated from above stand around them.
  std::vector<std::vector<Scope>> scopes;
  Sightings sightings;
  size_t blocks = 0;

  void addScope(Operation *op, size_t depth) {
    Scope scope;
    addBlocks(op, depth, scope);
    blocks += scope.size();
    scopes.resize(std::max(scopes.size(), depth + 1));
    if (!scope.empty())
      scopes[depth].push_back(std::move(scope));
  }

  void addBlocks(Operation *parent, size_t depth, Scope &scope) {
    for (Region &region : parent->getRegions())
      for (Block &block : llvm::reverse(region)) {
        bool hasNodes = false;
        for (Operation &op : block) {
          bool isNode = isNodeOp(&op);
          hasNodes |= isNode;
          Sighting &seen = sightings[op.getName()];
          (isNode ? seen.isEverPure : seen.hasEffects) = true;
          seen.operandCounts.insert(op.getNumOperands());
          seen.resultCounts.insert(op.getNumResults());
          if (isNode || hasImpliedBody(op.getName()))
            continue;
          if (op.mightHaveTrait<OpTrait::IsIsolatedFromAbove>() &&
              op.isRegistered())
            addScope(&op, depth + 1);
          else
            addBlocks(&op, depth, scope);
        }
        if (hasNodes)
          scope.push_back(&block);
      }
  }
};

class SaturatePass : public PassWrapper<SaturatePass, OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SaturatePass)

  explicit SaturatePass(SaturateOptions given) : options(std::move(given)) {
    patterns = ArrayRef(options.patterns);
    costs = options.costs;
    nodeLimit = options.nodeLimit;
    iterationLimit = options.iterationLimit;
  }
  SaturatePass(const SaturatePass &other)
      : PassWrapper(other), options(other.options), inputs(other.inputs) {}

  StringRef getName() const override { return "SaturatePass"; }
  StringRef getArgument() const override { return "vyre-saturate"; }
  StringRef getDescription() const override {
    return "Make pure ops cheaper, by equality saturation with PDL patterns";
  }

  LogicalResult initialize(MLIRContext *context) override {
    options.patterns.assign(patterns.begin(), patterns.end());
    options.costs = costs;
    // Only the files say which dialects are needed, and no pass runs yet.
    context->exitMultiThreadedExecution();
    inputs = SaturateInputs::load(options, context);
    context->enterMultiThreadedExecution();
    return success(inputs != nullptr);
  }

  void runOnOperation() override {
    if (failed(run()))
      signalPassFailure();
  }

private:
  LogicalResult run();
  LogicalResult optimizeAll(const Survey &survey,
                            ArrayRef<GraphPattern> compiled);
  LogicalResult optimize(Block &block, Interpreter &interpreter, bool explains);
  rt::Result<rt::egraph::SaturationReport> saturate(OpGraph &graph,
                                                    Interpreter &interpreter);

  ListOption<std::string> patterns{
      *this, "patterns",
      llvm::cl::desc("Files of PDL patterns, builtin:arith or builtin:matmul")};
  Option<std::string> costs{*this, "costs",
                            llvm::cl::desc("A JSON file of costs by op name")};
  Option<unsigned> nodeLimit{
      *this, "node-limit",
      llvm::cl::desc("The nodes that a block's e-graph may gain")};
  Option<unsigned> iterationLimit{*this, "iteration-limit",
                                  llvm::cl::desc("The iterations for a block")};

  SaturateOptions options;
  std::shared_ptr<const SaturateInputs> inputs;
  /// The nodes that any block may gain, however small it is.
  size_t share = 0;
  /// The blocks that have reached their node limit.
  llvm::DenseSet<Block *> starved;
  /// Matches the e-graphs that are large, and is opened for the first.
  std::optional<rt::Primitives> primitives;
  /// For those two.
  std::mutex mutex;
};

} // namespace

rt::Result<rt::egraph::SaturationReport>
SaturatePass::saturate(OpGraph &graph, Interpreter &interpreter) {
  size_t nodes = graph.nodeCount();
  rt::egraph::SaturationOptions limits{
      .limits = {iterationLimit,
                 nodes + (nodeLimit ? nodeLimit : std::max(share, 4 * nodes))},
      .backoff = rt::egraph::Backoff{uint32_t(1000 + 4 * nodes)}};
  std::span<const rt::egraph::Rule> rules = interpreter.rulesFor(graph);
  if (limits.limits.nodes < limits.deviceNodes)
    return graph.saturateWith(rules, limits);
  std::unique_lock lock(mutex);
  if (!primitives) {
    VYRE_LET(device, rt::Device::open(
                         {rt::DeviceKind::Cpu, getContext().getNumThreads()}));
    primitives.emplace(device);
  }
  rt::Primitives shared = *primitives;
  lock.unlock();
  return saturateWith(shared, graph, rules, limits);
}

LogicalResult SaturatePass::optimize(Block &block, Interpreter &interpreter,
                                     bool explains) {
  Operation *parent = block.getParentOp();
  auto own = std::make_unique<BlockGraph>(block, explains);
  rt::Result<rt::egraph::SaturationReport> report =
      saturate(own->graph, interpreter);
  if (auto conflict = own->graph.conflict; conflict && explains)
    return emitError(parent->getLoc(), own->blame(*conflict));
  if (own->graph.conflict) {
    own.reset();
    return optimize(block, interpreter, /*explains=*/true);
  }
  if (!report)
    return report.error().message.empty()
               ? failure()
               : emitError(parent->getLoc(), report.error().message);
  if (explains && report->stop != rt::egraph::StopReason::Saturated)
    remark::missed(parent->getLoc(),
                   remark::RemarkOpts::name("limit").category("saturate"))
        << StringRef("a block stopped at its " +
                     std::string(nameOf(report->stop)) + ", with " +
                     std::to_string(report->nodes) + " nodes");
  if (std::lock_guard lock(mutex);
      report->stop == rt::egraph::StopReason::NodeLimit)
    starved.insert(&block);
  FailureOr<bool> gains = own->choose(inputs->costOf);
  if (!gains.value_or(false))
    return gains;
  if (explains)
    own->explainChoices();
  own->rewrite();
  return success();
}

static bool wantsRemarks(Location loc) {
  auto options = remark::RemarkOpts::name("").category("saturate");
  auto passed = remark::passed(loc, options),
       missed = remark::missed(loc, options);
  bool isWanted = passed || missed;
  // Neither is made.
  passed = {};
  missed = {};
  return isWanted;
}

LogicalResult SaturatePass::run() {
  Survey survey;
  survey.addScope(getOperation(), 0);

  std::vector<pdl::PatternOp> sources;
  for (const OwningOpRef<ModuleOp> &module : inputs->modules)
    module.get().walk([&](pdl::PatternOp pattern) {
      sources.push_back(pattern);
      noteCreatedOps(pattern, survey.sightings);
    });
  std::vector<GraphPattern> compiled;
  bool isTaken = true;
  for (pdl::PatternOp source : sources)
    isTaken &= succeeded(
        compilePattern(source, survey.sightings, inputs->natives, compiled));
  if (!isTaken)
    return failure();

  // Products are worth a longer search, which also comes to an end.
  constexpr size_t total = 100'000;
  size_t most =
      llvm::is_contained(patterns, "builtin:matmul") ? total : total / 10;
  auto shareOf = [&](size_t blocks) {
    return std::min(most, total / std::max<size_t>(blocks, 1));
  };
  starved.clear();
  share = shareOf(survey.blocks);
  if (failed(optimizeAll(survey, compiled)))
    return failure();
  // What the others did not need goes to the blocks that ran out.
  if (nodeLimit != 0 || starved.empty() ||
      shareOf(starved.size()) < 4 * std::max<size_t>(share, 100))
    return success();
  share = shareOf(starved.size());
  for (std::vector<Scope> &scopes : survey.scopes)
    for (Scope &scope : scopes)
      std::erase_if(scope,
                    [&](Block *block) { return !starved.contains(block); });
  return optimizeAll(survey, compiled);
}

LogicalResult SaturatePass::optimizeAll(const Survey &survey,
                                        ArrayRef<GraphPattern> compiled) {
  // Remarks come in order if there is one thread.
  bool explains = wantsRemarks(getOperation()->getLoc());
  for (ArrayRef<Scope> scopes : llvm::reverse(survey.scopes)) {
    size_t shares = std::min<size_t>(
        scopes.size(), explains ? 1 : 8 * getContext().getNumThreads());
    auto work = [&](size_t i) {
      Interpreter interpreter(compiled);
      for (size_t at = i * scopes.size() / shares;
           at < (i + 1) * scopes.size() / shares; ++at)
        for (Block *block : scopes[at])
          if (failed(optimize(*block, interpreter, explains)))
            return failure();
      return success();
    };
    if (failed(failableParallelForEachN(&getContext(), 0, shares, work)))
      return failure();
  }
  return success();
}

std::unique_ptr<Pass> vyre::createSaturatePass(SaturateOptions options) {
  return std::make_unique<SaturatePass>(std::move(options));
}

void vyre::registerSaturatePass(SaturateOptions defaults) {
  registerPass([defaults = std::move(defaults)] {
    return createSaturatePass(defaults);
  });
}
