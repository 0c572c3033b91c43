//===- Extraction.h - The cheapest terms, and their text --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_EGRAPH_EXTRACTION_H
#define VYRE_RUNTIME_EGRAPH_EXTRACTION_H

#include "Vyre/Runtime/EGraph/Term.h"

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
  /// The sum over the roots as they were listed, or else what `extractDag`
  /// says.
  double total = 0;

  /// Null if `id` names no class.
  const Choice *find(ClassId id) const;
};

/// Chooses rows for the terms of `roots`, and counts each once in `total`. That
/// is no more than for the rows of any of `starts`, such as those of
/// `rowsOfTerms`. `snapshot` is valid, and messages use `names` as for a
/// device.
Result<Extraction>
extractDag(const Snapshot &snapshot, std::span<const ClassId> roots,
           std::span<const std::vector<uint32_t>> starts = {},
           std::span<const std::string> names = {});

struct ExactExtraction : Extraction {
  /// No other choices cost less.
  bool isOptimal = false;
};

/// Improves on the result of `extractDag` with the integer solver CBC, which it
/// runs as `cbc` from the path for up to about that many seconds.
Result<ExactExtraction> extractExactly(const Snapshot &snapshot,
                                       std::span<const ClassId> roots,
                                       const Extraction &start, double seconds);

// In these, `extraction` is of `snapshot`, and each root has a term. Nothing
// recurses, and the work is linear in the size of the e-graph.

/// The chosen rows that the terms of `roots` use, each after its children's.
std::vector<uint32_t> rowsOfTerms(const Snapshot &snapshot,
                                  const Extraction &extraction,
                                  std::span<const ClassId> roots);

/// A subterm that is used twice has its nodes once.
Term termOf(const Snapshot &snapshot, const Extraction &extraction,
            ClassId root);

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
