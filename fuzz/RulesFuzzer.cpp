//===- RulesFuzzer.cpp - Fuzzes the parser of rules and terms -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Extraction.h"
#include "Vyre/Runtime/EGraph/HostEGraph.h"

#include <cstdlib>

using namespace vyre::rt;
using namespace vyre::rt::egraph;

/// What is printed reads back as the same term.
static void checkPrinting(const Term &term) {
  HostEGraph graph;
  ClassId root = *graph.add(term);
  Extraction only;
  for (ClassId id = 0; id < graph.idCount(); ++id)
    only.choices.push_back({id, id, 0});
  Result<Term> again =
      parseTerm(formatTerm(graph.snapshot(), only, root, SIZE_MAX));
  if (!again || graph.add(*again) != root)
    std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string_view text(reinterpret_cast<const char *>(data), size);
  if (Result<Term> term = parseTerm(text))
    checkPrinting(*term);

  Result<std::vector<Rule>> rules = parseRules(text, "f");
  if (!rules) {
    if (!rules.error().message.starts_with("f:"))
      std::abort();
    return 0;
  }
  // A rule matches its own left side.
  for (const Rule &rule : *rules) {
    if (rule.lefts().size() != 1 || !rule.conditions().empty() ||
        rule.lefts()[0].root + 1 != rule.boundCount())
      continue;
    HostEGraph graph;
    std::vector<ClassId> bindings(rule.variableCount(), graph.add(Symbol{"x"}));
    if (!graph.add(rule.left(), bindings) ||
        graph.saturate({&rule, 1}, {.iterations = 1})->matches[0] == 0)
      std::abort();
  }
  return 0;
}
