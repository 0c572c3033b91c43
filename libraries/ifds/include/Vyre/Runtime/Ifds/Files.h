//===- Files.h - Reading problems and labelled graphs -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A file may be compressed, and the path "-" is standard input.
// docs/reference/ifds.md has the formats.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_IFDS_FILES_H
#define VYRE_RUNTIME_IFDS_FILES_H

#include "Vyre/Runtime/Ifds/Problem.h"

#include <filesystem>
#include <functional>

namespace vyre::rt::ifds {

struct ReadOptions {
  /// Gets each title or remark that was skipped, with its place.
  std::function<void(std::string_view message)> warn;
  /// As in `GraphFileOptions`.
  std::function<void(uint64_t done, uint64_t total)> progress;
  /// `--skip-invalid`: a rule or edge with a field out of range is no error. It
  /// stays in the tables, for exploding to skip and count.
  bool skipsInvalid = false;
};

/// Whether a file is a labelled graph rather than JSON, by its name or else by
/// its first character. A pipe is not looked at.
bool isLabelledGraph(const std::filesystem::path &path);

Result<Problem> readProblem(const std::filesystem::path &path,
                            const ReadOptions &options = {});

struct LabelledFile {
  /// A row keeps the order of the file.
  LabelledGraph graph;
  /// The id of each node, ascending.
  std::vector<int64_t> ids;
  std::vector<uint32_t> seeds;
};

Result<LabelledFile> readLabelledGraph(const std::filesystem::path &path,
                                       const ReadOptions &options = {});

/// The number of the node that is written `proc,block,fact`, or as its id.
Result<uint32_t> findNode(const Problem &problem, std::string_view text);
Result<uint32_t> findNode(const LabelledFile &file, std::string_view text);

/// Reads a file of one node a line. Order and repeats are kept.
Result<std::vector<uint32_t>> readNodes(const std::filesystem::path &path,
                                        const Problem &problem,
                                        const ReadOptions &options = {});
Result<std::vector<uint32_t>> readNodes(const std::filesystem::path &path,
                                        const LabelledFile &file,
                                        const ReadOptions &options = {});

} // namespace vyre::rt::ifds

#endif // VYRE_RUNTIME_IFDS_FILES_H
