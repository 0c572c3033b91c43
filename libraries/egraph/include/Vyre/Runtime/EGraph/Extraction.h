//===- Extraction.h - The cheapest terms, and their text --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_EXTRACTION_H
#define VYRE_RUNTIME_EGRAPH_EXTRACTION_H

#include "Vyre/Runtime/EGraph/Snapshot.h"

namespace vyre::rt::egraph {

struct Choice {
  ClassId id;
  /// Of the snapshot; `noId` if the class has no term of finite cost.
  uint32_t row;
  /// Of the whole term, as a tree.
  double cost;
};

struct Extraction {
  /// One for each class, by ascending id. The rows form no cycle.
  std::vector<Choice> choices;
  /// The sum over the roots as they were listed.
  double total = 0;

  /// Null if `id` names no class.
  const Choice *find(ClassId id) const;
};

// In these, `extraction` is of `snapshot`, and each root has a term. Nothing
// recurses, and the work is linear in the size of the e-graph.

/// The chosen rows that the terms of `roots` use, each after its children's.
std::vector<uint32_t> rowsOfTerms(const Snapshot &snapshot,
                                  const Extraction &extraction,
                                  std::span<const ClassId> roots);

/// S-expressions, in which `$1` stands for the first of `shared`, and so on.
struct Terms {
  std::vector<std::string> shared, roots;
};

/// Each subterm that has children and is used twice becomes a shared one.
Terms formatTerms(const Snapshot &snapshot, const Extraction &extraction,
                  std::span<const ClassId> roots);

/// The term in full, as `parseTerm` reads it, if it has up to `maxNodes` nodes.
/// Otherwise `(let* (($1 ...) ($2 ...)) ...)`.
std::string formatTerm(const Snapshot &snapshot, const Extraction &extraction,
                       ClassId root, size_t maxNodes = 10'000);

} // namespace vyre::rt::egraph

#endif // VYRE_RUNTIME_EGRAPH_EXTRACTION_H
