//===- Pieces.cpp - Who reads which part of the input ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/ranks/Pieces.h"
#include "io/FilePieces.h"
#include "libraries/graph/files/ranks/ShardChecks.h"

namespace vyre::rt::detail {
namespace {

/// What the rank that has read a piece tells the others.
struct PieceReport {
  uint64_t index = 0;
  Scan scan;
  uint64_t edges = 0, lines = 0, lastLine = 0;
  std::vector<std::pair<uint64_t, std::string>> warnings;

  auto fields() {
    return std::tie(index, scan, edges, lines, lastLine, warnings);
  }
};

} // namespace

static Result<PieceReport>
readPiece(const std::filesystem::path &path, const GraphFileOptions &options,
          uint64_t index, std::optional<ByteRange> range,
          std::function<Status(EdgeBatch &)> deliver) try {
  VYRE_LET(lines, LineReader::open(path, options.progress));
  BatchingSink sink(lines, index, range, std::move(deliver));
  Result<Scan> scan = scanGraph(lines, path, options, sink);
  VYRE_TRY(sink.finish());
  VYRE_TRY(Result<Scan>(scan));
  PieceReport report{index, *scan, sink.edges, lines.lineNumber(),
                     sink.lastLine};
  for (FileWarning &warning : lines.warnings)
    report.warnings.emplace_back(warning.line, std::move(warning.message));
  return report;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

/// Adds the next piece, which starts the file `path` unless that is null.
static void addPiece(SharedInput &input, PieceReport piece,
                     const std::filesystem::path *path, uint64_t linesBefore) {
  input.linesBefore.push_back(linesBefore);
  if (path) {
    input.files.push_back({FileMessages(displayName(*path)), piece.scan});
    for (auto &[line, message] : piece.warnings)
      input.files.back().messages.warnings.push_back({line, message});
  }
  SharedInput::File &file = input.files.back();
  file.edges += piece.edges;
  for (auto doubt : {&Scan::comment, &Scan::repeat})
    if (!(file.scan.*doubt) && piece.scan.*doubt)
      (file.scan.*doubt = piece.scan.*doubt)->line += linesBefore;
  if (piece.edges)
    input.lastEdge = {piece.index << pieceShift, linesBefore + piece.lastLine};
}

static Status readStream(const Ranks &ranks, const std::filesystem::path &path,
                         const GraphFileOptions &options, SharedInput &input) {
  std::vector<std::vector<EdgeBatch>> lists;
  PieceReport own;
  auto lead = [&](auto call) -> Status {
    unsigned turn = 0;
    VYRE_LET(report, readPiece(path, options, 0, {}, [&](EdgeBatch &batch) {
               lists.resize(ranks.count());
               lists[turn++ % ranks.count()].push_back(batch);
               // Each rank then works on a batch at once.
               return turn % std::min(ranks.count(), 8U) ? Status()
                                                         : call(true);
             }));
    own = std::move(report);
    return call(true);
  };
  VYRE_TRY(follow<bool>(ranks, lead, [&](bool) -> Status {
    lists.resize(ranks.count());
    VYRE_LET(dealt, deal(ranks, std::exchange(lists, {})));
    for (const EdgeBatch &batch : dealt[0])
      VYRE_TRY(input.held->take(batch));
    return {};
  }));
  VYRE_LET(report, broadcast(ranks, std::move(own)));
  addPiece(input, std::move(report), &path, 0);
  return {};
}

/// False if the file must be streamed. That includes any error in it: only one
/// reader knows its line, and whether a cut fell inside a quoted cell.
static Result<bool> readRanges(const Ranks &ranks,
                               const std::filesystem::path &path,
                               const GraphFileOptions &options,
                               SharedInput &input) {
  std::optional<ByteRange> own = findPiece(path, ranks.rank(), ranks.count());
  VYRE_LET(ranges, gather(ranks, own));
  // On several machines, the ranks may find different files or none.
  uint64_t next = 0;
  for (const std::optional<ByteRange> &range : ranges)
    if (!range || range->begin == range->end ||
        std::exchange(next, range->end) != range->begin)
      return false;

  Result<PieceReport> report =
      readPiece(path, options, ranks.rank(), own,
                [&](EdgeBatch &batch) { return input.held->take(batch); });
  if (!report && report.error().kind != ErrorKind::BadInput)
    return tl::make_unexpected(report.error());
  VYRE_LET(reports, gather(ranks, report ? std::optional(std::move(*report))
                                         : std::nullopt));
  uint64_t lines = 0;
  for (std::optional<PieceReport> &piece : reports) {
    if (!piece)
      return false;
    addPiece(input, *piece, piece->index == 0 ? &path : nullptr, lines);
    lines += piece->lines;
  }
  const SharedInput::File &file = input.files[0];
  return file.scan.format == GraphFormat::EdgeList ||
         file.scan.entries == file.edges;
}

/// The names of the shards, in order. Spark and Hadoop keep their own files
/// beside them, under names that start with '.' or '_'.
static Result<std::vector<std::string>>
listShards(const std::filesystem::path &folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error))
    if (std::string name = entry->path().filename();
        !name.starts_with('.') && !name.starts_with('_'))
      names.push_back(name);
  if (error)
    return fail(ErrorKind::Io, displayName(folder),
                ": cannot read the folder: ", error.message());
  if (names.empty() || names.size() >> (64 - pieceShift))
    return fail(bad, displayName(folder), ": expected from 1 to ",
                (1 << (64 - pieceShift)) - 1, " shards in the folder, found ",
                names.size());
  std::ranges::sort(names);
  return names;
}

static Status readShards(const Ranks &ranks,
                         const std::filesystem::path &folder,
                         const std::vector<std::string> &names,
                         const GraphFileOptions &options, SharedInput &input) {
  std::vector<PieceReport> own;
  // Consecutive shards, so that the lowest rank's error is the first.
  for (size_t i = ranks.rank() * names.size() / ranks.count();
       i < (ranks.rank() + 1) * names.size() / ranks.count(); ++i) {
    std::filesystem::path path = folder / names[i];
    VYRE_LET(report, readPiece(path, options, i, {}, [&](EdgeBatch &batch) {
               return input.held->take(batch);
             }));
    if (report.scan.format != GraphFormat::EdgeList)
      return fail(bad, displayName(path),
                  ": expected an edge list as a shard, found the format ",
                  nameOf(report.scan.format));
    own.push_back(std::move(report));
  }
  VYRE_LET(reports, join(ranks, std::move(own)));
  for (PieceReport &report : reports) {
    std::filesystem::path path = folder / names[report.index];
    addPiece(input, std::move(report), &path, 0);
  }
  return checkShardsAgree(input.files);
}

Result<SharedInput> readPieces(const Ranks &ranks,
                               const std::filesystem::path &path,
                               const GraphFileOptions &options) {
  std::vector<std::string> listed;
  if (std::error_code error; ranks.rank() == 0 && path != "-" &&
                             std::filesystem::is_directory(path, error)) {
    VYRE_LET(names, listShards(path));
    listed = std::move(names);
  }
  VYRE_LET(shards, broadcast(ranks, std::move(listed)));
  SharedInput input{.held = std::make_unique<HeldEdges>()};
  if (!shards.empty()) {
    VYRE_TRY(readShards(ranks, path, shards, options, input));
    return input;
  }
  VYRE_LET(isRead,
           ranks.count() > 1 ? readRanges(ranks, path, options, input) : false);
  if (!isRead) {
    input = {.held = std::make_unique<HeldEdges>()};
    VYRE_TRY(readStream(ranks, path, options, input));
  }
  return input;
}

} // namespace vyre::rt::detail
