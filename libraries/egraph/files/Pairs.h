//===- Pairs.h - Files with two cells in a line -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_FILES_PAIRS_H
#define VYRE_LIBRARIES_EGRAPH_FILES_PAIRS_H

#include "io/LineReader.h"

namespace vyre::rt::detail {

/// Takes two cells, or else gives the cause.
using PairTaker = std::function<Status(std::string_view, std::string_view)>;

/// Those at the ends of a quoted cell. If they may count, a cell is tried with
/// them first.
enum class Blanks { Ignored, MayCount };

/// What a header may call each of the two columns, the surest word first.
struct Headings {
  std::vector<std::string_view> first, second;
};

/// Gives `take` each line's two cells. A name may hold a separator, so a line
/// is split in each usual way until one is taken. Blank lines and comments are
/// skipped, and so is a header with the titles above it; its columns may stand
/// in any order, among others. `wanted` says what a line holds.
Status readPairs(const std::filesystem::path &path, std::string_view wanted,
                 const Headings &headings, const PairTaker &take,
                 Blanks blanks = Blanks::Ignored);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_FILES_PAIRS_H
