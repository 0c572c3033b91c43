//===- EGraphFile.h - E-graphs in files -------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The format is the JSON of the crate egraph-serialize. Files may be
// compressed, and the path "-" is standard input.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_EGRAPHFILE_H
#define VYRE_RUNTIME_EGRAPH_EGRAPHFILE_H

#include "Vyre/Runtime/EGraph/Snapshot.h"
#include "Vyre/Runtime/OutputFile.h"

#include <functional>

namespace vyre::rt::egraph {

/// Rows are in the file's order, and classes are numbered by their first node.
struct EGraphFile {
  Snapshot snapshot;
  /// By row, and by class id. A root that names no class has an id and a name
  /// too, after those of the classes.
  std::vector<std::string> nodeNames, classNames;
  std::vector<ClassId> roots;
  /// By class id, as JSON; empty or absent where the file has none.
  std::vector<std::string> classData;

  /// By class id, the `type` in that, or nothing.
  std::vector<std::string> classTypes;

  /// Gives nodes ops of their own where only their names are equal: each
  /// placeholder "[...]", and those that differ only in their class's type.
  /// Gives the names of the second kind.
  std::vector<std::string> separateNamesakes();
  /// Fails if a pair has classes of two types.
  Status checkTypes(std::span<const ClassPair> unions) const;

  /// Leaves only `rows`, which must hold a node for each of their children.
  void keep(std::span<const uint32_t> rows);
};

/// `progress` gets the bytes read so far, and the file's size or 0.
Result<EGraphFile>
readEGraph(const std::filesystem::path &path,
           std::function<void(uint64_t, uint64_t)> progress = {});
/// `name` is for messages.
Result<EGraphFile> parseEGraph(std::string text, const std::string &name);

/// Reads two names of `file`'s classes from each line.
Result<std::vector<ClassPair>> readUnions(const std::filesystem::path &path,
                                          const EGraphFile &file);

enum class FileFormat { Json, Graphviz };

/// Graphviz for `.dot` and `.gv`.
FileFormat formatOf(const std::filesystem::path &path);

/// The caller commits `output`.
Status writeEGraph(OutputFile &output, const EGraphFile &file,
                   FileFormat format = FileFormat::Json);

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_EGRAPHFILE_H
