//===- Tables.h - The data of the IFDS primitives ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the builders and the host API agree on.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_IFDS_TABLES_H
#define VYRE_RUNTIME_IFDS_TABLES_H

#include <cstdint>

namespace vyre::rt::ifds {

enum class EdgeKind : uint8_t { Plain, Call, Return };

constexpr uint32_t maxSite = 0x7FFFFFFF;
/// In `pairs`: the edge carries every fact that both procedures have.
constexpr uint32_t noList = 0xFFFFFFFF;

/// The edges and rules of a problem, with a column for each field.
template <typename Column>
struct Tables {
  struct Intra {
    Column proc, src, dst;
  };
  struct Rules {
    Column proc, block, fact;
  };
  struct Flows {
    Column proc, block, from, to;
  };
  struct Inter {
    Column srcProc, srcBlock, dstProc, dstBlock;
  };
  struct Calls : Inter {
    Column site;
    /// The length of each edge's list, or `noList`.
    Column pairs;
  };
  struct Pairs {
    Column from, to;
  };

  Intra intra;
  Rules kill, gen;
  Flows flow;
  Inter inter;
  Calls call, ret;
  /// The lists of the calls and then of the returns, one after another.
  Pairs pair;
};

/// Calls `visit(table, field, columns...)` with the names of each column, and
/// that column of each of `all`.
template <typename Visit, typename... All>
void forEachColumn(Visit visit, All &...all) {
  visit("intra", "proc", all.intra.proc...);
  visit("intra", "src", all.intra.src...);
  visit("intra", "dst", all.intra.dst...);
  auto rules = [&](const char *table, auto &...each) {
    visit(table, "proc", each.proc...);
    visit(table, "block", each.block...);
    visit(table, "fact", each.fact...);
  };
  rules("kill", all.kill...);
  rules("gen", all.gen...);
  visit("flow", "proc", all.flow.proc...);
  visit("flow", "block", all.flow.block...);
  visit("flow", "from", all.flow.from...);
  visit("flow", "to", all.flow.to...);
  auto ends = [&](const char *table, auto &...each) {
    visit(table, "src_proc", each.srcProc...);
    visit(table, "src_block", each.srcBlock...);
    visit(table, "dst_proc", each.dstProc...);
    visit(table, "dst_block", each.dstBlock...);
  };
  auto calls = [&](const char *table, auto &...each) {
    ends(table, each...);
    visit(table, "site", each.site...);
    visit(table, "pairs", each.pairs...);
  };
  ends("inter", all.inter...);
  calls("call", all.call...);
  calls("return", all.ret...);
  visit("pair", "from", all.pair.from...);
  visit("pair", "to", all.pair.to...);
}

/// The words of the solver's `progress`.
struct Progress {
  enum Word : uint32_t {
    /// The path edges that have been followed, and that have been found.
    Followed,
    Steps,
    Summaries,
    /// What the last round needed at least, whether it fitted or not.
    WantedSteps,
    WantedSummaries,
    /// 1 if the hash set filled up.
    WantsSlots,
    IsDone,
    Size
  };
};

namespace detail {
/// A step has its node in the high half. The low half is the position of the
/// step before it, or for a seed this.
constexpr uint32_t noStep = 0xFFFFFFFF;
/// Marks the node of a step that enters a callee.
constexpr uint32_t entersBit = 0x80000000;
} // namespace detail

} // namespace vyre::rt::ifds

#endif // VYRE_RUNTIME_IFDS_TABLES_H
