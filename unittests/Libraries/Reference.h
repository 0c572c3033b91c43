//===- Reference.h - Serial versions of the primitives ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_REFERENCE_H
#define VYRE_UNITTESTS_LIBRARIES_REFERENCE_H

#include "Vyre/Runtime/Csr.h"
#include "Vyre/Runtime/Graph/Search.h"

namespace vyre::test {

using Numbers = std::vector<uint32_t>;

/// The members of a bitset of `size` bits, ascending.
Numbers membersOf(std::span<const uint32_t> bits, uint32_t size);
/// The bitset of those `members` that are below `size`.
Numbers bitsOf(const Numbers &members, uint32_t size);

/// Whatever a graph holds that is no node or no arc is skipped.
namespace reference {

/// The targets of the allowed arcs that leave `node`.
Numbers neighbours(const rt::Csr &graph, uint32_t node, uint32_t allowMask);

/// With each row ordered by target and then kind.
rt::Csr transpose(const rt::Csr &graph);

/// The targets of `active` that the bitset `visited` lacks, ascending.
Numbers expand(const rt::Csr &graph, const Numbers &active,
               const Numbers &visited, uint32_t allowMask);

Numbers depths(const rt::Csr &graph, const Numbers &sources,
               const rt::SearchLimits &limits = {});
rt::BfsSummary summarize(const Numbers &depths);

struct Closure {
  Numbers sets;
  std::vector<rt::ReachSummary> summaries;
};
/// For `queries` bitsets, one after another in `from`.
Closure reach(const rt::Csr &graph, const Numbers &from, uint32_t queries,
              const rt::SearchLimits &limits = {});

} // namespace reference
} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_REFERENCE_H
