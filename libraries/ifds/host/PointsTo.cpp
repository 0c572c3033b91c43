//===- PointsTo.cpp - Launches the waves, and grows their buffers ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/PointsTo.h"
#include "Vyre/Runtime/Support.h"
#include "libraries/ifds/host/Kernels.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace vyre::rt::points_to {
using namespace rt::detail;

/// Of nodes, of edges and of the arena.
constexpr size_t maxSize = Constraints::variableBit;

class Waves {
public:
  Waves(const Primitives &primitives, const Reduction &reduction)
      : primitives(primitives), constraints(reduction.constraints),
        givenVariables(reduction.variables) {}

  Result<Solution> run(const Options &options);

private:
  /// Makes room for `size` elements, and keeps the first `kept`.
  template <typename T>
  Status reserve(Buffer<T> &buffer, size_t size, size_t kept = 0);
  template <typename Row>
  Status upload(Words &table, const std::vector<Row> &rows);
  Status launch(const std::string &phase, std::vector<Argument> arguments = {});

  Status start(const Options &options);
  Status reserveNodes();
  Status compact(size_t capacity);
  Status link();
  Status spread();

  const Primitives &primitives;
  const Constraints &constraints;
  const std::vector<uint32_t> &givenVariables;
  State<Words, Buffer<uint64_t>> state;
  std::array<uint32_t, Counts::Size> counts{};
  /// The part of the arena that the last compaction kept.
  size_t kept = 0;
  Statistics statistics;
};

template <typename T>
Status Waves::reserve(Buffer<T> &buffer, size_t size, size_t kept) {
  if (size <= buffer.size())
    return {};
  if (size > maxSize)
    return fail(ErrorKind::OutOfMemory, "points-to analysis needs more than ",
                maxSize, " nodes, edges or entries of sets; split the program");
  std::vector<T> content(kept);
  VYRE_TRY(buffer.download(content));
  VYRE_LET(longer, primitives.device().allocate<T>(
                       std::max(size, std::min(2 * buffer.size(), maxSize))));
  buffer = longer;
  return buffer.upload(content);
}

template <typename Row>
Status Waves::upload(Words &table, const std::vector<Row> &rows) {
  VYRE_TRY(reserve(table, rows.size() * sizeof(Row) / sizeof(uint32_t)));
  return table.uploadBytes(std::as_bytes(std::span(rows)));
}

Status Waves::launch(const std::string &phase,
                     std::vector<Argument> arguments) {
  arguments.insert(arguments.end(),
                   {{"node_count", counts[Counts::Nodes]},
                    {"fresh_count", counts[Counts::Fresh]},
                    {"edge_count", counts[Counts::Edges]},
                    {"offer_count", counts[Counts::Offers]},
                    {"active_edge_count", counts[Counts::ActiveEdges]},
                    {"core_node_count", counts[Counts::CoreNodes]},
                    {"core_edge_count", counts[Counts::CoreEdges]}});
  state.forEachBuffer([&](const char *name, const auto &buffer, bool) {
    arguments.emplace_back(name, buffer);
  });
  CommandQueue queue(primitives.device());
  ifdsKernels.start(queue, primitives, "points_to_" + phase,
                    std::move(arguments));
  queue.download(state.counts, counts);
  return queue.wait();
}

Status Waves::reserveNodes() {
  size_t nodes = counts[Counts::Nodes], room = nodes + constraints.uses.size();
  for (Words *buffer : {&state.reps, &state.sets, &state.joined})
    VYRE_TRY(reserve(*buffer, room, std::min(nodes, buffer->size())));
  for (Words *buffer : {&state.activeNodes, &state.coreNodes})
    VYRE_TRY(reserve(*buffer, room));
  return reserve(state.merged, wordsFor(room));
}

Status Waves::compact(size_t capacity) {
  Buffer<uint64_t> old = std::exchange(state.arena, {});
  VYRE_TRY(reserve(state.arena, capacity));
  state.table = {};
  VYRE_TRY(reserve(state.table, std::max<size_t>(capacity / 8, 1)));
  VYRE_TRY(state.table.zero());
  VYRE_TRY(launch("compact", {{"old_arena", old}}));
  kept = counts[Counts::Top];
  statistics.compactions += !old.empty();
  return {};
}

Status Waves::start(const Options &options) {
  size_t locations = constraints.locations.size();
  uint32_t nodes = locations + constraints.variableCount;
  auto number = [&](uint32_t variable) { return constraints.nodeOf(variable); };
  std::vector<uint64_t> fresh;
  fresh.reserve(constraints.copies.size() + constraints.addresses.size());
  for (auto [to, from] : constraints.copies)
    fresh.push_back(uint64_t(number(from)) << 32 | number(to));
  for (auto [pointer, location] : constraints.addresses)
    fresh.push_back(uint64_t(location | onceBit) << 32 | number(pointer));
  std::vector<Use> uses = constraints.uses;
  for (Use &use : uses) {
    use.pointer = number(use.pointer);
    use.value = number(use.value);
  }
  VYRE_TRY(upload(state.objects, constraints.objects));
  VYRE_TRY(upload(state.locations, constraints.locations));
  VYRE_TRY(upload(state.arrays, constraints.arrays));
  VYRE_TRY(upload(state.steps, constraints.steps));
  VYRE_TRY(upload(state.uses, uses));
  VYRE_TRY(reserve(state.jobs, uses.size() * wordsPerJob));
  for (Words *buffer : {&state.hubs, &state.done, &state.movers})
    VYRE_TRY(reserve(*buffer, uses.size()));
  for (Words *buffer : {&state.opened, &state.opening})
    VYRE_TRY(reserve(*buffer, wordsFor(locations)));

  // Node 0 is never a hub, so 0 can mean none.
  counts[Counts::Nodes] = nodes;
  VYRE_TRY(reserveNodes());
  for (const Words &buffer :
       {state.hubs, state.done, state.opening, state.sets, state.joined})
    VYRE_TRY(buffer.zero());
  std::vector<uint32_t> reps(counts[Counts::Nodes]);
  std::iota(reps.begin(), reps.end(), 0);
  VYRE_TRY(state.reps.upload(reps));

  size_t room = options.initialCapacity.value_or(
      std::min<size_t>(16ull * nodes, maxSize / 4));
  VYRE_TRY(reserve(state.fresh, std::max(fresh.size(), room)));
  VYRE_TRY(state.fresh.upload(fresh));
  counts[Counts::Fresh] = fresh.size();
  VYRE_TRY(reserve(state.counts, counts.size()));
  VYRE_TRY(state.counts.upload(counts));
  return compact(std::bit_ceil(setOfOne(locations) + room));
}

Status Waves::link() {
  VYRE_TRY(launch("link"));
  if (counts[Counts::Fresh] <= state.fresh.size())
    return {};
  VYRE_TRY(reserve(state.fresh, counts[Counts::Fresh]));
  return launch("link");
}

/// Passes on what the fresh edges bring.
Status Waves::spread() {
  size_t fresh = counts[Counts::Fresh], edges = counts[Counts::Edges] + fresh;
  VYRE_TRY(reserve(state.edges, edges, counts[Counts::Edges]));
  VYRE_TRY(reserve(state.offers, fresh + counts[Counts::Nodes]));
  for (auto *buffer : {&state.activeEdges, &state.coreEdges})
    VYRE_TRY(reserve(*buffer, edges + constraints.uses.size()));
  VYRE_TRY(launch("focus"));
  if (counts[Counts::CoreNodes] != 0)
    VYRE_TRY(launch("collapse"));

  // A wave that fills the arena runs again, so room is made early.
  if (counts[Counts::Top] > state.arena.size() / 2)
    VYRE_TRY(compact(std::max(state.arena.size(), std::bit_ceil(4 * kept))));
  VYRE_TRY(launch("propagate"));
  while (counts[Counts::IsFull]) {
    VYRE_TRY(compact(2 * state.arena.size()));
    VYRE_TRY(launch("propagate"));
  }
  return {};
}

Result<Solution> Waves::run(const Options &options) {
  VYRE_TRY(start(options));
  uint32_t variables = counts[Counts::Nodes];
  for (;;) {
    ++statistics.waves;
    VYRE_TRY(spread());
    VYRE_TRY(reserveNodes());
    VYRE_TRY(launch("plan"));
    if (counts[Counts::Jobs] == 0)
      break;
    VYRE_TRY(link());
  }
  statistics.hubs = counts[Counts::Nodes] - variables;
  statistics.edges = counts[Counts::Edges];

  Solution solution;
  std::vector<uint32_t> sets(counts[Counts::Nodes]), reps(variables);
  solution.arena.resize(counts[Counts::Top]);
  VYRE_TRY(state.sets.download(sets));
  VYRE_TRY(state.reps.download(reps));
  VYRE_TRY(state.arena.download(solution.arena));
  solution.sets.reserve(givenVariables.size());
  for (uint32_t variable : givenVariables)
    solution.sets.push_back(sets[reps[constraints.nodeOf(variable)]]);
  solution.locationCount = constraints.locations.size();
  solution.statistics = statistics;
  return solution;
}

std::vector<uint32_t> Solution::locationsOf(uint32_t set) const {
  std::vector<uint32_t> locations;
  for (uint64_t entry : std::span(arena).subspan(set + 1, uint32_t(arena[set])))
    for (auto bits = uint32_t(entry); bits != 0; bits &= bits - 1)
      locations.push_back((entry >> 32) * 32 + std::countr_zero(bits));
  return locations;
}

/// The kernels trust what this has passed.
static Status validate(const Constraints &constraints) {
  size_t locations = constraints.locations.size();
  if (locations + constraints.variableCount > maxSize)
    return fail(invalid, "expected at most ", maxSize, " variables");
  auto isVariable = [&](uint32_t variable) {
    return variable < locations ||
           variable - Constraints::variableBit < constraints.variableCount;
  };
  auto check = [](const char *what, const auto &rows, auto isValid) -> Status {
    auto bad = std::ranges::find_if_not(rows, isValid);
    if (bad == rows.end())
      return {};
    return fail(invalid, what, ' ', bad - rows.begin(), " is out of range");
  };
  VYRE_TRY(check("address", constraints.addresses, [&](auto row) {
    return isVariable(row.first) && row.second < locations;
  }));
  VYRE_TRY(check("copy", constraints.copies, [&](auto row) {
    return isVariable(row.first) && isVariable(row.second);
  }));
  VYRE_TRY(check("use", constraints.uses, [&](const Use &use) {
    return use.kind <= Use::Store && use.step < constraints.steps.size() &&
           isVariable(use.pointer) && isVariable(use.value);
  }));
  VYRE_TRY(check("step", constraints.steps, [](const Step &step) {
    return std::max<int64_t>(std::abs(int64_t(step.offset)), step.bytes) <
           Constraints::maxBytes;
  }));
  const std::vector<Array> &arrays = constraints.arrays;
  VYRE_TRY(check("array", arrays, [&](const Array &array) {
    return array.element != 0 &&
           (array.parent == none ||
            array.parent < size_t(&array - arrays.data()));
  }));
  return check("location", constraints.locations, [&](const Location &field) {
    size_t number = &field - constraints.locations.data();
    if (field.object >= constraints.objects.size())
      return false;
    const Object &object = constraints.objects[field.object];
    bool isOrdered =
        number <= object.first + 2 || object.kind == Object::Function
            ? field.offset == 0
            : field.offset > (&field)[-1].offset;
    for (uint32_t row = field.array; row != none; row = arrays[row].parent)
      if (row >= arrays.size() ||
          field.offset - arrays[row].begin >= arrays[row].element)
        return false;
    return isOrdered && number - object.first < object.count &&
           object.bytes <= Constraints::maxBytes;
  });
}

Result<Solution> solve(const Primitives &primitives,
                       const Constraints &constraints, const Options &options) {
  VYRE_TRY(validate(constraints));
  return catchOutOfMemory(
      [&] { return Waves(primitives, reduce(constraints)).run(options); });
}

} // namespace vyre::rt::points_to
