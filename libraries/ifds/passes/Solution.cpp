//===- Solution.cpp - Solves, and answers by value and op -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The solver knows only the starts of stretches. What holds within one, and
// which op made it hold, comes from replaying its actions.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/passes/Program.h"
#include "libraries/ifds/passes/Queries.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::dataflow;
using vyre::detail::reportAt;

namespace {

/// The facts that hold at a point, and how each came to.
class Replay {
public:
  Replay(const Program &program, Program::Point point, ArrayRef<uint32_t> start)
      : program(program) {
    for (uint32_t fact : start)
      add({fact, nullptr, Program::none});
    for (uint32_t i = program.stretches[point.stretch].actions.begin;
         i < point.action; ++i) {
      const Program::Action &action = program.actions[i];
      SmallVector<Link> made;
      for (auto [from, to] : program.rulesOf(action.rules))
        if (holds(from))
          made.push_back({to, action.op, holding[from]});
      for (auto [from, to] : program.rulesOf(action.rules))
        if (from == Program::none)
          holding.erase(to);
      for (const Link &link : made)
        add(link);
    }
  }

  bool holds(uint32_t fact) const {
    return fact != Program::none && holding.contains(fact);
  }
  /// Appends the steps to `fact`, last first. Gives the fact at the start.
  uint32_t traceBack(uint32_t fact, std::vector<Step> &steps) const {
    const Link *link = &links[holding.at(fact)];
    for (; link->op; link = &links[link->before])
      steps.push_back({link->op, program.facts[link->fact]});
    return link->fact;
  }
  SmallVector<Fact> getFacts() const {
    SmallVector<uint32_t> numbers(llvm::make_first_range(holding));
    llvm::sort(numbers);
    SmallVector<Fact> facts;
    for (uint32_t number : numbers)
      if (Fact fact = program.facts[number]; fact != Fact())
        facts.push_back(fact);
    return facts;
  }

private:
  struct Link {
    uint32_t fact;
    Operation *op;
    uint32_t before;
  };
  void add(const Link &link) {
    if (holding.try_emplace(link.fact, links.size()).second)
      links.push_back(link);
  }

  const Program &program;
  std::vector<Link> links;
  DenseMap<uint32_t, uint32_t> holding;
};

} // namespace

struct Solution::State {
  rt::Status solve(const rt::DeviceOptions &options);
  Replay replay(Program::Point point) const;
  std::optional<Program::Point> pointOf(Operation *op, bool isAfter) const;
  uint32_t numberOf(Program::Point point, Fact fact) const;
  bool holds(Operation *op, bool isAfter, Fact fact) const;
  void traceEdge(rt::ifds::Node from, rt::ifds::Node to,
                 std::vector<Step> &steps) const;
  std::vector<Step> trace(Operation *op, bool isAfter, Fact fact) const;

  Analysis &analysis;
  Program program;
  rt::ifds::Layout layout = {};
  std::vector<uint32_t> reached = {};
  std::optional<rt::ifds::Witnesses> witnesses = {};
};

rt::Status Solution::State::solve(const rt::DeviceOptions &options) {
  VYRE_LET(problem, program.makeProblem());
  layout = problem.layout;
  VYRE_LET(device, rt::Device::open(options));
  VYRE_LET(tables, rt::ifds::upload(device, problem.tables));
  VYRE_LET(graph, rt::ifds::Supergraph::explode(rt::Primitives(device), layout,
                                                tables));
  VYRE_LET(solver, rt::ifds::Solver::prepare(graph));
  VYRE_TRY(solver.solve(problem.seeds));
  VYRE_LET(bits, solver.reached().download());
  reached = std::move(bits);
  VYRE_LET(found, solver.witnesses());
  witnesses = found;
  return {};
}

Replay Solution::State::replay(Program::Point point) const {
  const Program::Procedure &proc =
      program.procs[program.stretches[point.stretch].proc];
  uint32_t node = *layout.numberOf(program.nodeOf(point.stretch, proc.zero));
  SmallVector<uint32_t> start;
  for (uint32_t fact : proc.columns) {
    if (reached[node / 32] >> (node % 32) & 1)
      start.push_back(fact);
    ++node;
  }
  return {program, point, start};
}

std::optional<Program::Point> Solution::State::pointOf(Operation *op,
                                                       bool isAfter) const {
  auto found = program.points.find(op);
  if (found == program.points.end())
    return std::nullopt;
  return isAfter ? found->second.second : found->second.first;
}

uint32_t Solution::State::numberOf(Program::Point point, Fact fact) const {
  return program.procs[program.stretches[point.stretch].proc].numbers.lookup_or(
      fact.getBits(), Program::none);
}

bool Solution::State::holds(Operation *op, bool isAfter, Fact fact) const {
  std::optional<Program::Point> point = pointOf(op, isAfter);
  return point && replay(*point).holds(numberOf(*point, fact));
}

void Solution::State::traceEdge(rt::ifds::Node from, rt::ifds::Node to,
                                std::vector<Step> &steps) const {
  const Program::Procedure &source = program.procs[from.proc],
                           &target = program.procs[to.proc];
  uint32_t before = source.columns[from.fact], after = target.columns[to.fact];
  uint32_t number = source.stretches.begin + from.block;
  const Program::Stretch &stretch = program.stretches[number];
  if (from.block == Program::exitBlock) {
    Operation *call = program.stretches[target.stretches.begin + to.block].op;
    if (!Program::isLanding(program.facts[after]))
      steps.push_back({to.proc == 0 ? source.op : call, program.facts[after]});
  } else if (to.block == Program::entryBlock) {
    for (uint32_t i = stretch.crossings.begin; i < stretch.crossings.end; ++i) {
      const Program::Crossing &crossing = program.crossings[i];
      if (crossing.callee != to.proc)
        continue;
      Replay atCall(program, crossing.from, before);
      for (auto [argument, parameter] : program.rulesOf(crossing.enter))
        if (parameter == after && atCall.holds(argument)) {
          steps.push_back({from.proc == 0 ? target.op : crossing.call,
                           program.facts[after]});
          atCall.traceBack(argument, steps);
          return;
        }
    }
  } else if (before != after) {
    Replay(program, {number, stretch.actions.end}, before)
        .traceBack(after, steps);
  }
}

std::vector<Step> Solution::State::trace(Operation *op, bool isAfter,
                                         Fact fact) const {
  if (!holds(op, isAfter, fact))
    return {};
  Program::Point point = *pointOf(op, isAfter);
  std::vector<Step> steps;
  uint32_t first = replay(point).traceBack(numberOf(point, fact), steps);
  rt::ifds::Node to = program.nodeOf(point.stretch, first);
  if (to.fact != 0) {
    auto path = witnesses->pathTo(*layout.numberOf(to));
    if (!path)
      return {};
    for (uint32_t node : llvm::drop_begin(llvm::reverse(*path))) {
      if (to.fact == 0)
        break;
      rt::ifds::Node from = layout.nodeAt(node);
      traceEdge(from, to, steps);
      to = from;
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

Solution::Solution(std::unique_ptr<State> state) : state(std::move(state)) {}
Solution::Solution(Solution &&) noexcept = default;
Solution &Solution::operator=(Solution &&) noexcept = default;
Solution::~Solution() = default;

bool Solution::holdsBefore(Operation *op, Fact fact) const {
  return state->holds(op, /*isAfter=*/false, fact);
}

bool Solution::holdsAfter(Operation *op, Fact fact) const {
  return state->holds(op, /*isAfter=*/true, fact);
}

SmallVector<Fact> Solution::getFactsBefore(Operation *op) const {
  std::optional<Program::Point> point = state->pointOf(op, /*isAfter=*/false);
  return point ? state->replay(*point).getFacts() : SmallVector<Fact>();
}

std::vector<Step> Solution::getWitnessBefore(Operation *op, Fact fact) const {
  return state->trace(op, /*isAfter=*/false, fact);
}

std::vector<Step> Solution::getWitnessAfter(Operation *op, Fact fact) const {
  return state->trace(op, /*isAfter=*/true, fact);
}

void Solution::explain(InFlightDiagnostic &diagnostic,
                       ArrayRef<Step> witness) const {
  for (auto [i, step] : llvm::enumerate(witness))
    diagnostic.attachNote(step.op->getLoc())
        << (i == 0 ? "starts at " : "reaches ")
        << state->analysis.getName(step.fact);
}

uint32_t Solution::getNodeCount() const { return state->layout.nodeCount(); }

FailureOr<Solution> dataflow::solve(Analysis &analysis, Operation *module,
                                    const rt::DeviceOptions &device) {
  auto state = std::make_unique<Solution::State>(Solution::State{
      analysis, Program(analysis, module, /*splitsLines=*/false)});
  if (rt::Status solved = state->solve(device); !solved)
    return emitError(module->getLoc()) << solved.error().message;
  return Solution(std::move(state));
}

FailureOr<Export> dataflow::exportProblem(Analysis &analysis,
                                          Operation *module) {
  Program program(analysis, module, /*splitsLines=*/true);
  FailureOr<rt::ifds::Problem> problem =
      reportAt(module, program.makeProblem());
  if (failed(problem))
    return failure();
  Export result{std::move(*problem)};
  rt::ifds::Names &names = result.problem.names;
  for (const Program::Procedure &proc : program.procs) {
    auto function = dyn_cast<FunctionOpInterface>(proc.op);
    names.procs.emplace_back(function ? function.getName() : "(outside)");
    auto &blocks = names.blocks.emplace_back(),
         &facts = names.facts.emplace_back();
    for (uint32_t i = proc.stretches.begin; i < proc.stretches.end; ++i) {
      FileLineColLoc line = getSourceLine(program.stretches[i].op->getLoc());
      blocks.push_back(line ? line.getFilename().str() + ':' +
                                  std::to_string(line.getLine())
                            : "");
    }
    for (uint32_t fact : proc.columns)
      facts.push_back(analysis.getName(program.facts[fact]));
  }
  for (auto [stretch, fact] : program.watched)
    result.watched.push_back(program.nodeOf(stretch, fact));
  return result;
}
