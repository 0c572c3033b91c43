//===- SaturateFlags.h - What the job saturate is given ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_EGRAPH_SATURATEFLAGS_H
#define VYRE_TOOLS_RUN_EGRAPH_SATURATEFLAGS_H

#include "Jobs.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

namespace vyre::run {

struct SaturateFlags {
  std::string rules, scheduler = "simple";
  std::vector<std::string> terms, goals;
  std::optional<std::string> input, termFile, costs, output;
  rt::egraph::Limits limits;
  rt::egraph::Backoff backoff;
  bool explains = false;
};

/// What the flags name, read.
struct Rewriting {
  std::vector<rt::egraph::Rule> rules;
  rt::egraph::SaturationOptions options;

  /// Calls `visit(name)` for each op of the rules.
  void forEachOp(const std::function<void(std::string_view)> &visit) const;
  /// The op that a misspelt name was meant for would cost 1.
  rt::Status checkCosts(const SaturateFlags &flags,
                        rt::egraph::OpRegistry ops) const;
};

/// One e-graph, and one for each term of a file.
rt::Status saturateOne(Session &session, const SaturateFlags &flags,
                       Rewriting &rewriting,
                       std::optional<rt::OutputFile> &output);
rt::Status saturateEach(Session &session, const SaturateFlags &flags,
                        const Rewriting &rewriting);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_EGRAPH_SATURATEFLAGS_H
