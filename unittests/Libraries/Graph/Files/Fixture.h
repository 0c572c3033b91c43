//===- Fixture.h - Graph files made of strings ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_GRAPH_FILES_FIXTURE_H
#define VYRE_UNITTESTS_LIBRARIES_GRAPH_FILES_FIXTURE_H

#include "Support/Files.h"
#include "Support/Testing.h"
#include "Vyre/Runtime/Graph/GraphFile.h"

namespace vyre::test {

/// Writes files into a folder of its own, and sums up what reading them gives.
class GraphFileTest : public InFolder {
protected:
  /// It also checks that ranks read the same, or give the same error.
  rt::Result<rt::GraphFile> read(std::string_view content);

  /// The arcs in the order stored, as "a>b b>c/5=2" with any kinds after the
  /// slash and any weight after "=", and then each warning after " | ". Or else
  /// the error's message. Messages lack the folder.
  std::string summary(std::string_view content);
  std::string summarize(const rt::Result<rt::GraphFile> &graph) const;
  std::string withoutFolder(std::string message) const;

  /// What `read` and `summary` use.
  rt::GraphFileOptions options;
  std::string fileName = "g";
};

/// The nodes, the sorted arcs and the warnings that `count` ranks read, or
/// their error.
std::string describeShared(const std::filesystem::path &path,
                           const rt::GraphFileOptions &options, unsigned count);
/// The same for one reader.
std::string describe(const rt::Result<rt::GraphFile> &graph);

/// `text` through one of libarchive's filters: "gzip", "xz" or "zstd".
std::string compress(std::string_view text, const char *filter);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_GRAPH_FILES_FIXTURE_H
