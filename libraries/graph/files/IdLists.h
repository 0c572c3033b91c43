//===- IdLists.h - Ids that a user names ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What `GraphFile` and `SharedGraphFile` share.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_GRAPH_FILES_IDLISTS_H
#define VYRE_LIBRARIES_GRAPH_FILES_IDLISTS_H

#include "Vyre/Runtime/Graph/GraphFile.h"

namespace vyre::rt::detail {

/// The form in which `id` is appended to a graph's ids.
std::string spellAppended(std::string_view id, bool omitsNodes,
                          bool areIntegers);

/// What helps a user to name a node.
struct IdRange {
  uint64_t nodes;
  bool omitsNodes, areIntegers, hasAppended;
  /// Asked only for the first node and the last.
  std::function<std::string(uint64_t)> idOf;
};
tl::unexpected<Error> hasNoNode(std::string_view id, const IdRange &range);

Result<std::vector<uint64_t>> readSourceList(
    const std::filesystem::path &path,
    const std::function<Result<uint64_t>(std::string_view)> &resolve);

/// `take` gets each id, and `isNode` only one that could be no new node.
Status readNodeList(const std::filesystem::path &path, GraphFormat format,
                    bool areIntegers,
                    const std::function<bool(const std::string &)> &isNode,
                    const std::function<Status(const std::string &)> &take);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_GRAPH_FILES_IDLISTS_H
