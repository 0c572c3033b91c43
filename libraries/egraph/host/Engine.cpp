//===- Engine.cpp - An e-graph that grows on a device ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/host/Engine.h"

#include "libraries/egraph/host/Assign.h"

#include <bit>
#include <numeric>
#include <utility>

namespace vyre::rt::detail {
using namespace abi::saturation;
using namespace egraph;
namespace {

/// What a GPU keeps is not in the host's way, and freeing it would wait.
void makeRoomOnHost(const Device &device) {
  if (device.info().kind == DeviceKind::Cpu)
    device.trim();
}

/// How the work of an iteration is dealt out.
struct Crew {
  Crew(const DeviceInfo &device, const RuleProgram &program, uint32_t rows)
      : firstColumn(WorkerWords + program.frames * FrameWords),
        taskStride(TaskWords + program.atoms * FrameNext) {
    // A core overlaps the misses of a batch, and a GPU those of its warps.
    bool isCpu = device.kind == DeviceKind::Cpu;
    batch = isCpu ? 512 : 1;
    chunk = isCpu ? 4096 : 1;
    patience = isCpu ? 1 << 14 : 1 << 6;
    // The simulator runs its workers one after another.
    fuel = isCpu ? 1 << 20 : device.kind == DeviceKind::Sim ? 1 << 7 : 1 << 12;
    // Workers of the CPU share no cache line.
    stride = (firstColumn + program.columns * batch + 31) / 32 * 32;
    constexpr size_t maxWords = 1 << 26;
    // Each row may be the root of each rule.
    size_t useful =
        isCpu ? rows / 4 : (size_t{rows} * program.rules + 31) & ~31;
    workers =
        std::clamp<size_t>(std::min(useful, maxWords / stride), 1,
                           size_t{device.processors} * (isCpu ? 1 : 1024));
    size_t shared = workers == 1 ? 0
                    : isCpu      ? workers * program.atoms
                                 : workers;
    tasks = std::max<size_t>(
        {program.rules, std::min(shared, maxWords / 2 / taskStride), 1});
  }

  uint32_t firstColumn, taskStride, batch, chunk, patience, fuel, stride;
  size_t workers, tasks;
};

} // namespace

template <typename T>
Status Engine::resize(Buffer<T> &buffer, size_t size) {
  if (buffer.size() == size)
    return {};
  buffer = {};
  return assign(buffer, device.allocate<T>(size));
}

Status Engine::upload(std::span<const uint32_t> words, uint32_t trackedCount) {
  if (matchStatus.empty()) {
    for (auto [buffer, values] :
         {std::pair(&code, &program.words), std::pair(&joins, &program.joins),
          std::pair(&folds, &program.folds)}) {
      VYRE_TRY(resize(*buffer, values->size()));
      queue.upload(*buffer, *values);
    }
    VYRE_TRY(resize(dutyWords, program.rules));
    VYRE_TRY(resize(matches, program.rules));
    VYRE_TRY(resize(closeStatus, CloseWords));
    VYRE_TRY(resize(matchStatus, MatchWords));
    queue.zero(closeStatus);
  }
  rowCount = words.size() / RowWords;
  oldRows = 0;
  ranks = {};
  matchCounts.assign(program.rules, 0);
  VYRE_TRY(allocate(size_t{rowCount} * (folds.empty() ? 1 : 2)));
  VYRE_TRY(resize(tracked, trackedCount));
  std::vector<uint32_t> numbers(trackedCount);
  std::iota(numbers.begin(), numbers.end(), 0);
  queue.upload(rows, words);
  queue.upload(tracked, numbers);
  queue.zero(table);
  queue.zero(matches);
  return {};
}

Status Engine::uploadClosed(std::span<const uint32_t> words, uint32_t classes) {
  closed = {uint32_t(words.size() / RowWords), 0, classes};
  return upload(words, 0);
}

/// Makes room for at least `wanted` rows. Folding gets half as many again.
Status Engine::allocate(size_t wanted) {
  capacity = std::bit_ceil(std::clamp<size_t>(wanted, 64, maxRows));
  rows = table = parents = {};
  VYRE_TRY(
      resize(rows, (capacity + (folds.empty() ? 0 : capacity / 2)) * RowWords));
  VYRE_TRY(resize(table, 2 * capacity));
  // Rows that the host has closed may leave gaps among their classes.
  return resize(parents, capacity + ranks.size() -
                             std::min<size_t>(ranks.size(), oldRows));
}

void Engine::launch(std::string_view name, Arguments arguments) {
  arguments.insert(arguments.end(), {{"rows", rows},
                                     {"table", table},
                                     {"parents", parents},
                                     {"ranks", ranks},
                                     {"old_rows", oldRows}});
  egraphKernels.start(queue, primitives, name, std::move(arguments));
}

Status Engine::index(size_t room) {
  uint32_t classes = closed[CloseClasses], words = wordsFor(classes);
  // A bucket costs two bits a class, whether it has rows or not.
  uint32_t buckets =
      std::min(program.matchedKinds + 1, 64 + (1u << 20) / (words + 1));
  VYRE_LET(before, rows.slice(0, size_t{rowCount} * RowWords));
  rowCount = oldRows = closed[CloseRows];
  VYRE_TRY(resize(ranks, classes));
  VYRE_TRY(allocate(rowCount + std::min<size_t>(rowCount, room)));
  indexArguments = {{"buckets", buckets},
                    {"joins", joins},
                    {"join_shift", program.joinShift}};
  size_t joinPlaces = std::max<size_t>(std::bit_floor(oldRows), 4);
  for (auto [name, size] :
       std::initializer_list<std::pair<const char *, size_t>>{
           {"groups", 2 * (size_t{buckets} * words + 1)},
           {"offsets", 2 * size_t{oldRows} + 1},
           {"join_offsets", joins.empty() ? 1 : joinPlaces + 1},
           {"joined", joins.empty() ? 0 : size_t{oldRows} << program.joinShift},
           {"facts", program.needsFacts ? size_t{classes} + words : 0}}) {
    VYRE_LET(buffer, device.allocate<uint32_t>(size));
    indexArguments.emplace_back(name, buffer);
  }
  Arguments arguments = indexArguments;
  arguments.emplace_back("closed", before);
  launch("egraph_index", std::move(arguments));
  return {};
}

Status Engine::grow(size_t room) {
  VYRE_LET(usedRows, rows.slice(0, size_t{rowCount} * RowWords));
  VYRE_LET(usedParents, parents.slice(0, ranks.size() + rowCount - oldRows));
  VYRE_TRY(allocate(rowCount + std::min(room, 3 * capacity)));
  launch("egraph_move",
         {{"from_rows", usedRows}, {"from_parents", usedParents}});
  return {};
}

Result<StopReason> Engine::match(const Duties &duties,
                                 const Buffer<uint64_t> &counts, size_t room,
                                 const Scheduler &scheduler) {
  Crew crew(device.info(), program, oldRows);
  VYRE_LET(memory, device.allocate<uint32_t>(crew.workers * crew.stride));
  VYRE_LET(tasks, device.allocate<uint32_t>(2 * crew.tasks * crew.taskStride));
  queue.zero(memory);
  queue.upload(dutyWords, duties);
  // Without constants, the host has left out what it skips.
  bool skipsFolded = scheduler.skipsFolded() && !folds.empty();
  Arguments arguments = indexArguments;
  arguments.insert(arguments.end(),
                   {{"program", code},
                    {"duties", dutyWords},
                    {"matches", counts},
                    {"memory", memory},
                    {"stride", crew.stride},
                    {"first_column", crew.firstColumn},
                    {"tasks", tasks},
                    {"task_stride", crew.taskStride},
                    {"chunk", crew.chunk},
                    {"batch", crew.batch},
                    {"patience", crew.patience},
                    {"fuel", scheduler.hasTimeLimit() ? crew.fuel : UINT32_MAX},
                    {"skips_folded", +skipsFolded},
                    {"status", matchStatus},
                    {"row_limit", 0}});

  std::array<uint32_t, MatchWords> status{};
  hiddenRows = 0;
  auto roomLeft = [&] {
    size_t added = addedNodes();
    return std::min<size_t>(room - std::min(room, added), maxRows - rowCount);
  };
  while (true) {
    size_t limit = std::min(capacity, rowCount + roomLeft());
    arguments.back().value = limit;
    status[MatchRows] = rowCount;
    status[MatchIsFull] = status[MatchIsUnfinished] = 0;
    queue.upload(matchStatus, status);
    launch(program.hasConditions || skipsFolded ? "egraph_match.conditions"
                                                : "egraph_match",
           arguments);
    queue.download(matchStatus, status);
    queue.download(counts, matchCounts);
    VYRE_TRY(queue.wait());
    rowCount = std::min<size_t>(status[MatchRows], limit);
    hiddenRows = status[MatchHiddenRows];
    if (!status[MatchIsUnfinished])
      return StopReason::IterationLimit;
    if (status[MatchIsFull] && roomLeft() == 0)
      return StopReason::NodeLimit;
    if (scheduler.isLate())
      return StopReason::TimeLimit;
    if (status[MatchIsFull] && rowCount == capacity)
      VYRE_TRY(grow(roomLeft()));
  }
}

Result<std::vector<uint64_t>> Engine::count(const Duties &duties,
                                            const Scheduler &scheduler) {
  if (duties.empty())
    return {};
  VYRE_LET(counts, device.allocate<uint64_t>(program.rules));
  queue.zero(counts);
  std::vector<uint64_t> applied = matchCounts;
  VYRE_TRY(match(duties, counts, 0, scheduler));
  return std::exchange(matchCounts, std::move(applied));
}

Result<StopReason> Engine::apply(const Duties &duties, size_t room,
                                 const Scheduler &scheduler) {
  return match(duties, matches, room, scheduler);
}

Result<bool> Engine::close() {
  for (bool isFirstTry = true;; isFirstTry = false) {
    indexArguments.clear();
    // Each row folds to at most one leaf.
    uint32_t spare =
        std::min<size_t>(rows.size() / RowWords - rowCount, rowCount);
    launch(folds.empty() ? "egraph_close" : "egraph_close.folds",
           {{"row_count", rowCount},
            {"tracked", tracked},
            {"status", closeStatus},
            {"folds", folds},
            {"spare_rows", spare}});
    queue.download(closeStatus, closed);
    for (auto &[number, now] : watched)
      queue.download(tracked, {&now, 1}, number);
    VYRE_TRY(queue.wait());
    rowCount += std::min(closed[CloseFolded], spare);
    if (closed[CloseFolded] <= spare || closed[CloseIsConflict])
      return isFirstTry;
    VYRE_TRY(index(maxRows));
  }
}

Result<std::vector<uint32_t>> Engine::downloadNewRows() {
  std::vector<uint32_t> words(size_t{rowCount - oldRows} * RowWords);
  queue.download(rows, words, size_t{oldRows} * RowWords);
  return queue.wait().map([&] { return std::move(words); });
}

Result<ClosedRows> Engine::download(bool makesRoom) {
  table = parents = ranks = {};
  if (makesRoom)
    makeRoomOnHost(device);
  ClosedRows result{std::vector<uint32_t>(size_t{rowCount} * RowWords),
                    closed[CloseClasses],
                    std::vector<uint32_t>(tracked.size())};
  queue.download(rows, result.words);
  queue.download(tracked, result.tracked);
  VYRE_TRY(queue.wait());
  rows = {};
  if (makesRoom)
    makeRoomOnHost(device);
  return result;
}

} // namespace vyre::rt::detail
