//===- Parts.h - The parts of the egraph section ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_EGRAPH_PARTS_H
#define VYRE_BENCH_EGRAPH_PARTS_H

#include "Sections.h"

namespace vyre::bench {

rt::Status timeRebuilds(const Settings &settings,
                        const rt::Primitives &primitives, Report &report);
/// Those of examples/rules, by name.
const std::map<std::string, std::string> &exampleRules();

rt::Status timeTerms(const Settings &settings, const rt::Primitives &primitives,
                     Report &report);
rt::Status timeSaturations(const Settings &settings,
                           const rt::Primitives &primitives, Report &report);

/// A device of the kind that the settings ask for.
rt::Result<rt::Primitives> openPrimitives(const Settings &settings);

/// How far resident memory rises, in MiB, while `job` runs on a new device.
rt::Result<double>
measurePeak(const Settings &settings,
            const std::function<rt::Status(const rt::Primitives &)> &job);

/// Fails unless `found` is `expected`.
rt::Status expectCount(std::string_view what, size_t found, size_t expected);

} // namespace vyre::bench

#endif // VYRE_BENCH_EGRAPH_PARTS_H
