//===- Solver.cpp - Launches the solver, and grows its tables -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Support.h"
#include "libraries/ifds/host/Kernels.h"
#include "libraries/ifds/host/Trace.h"

#include <algorithm>
#include <bit>

namespace vyre::rt::ifds {
using namespace rt::detail;

/// Of nodes with calls, of path edges and of summaries.
constexpr uint32_t maxCount = detail::entersBit - 1;

namespace {
/// The buffers of `vyre::ifds::Tabulation` that grow.
struct Logs {
  static Result<Logs> allocate(const Device &device, size_t steps,
                               size_t summaries) {
    VYRE_LET(stepLog, device.allocate<uint64_t>(steps));
    VYRE_LET(contextLog, device.allocate<uint32_t>(steps));
    VYRE_LET(exitLog, device.allocate<uint64_t>(summaries));
    VYRE_LET(summaryLog, device.allocate<uint64_t>(summaries));
    return Logs{stepLog, contextLog, exitLog, summaryLog};
  }

  void bind(std::vector<Argument> &arguments,
            const std::string &prefix = "") const {
    arguments.insert(arguments.end(), {{prefix + "steps", steps},
                                       {prefix + "contexts", contexts},
                                       {prefix + "exits", exits},
                                       {prefix + "summaries", summaries}});
  }

  Buffer<uint64_t> steps;
  Words contexts;
  Buffer<uint64_t> exits, summaries;
};
} // namespace

struct Solver::State {
  const Device &device() const { return graph.primitives().device(); }
  void start(std::string_view variant, std::vector<Argument> arguments) {
    ifdsKernels.start(queue, graph.primitives(), variant, std::move(arguments));
  }
  Status wait();
  /// The arguments of the supergraph and its calls, and then `others`.
  std::vector<Argument> withCalls(std::initializer_list<Argument> others) const;
  /// Starts a search that ignores the labels. `parents` may be empty.
  void startSearch(const Words &bits, const Words &parents);

  Status allocateIndex(uint32_t count);
  void startIndex();
  Status indexCalls();
  void startCount();
  Status finishSolve();
  Status allocate(const SolverOptions &options);
  Status search();
  Status tabulate(bool unbalanced);
  Status grow(std::span<const uint32_t> wanted);
  Status requireResult() const;

  Supergraph graph;
  /// The index is made here, and the first solve waits for it.
  CommandQueue queue{device()};
  bool isIndexLost = false;
  Buffer<uint64_t> calls;
  Words callTable;
  Logs logs;
  uint32_t slots = 0;
  Words progress, seeds, reached;
  /// One word, for what a launch counts.
  Words counter;
  std::optional<uint32_t> reachedCount;
  enum { Nothing, Searched, Tabulated } result = Nothing;
  SolverStatistics statistics;
};

std::vector<Argument>
Solver::State::withCalls(std::initializer_list<Argument> others) const {
  const SupergraphBuffers &buffers = graph.buffers();
  std::vector<Argument> arguments = {
      {"node_count", graph.nodeCount()}, {"row_ptr", buffers.rowPtr},
      {"col_idx", buffers.colIdx},       {"edge_kinds", buffers.kinds},
      {"edge_sites", buffers.sites},     {"calls", calls},
      {"call_table", callTable}};
  arguments.insert(arguments.end(), others);
  return arguments;
}

void Solver::State::startSearch(const Words &bits, const Words &parents) {
  start("ifds_search", {{"node_count", graph.nodeCount()},
                        {"row_ptr", graph.buffers().rowPtr},
                        {"col_idx", graph.buffers().colIdx},
                        {"seeds", seeds},
                        {"reached", bits},
                        {"parents", parents}});
}

Status Solver::State::wait() {
  Status status = queue.wait();
  if (!status) {
    isIndexLost = !callTable.empty();
    reachedCount.reset();
  }
  return status;
}

Status Solver::State::allocateIndex(uint32_t count) {
  VYRE_LET(list, device().allocate<uint64_t>(count));
  VYRE_LET(table, device().allocate<uint32_t>(std::bit_ceil(count * 2ull)));
  calls = list;
  callTable = table;
  return {};
}

void Solver::State::startIndex() {
  start("ifds_index_calls", withCalls({{"call_count", counter}}));
  isIndexLost = false;
}

Status Solver::State::indexCalls() {
  uint32_t count = graph.callCount().value_or(0);
  if (!graph.callCount()) {
    VYRE_TRY(allocateIndex(0));
    startIndex();
    queue.download(counter, {&count, 1});
    VYRE_TRY(wait());
  }
  if (uint64_t(graph.nodeCount()) + count > maxCount)
    return fail(invalid, "expected at most ", maxCount,
                " nodes and calls together, found ", graph.nodeCount(), " and ",
                count, "; split the problem");
  VYRE_TRY(allocateIndex(count));
  startIndex();
  return {};
}

void Solver::State::startCount() {
  generalKernels.start(
      queue, graph.primitives(), "bitset_count",
      {{"size", graph.nodeCount()}, {"bits", reached}, {"count", counter}});
  queue.download(counter, {&reachedCount.emplace(), 1});
}

/// On a GPU, counting now costs less than waiting for a count later.
Status Solver::State::finishSolve() {
  if (device().info().kind != DeviceKind::Cpu)
    startCount();
  return wait();
}

Status Solver::State::allocate(const SolverOptions &options) {
  // A query may reach little of a large graph, so those start below their size.
  uint32_t edges = std::clamp(graph.edgeCount(), 1u << 8, 1u << 20);
  auto capacity = [&](uint32_t otherwise) {
    return std::clamp(options.initialCapacity.value_or(otherwise), 1u,
                      maxCount);
  };
  VYRE_LET(empty,
           Logs::allocate(device(), capacity(4 * edges), capacity(edges)));
  logs = empty;
  slots = std::bit_ceil(capacity(edges));
  VYRE_TRY(ifdsKernels.load(graph.primitives(), "ifds_solve"));
  return {};
}

Status Solver::State::search() {
  startSearch(reached, {});
  return finishSolve();
}

Status Solver::State::grow(std::span<const uint32_t> wanted) {
  auto tooMany = [] {
    return fail(ErrorKind::OutOfMemory, "there are more than ", maxCount,
                " path edges or summaries; split the problem");
  };
  if (wanted[Progress::WantsSlots]) {
    if (slots > maxCount)
      return tooMany();
    slots = std::min<uint64_t>(slots * 4ull, maxCount + 1);
  }
  uint64_t steps = wanted[Progress::WantedSteps];
  uint64_t summaries = wanted[Progress::WantedSummaries];
  if (std::max(steps, summaries) > maxCount)
    return tooMany();
  if (steps <= logs.steps.size() && summaries <= logs.exits.size())
    return {};

  // Each stop costs a pass over both logs, so one that is nearly full grows
  // too.
  auto room = [](uint64_t count, size_t capacity) {
    return std::clamp<uint64_t>(count * 3, capacity, maxCount);
  };
  VYRE_LET(longer, Logs::allocate(device(), room(steps, logs.steps.size()),
                                  room(summaries, logs.exits.size())));
  std::vector<Argument> arguments = {{"progress", progress}};
  logs.bind(arguments, "old_");
  longer.bind(arguments);
  start("ifds_copy_logs", std::move(arguments));
  logs = longer;
  return {};
}

Status Solver::State::tabulate(bool unbalanced) {
  if (isIndexLost)
    startIndex();
  queue.zero(progress);
  for (;; ++statistics.growths) {
    std::vector<Argument> arguments =
        withCalls({{"seeds", seeds},
                   {"unbalanced", uint32_t(unbalanced)},
                   {"progress", progress},
                   {"slots", slots},
                   {"reached", reached}});
    logs.bind(arguments);
    start("ifds_solve", std::move(arguments));
    std::array<uint32_t, Progress::Size> words{};
    queue.download(progress, words);
    VYRE_TRY(finishSolve());
    statistics.pathEdges = words[Progress::Steps];
    statistics.summaries = words[Progress::Summaries];
    if (words[Progress::IsDone])
      return {};
    VYRE_TRY(grow(words));
  }
}

Status Solver::State::requireResult() const {
  if (result == Nothing)
    return fail(invalid, "there is no result, since no solve has succeeded");
  return {};
}

Solver::Solver(std::unique_ptr<State> state) : state(std::move(state)) {}
Solver::Solver(Solver &&) noexcept = default;
Solver &Solver::operator=(Solver &&) noexcept = default;
Solver::~Solver() = default;

Result<Solver> Solver::prepare(Supergraph graph, const SolverOptions &options) {
  return catchOutOfMemory([&]() -> Result<Solver> {
    auto state = std::make_unique<State>(State{graph});
    const Device &device = state->device();
    VYRE_LET(reached, device.allocate<uint32_t>(wordsFor(graph.nodeCount())));
    VYRE_LET(progress, device.allocate<uint32_t>(Progress::Size));
    VYRE_LET(counter, device.allocate<uint32_t>(1));
    state->reached = reached;
    state->progress = progress;
    state->counter = counter;
    // A solve that stops to grow counts them before it has written them.
    state->queue.zero(reached);
    if (!graph.buffers().kinds.empty()) {
      VYRE_TRY(state->indexCalls());
      VYRE_TRY(state->allocate(options));
    }
    return Solver(std::move(state));
  });
}

static Status checkNode(const Supergraph &graph, uint32_t node) {
  if (node >= graph.nodeCount())
    return fail(invalid, "expected a node below ", graph.nodeCount(),
                ", found ", node);
  return {};
}

Status Solver::solve(std::span<const uint32_t> seeds, Paths paths) {
  return catchOutOfMemory([&]() -> Status {
    state->result = State::Nothing;
    state->statistics = {};
    for (uint32_t seed : seeds)
      VYRE_TRY(about(checkNode(state->graph, seed), "seed"));
    state->reachedCount.reset();
    state->seeds = {};
    VYRE_LET(room, state->device().allocate<uint32_t>(seeds.size()));
    state->seeds = room;
    state->queue.upload(room, seeds);
    bool isSearch = paths == Paths::Any || state->graph.buffers().kinds.empty();
    VYRE_TRY(isSearch ? state->search()
                      : state->tabulate(paths == Paths::Unbalanced));
    state->result = isSearch ? State::Searched : State::Tabulated;
    return {};
  });
}

const Words &Solver::reached() const { return state->reached; }
const SolverStatistics &Solver::statistics() const { return state->statistics; }

Result<bool> Solver::isReached(uint32_t node) const {
  VYRE_TRY(state->requireResult());
  VYRE_TRY(checkNode(state->graph, node));
  VYRE_LET(word, state->reached.get(node / 32));
  return (word >> (node % 32) & 1) != 0;
}

Result<uint32_t> Solver::countReached() const {
  VYRE_TRY(state->requireResult());
  return catchOutOfMemory([&]() -> Result<uint32_t> {
    if (!state->reachedCount) {
      state->startCount();
      VYRE_TRY(state->wait());
    }
    return *state->reachedCount;
  });
}

Result<std::vector<uint32_t>> Solver::listReached() const {
  VYRE_LET(count, countReached());
  VYRE_LET(nodes, state->device().allocate<uint32_t>(count));
  VYRE_LET(length, state->device().allocate<uint32_t>(1));
  VYRE_TRY(state->graph.primitives().bitsetToQueue(
      state->reached, state->graph.nodeCount(), {nodes, length}));
  return nodes.download();
}

static Result<std::vector<uint64_t>> downloadFirst(const Buffer<uint64_t> &log,
                                                   uint32_t count) {
  VYRE_LET(filled, log.slice(0, count));
  return filled.download();
}

Result<Witnesses> Solver::witnesses() const {
  using Trace = Witnesses::Trace;
  uint32_t nodes = state->graph.nodeCount();
  auto search = [&]() -> Result<Trace> {
    VYRE_LET(bits, state->device().allocate<uint32_t>(wordsFor(nodes)));
    VYRE_LET(parents, state->device().allocate<uint32_t>(nodes));
    state->startSearch(bits, parents);
    VYRE_TRY(state->wait());
    VYRE_LET(origins, parents.download());
    return Trace{std::move(origins)};
  };
  auto readLogs = [&]() -> Result<Trace> {
    const SolverStatistics &counts = state->statistics;
    VYRE_LET(steps, downloadFirst(state->logs.steps, counts.pathEdges));
    VYRE_LET(found, downloadFirst(state->logs.summaries, counts.summaries));
    VYRE_LET(exits, downloadFirst(state->logs.exits, counts.summaries));
    return Trace::ofLogs(nodes, std::move(steps), found, exits);
  };
  return catchOutOfMemory([&]() -> Result<Witnesses> {
    VYRE_TRY(state->requireResult());
    VYRE_LET(trace, state->result == State::Searched ? search() : readLogs());
    return Witnesses(std::make_shared<const Trace>(std::move(trace)));
  });
}

} // namespace vyre::rt::ifds
