//===- Saturation.cpp - Launches the iterations, and sizes their buffers --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Abi.h"
#include "Vyre/Runtime/Support.h"
#include "libraries/egraph/host/Assign.h"
#include "libraries/egraph/host/BinaryForm.h"
#include "libraries/egraph/host/Kernels.h"

#include <bit>
#include <numeric>

namespace vyre::rt::egraph {
using namespace abi::saturation;
using namespace detail;
namespace {

using Arguments = std::vector<Argument>;

/// What a GPU keeps is not in the host's way, and freeing it would wait.
void makeRoomOnHost(const Device &device) {
  if (device.info().kind == DeviceKind::Cpu)
    device.trim();
}

/// How the work of an iteration is dealt out.
struct Crew {
  Crew(const DeviceInfo &device, const RuleProgram &program, uint32_t rows)
      : firstColumn(WorkerWords + program.frames * FrameWords) {
    // A core overlaps the misses of a batch, and a GPU those of its warps.
    bool isCpu = device.kind == DeviceKind::Cpu;
    batch = isCpu ? 128 : 1;
    fuel = isCpu ? 1 << 20 : 1 << 12;
    // Workers share no cache line.
    stride = (firstColumn + program.columns * batch + 31) / 32 * 32;
    constexpr uint32_t maxWords = 1 << 26;
    workers = std::clamp(std::min(rows / 4, maxWords / stride), 1u,
                         device.processors * (isCpu ? 1 : 1024));
    chunk = isCpu ? std::clamp(rows / workers / 256, 1u, 256u) : 1;
  }

  uint32_t firstColumn, batch, fuel, stride, workers, chunk;
};

/// The e-graph stays on the device. The host waits for a few counters after
/// matching and after closing, since only it can allocate and tell the time.
class Saturation {
public:
  Saturation(const Primitives &primitives, const SaturationOptions &options,
             const RuleProgram &program, size_t rules)
      : primitives(primitives), device(primitives.device()), options(options),
        program(program) {
    report.matches.resize(rules);
  }

  /// `words` are rows, whose first `trackedCount` classes are of interest.
  Result<ClosedRows> run(std::span<const uint32_t> words,
                         uint32_t trackedCount) {
    VYRE_TRY(upload(words, trackedCount));
    VYRE_TRY(close());
    while (report.stop == StopReason::IterationLimit &&
           report.iterations < options.limits.iterations) {
      if (isLate()) {
        report.stop = StopReason::TimeLimit;
        break;
      }
      VYRE_TRY(iterate());
      if (options.progress)
        options.progress(report);
    }
    table = parents = ranks = {};
    makeRoomOnHost(device);
    std::vector<uint32_t> used(size_t{rowCount} * RowWords),
        numbers(tracked.size());
    queue.download(rows, used);
    queue.download(tracked, numbers);
    VYRE_TRY(queue.wait());
    return ClosedRows{std::move(used), closed[CloseClasses],
                      std::move(numbers)};
  }

  SaturationReport report;

private:
  Status upload(std::span<const uint32_t> words, uint32_t trackedCount) {
    rowCount = words.size() / RowWords;
    VYRE_TRY(allocate(rowCount));
    VYRE_TRY(assign(tracked, device.allocate<uint32_t>(trackedCount)));
    VYRE_TRY(assign(code, device.allocate<uint32_t>(program.words.size())));
    VYRE_TRY(assign(matches, device.allocate<uint64_t>(report.matches.size())));
    std::vector<uint32_t> numbers(trackedCount);
    std::iota(numbers.begin(), numbers.end(), 0);
    queue.upload(rows, words);
    queue.upload(tracked, numbers);
    queue.upload(code, program.words);
    queue.zero(table);
    queue.zero(matches);
    return {};
  }

  /// Makes room for at least `wanted` rows.
  Status allocate(size_t wanted) {
    capacity = std::bit_ceil(std::clamp<size_t>(wanted, 64, maxRows));
    rows = table = parents = {};
    VYRE_TRY(assign(rows, device.allocate<uint32_t>(capacity * RowWords)));
    VYRE_TRY(assign(table, device.allocate<uint32_t>(2 * capacity)));
    return assign(parents, device.allocate<uint32_t>(capacity));
  }

  void launch(std::string_view name, Arguments arguments) {
    arguments.insert(arguments.end(), {{"rows", rows},
                                       {"table", table},
                                       {"parents", parents},
                                       {"ranks", ranks},
                                       {"old_rows", oldRows}});
    egraphKernels.start(queue, primitives, name, std::move(arguments));
  }

  bool isLate() const {
    return options.limits.seconds &&
           std::chrono::steady_clock::now() - start >=
               std::chrono::duration<double>(*options.limits.seconds);
  }

  Status iterate() {
    ++report.iterations;
    uint32_t classes = closed[CloseClasses];
    VYRE_TRY(index().and_then(std::bind_front(&Saturation::apply, this)));
    VYRE_TRY(close());
    if (report.stop == StopReason::IterationLimit && rowCount == oldRows &&
        closed[CloseClasses] == classes)
      report.stop = StopReason::Saturated;
    return {};
  }

  /// Gives the arguments that describe the index.
  Result<Arguments> index() {
    uint32_t classes = closed[CloseClasses], words = wordsFor(classes);
    // A bucket costs two bits a class, whether it has rows or not.
    uint32_t buckets =
        std::min(program.matchedKinds + 1, 64 + (1u << 20) / (words + 1));
    VYRE_LET(before, rows.slice(0, size_t{rowCount} * RowWords));
    rowCount = oldRows = closed[CloseRows];
    VYRE_TRY(allocate(rowCount + std::min<size_t>(rowCount, nodesLeft(0))));
    VYRE_TRY(assign(ranks, device.allocate<uint32_t>(classes)));
    VYRE_LET(groups, device.allocate<uint32_t>(2 * (buckets * words + 1)));
    VYRE_LET(offsets, device.allocate<uint32_t>(2 * oldRows + 1));
    Arguments arguments{
        {"buckets", buckets}, {"groups", groups}, {"offsets", offsets}};
    Arguments all = arguments;
    all.emplace_back("closed", before);
    launch("egraph_index", std::move(all));
    return arguments;
  }

  /// Under the limit, if `hidden` of the new rows are tuples or holes.
  size_t nodesLeft(uint32_t hidden) const {
    size_t nodes = report.nodes + (rowCount - oldRows - hidden);
    size_t limit = std::max(options.limits.nodes, nodes);
    return std::min<size_t>(limit - nodes, maxRows - rowCount);
  }

  Status grow(size_t room) {
    VYRE_LET(usedRows, rows.slice(0, size_t{rowCount} * RowWords));
    VYRE_LET(usedParents, parents.slice(0, ranks.size() + rowCount - oldRows));
    VYRE_TRY(allocate(rowCount + std::min(room, 3 * capacity)));
    launch("egraph_move",
           {{"from_rows", usedRows}, {"from_parents", usedParents}});
    return {};
  }

  Status apply(Arguments arguments) {
    Crew crew(device.info(), program, oldRows);
    VYRE_LET(memory, device.allocate<uint32_t>(crew.workers * crew.stride));
    VYRE_LET(cursors, device.allocate<uint32_t>(report.matches.size()));
    VYRE_LET(statusBuffer, device.allocate<uint32_t>(MatchWords));
    queue.zero(memory);
    queue.zero(cursors);
    arguments.insert(arguments.end(),
                     {{"program", code},
                      {"cursors", cursors},
                      {"matches", matches},
                      {"memory", memory},
                      {"stride", crew.stride},
                      {"first_column", crew.firstColumn},
                      {"chunk", crew.chunk},
                      {"batch", crew.batch},
                      {"fuel", options.limits.seconds ? crew.fuel : UINT32_MAX},
                      {"status", statusBuffer},
                      {"row_limit", 0}});

    std::array<uint32_t, MatchWords> status{};
    while (report.stop == StopReason::IterationLimit) {
      size_t limit =
          std::min(capacity, rowCount + nodesLeft(status[MatchHiddenRows]));
      arguments.back().value = limit;
      status[MatchRows] = rowCount;
      status[MatchIsFull] = status[MatchIsUnfinished] = 0;
      queue.upload(statusBuffer, status);
      launch("egraph_match", arguments);
      queue.download(statusBuffer, status);
      VYRE_TRY(queue.wait());
      rowCount = std::min<size_t>(status[MatchRows], limit);
      if (!status[MatchIsUnfinished])
        break;
      size_t room = nodesLeft(status[MatchHiddenRows]);
      if (status[MatchIsFull] && room == 0)
        report.stop = StopReason::NodeLimit;
      else if (isLate())
        report.stop = StopReason::TimeLimit;
      else if (status[MatchIsFull] && rowCount == capacity)
        VYRE_TRY(grow(room));
    }
    return {};
  }

  Status close() {
    VYRE_LET(status, device.allocate<uint32_t>(CloseWords));
    launch("egraph_close",
           {{"row_count", rowCount}, {"tracked", tracked}, {"status", status}});
    queue.download(status, closed);
    queue.download(matches, report.matches);
    VYRE_TRY(queue.wait());
    report.nodes = closed[CloseRows] - closed[CloseTuples];
    report.classes = closed[CloseClasses] - closed[CloseTuples];
    return {};
  }

  const Primitives &primitives;
  const Device &device;
  const SaturationOptions &options;
  const RuleProgram &program;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();

  CommandQueue queue{device};
  Words code, tracked, rows, table, parents, ranks;
  Buffer<uint64_t> matches;
  size_t capacity = 0;
  uint32_t rowCount = 0, oldRows = 0;
  std::array<uint32_t, CloseWords> closed{};
};

} // namespace

Result<Saturated> saturate(const Primitives &primitives, const Snapshot &input,
                           std::span<const Rule> rules,
                           const SaturationOptions &options) {
  return catchOutOfMemory([&]() -> Result<Saturated> {
    VYRE_LET(ids, checkAndCollect(input));
    Saturated result{.snapshot = {input.registry}};
    Kinds kinds;
    auto program = RuleProgram::compile(rules, result.snapshot.registry, kinds);
    std::vector<uint32_t> words = toRows(input, ids, kinds);
    if (words.size() / RowWords > maxRows)
      return fail(ErrorKind::InvalidArgument, "expected at most ", maxRows,
                  " nodes and children past the second, found ",
                  words.size() / RowWords);
    auto saturation = std::make_unique<Saturation>(primitives, options, program,
                                                   rules.size());
    VYRE_LET(closed, saturation->run(words, ids.size()));
    result.report = std::move(saturation->report);
    saturation.reset();
    makeRoomOnHost(primitives.device());
    VYRE_TRY(fromRows(closed, kinds, input, ids, options.costs, result));
    return result;
  });
}

} // namespace vyre::rt::egraph
