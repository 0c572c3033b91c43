//===- Pairs.h - Files with two cells in a line -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_PAIRS_H
#define VYRE_RUNTIME_EGRAPH_PAIRS_H

#include "graph/file/LineReader.h"

namespace vyre::rt::detail {

/// Takes two cells, or else gives the cause.
using PairTaker = std::function<Status(std::string_view, std::string_view)>;

/// Those at the ends of a quoted cell. If they may count, a cell is tried with
/// them first.
enum class Blanks { Ignored, MayCount };

/// Gives `take` each line's two cells. A name may hold a separator, so a line
/// is split in each usual way until one is taken. Blank lines, comments and a
/// header of `headings`, with the titles above it, are skipped. `wanted` says
/// what a line holds.
Status readPairs(const std::filesystem::path &path, std::string_view wanted,
                 std::initializer_list<std::string_view> headings,
                 const PairTaker &take, Blanks blanks = Blanks::Ignored);

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_EGRAPH_PAIRS_H
