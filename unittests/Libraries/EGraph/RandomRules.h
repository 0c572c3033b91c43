//===- RandomRules.h - Random rules and terms -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_EGRAPH_RANDOMRULES_H
#define VYRE_UNITTESTS_LIBRARIES_EGRAPH_RANDOMRULES_H

#include "Libraries/EGraph/Fixture.h"

namespace vyre::test {

/// Over a few ops of up to three children, of which `+` folds.
class RandomRules {
public:
  /// With `isPlain`, a rule has one pattern on each side.
  RandomRules(uint32_t seed, bool isPlain) : random(seed), isPlain(isPlain) {
    text = random.below(3) ? "fold +\n" : "";
    for (int i = 0; i < 5; ++i)
      text += "r" + std::to_string(i) + ": " + rule() + '\n';
    rules = unwrap(parseRules(text));
    for (int i = 0; i < 3; ++i) {
      std::string term = node(3, Place::Term, true);
      terms.push_back(unwrap(parseTerm(term)));
      text += term + '\n';
    }
  }

  HostEGraph<> start(bool explains = false) const {
    HostEGraph graph;
    if (explains)
      graph.enableExplanations();
    for (const Term &term : terms)
      unwrap(graph.add(term));
    return graph;
  }

  std::string text;
  std::vector<Rule> rules;
  std::vector<Term> terms;

private:
  enum class Place { Term, Left, Right };

  std::string pick(std::initializer_list<const char *> words) {
    return words.begin()[random.below(words.size())];
  }
  std::string leaf(Place place) {
    if (place == Place::Left && random.below(8))
      return bound.emplace_back("?" + std::to_string(random.below(3)));
    if (place == Place::Right && !bound.empty() && random.below(6))
      return bound[random.below(bound.size())];
    return pick({"x", "x", "y", "y", "z", "1", "-2"});
  }
  std::string node(uint32_t depth, Place place, bool isRoot = false) {
    if (depth == 0 ||
        (!isRoot && random.below(place == Place::Left ? 2 : 6) == 0))
      return leaf(place);
    std::string op = pick({"f", "f", "g", "+"}), term = '(' + op;
    for (uint32_t i = op == "+" ? 2 : random.among({1, 2, 2, 2, 3}); i > 0; --i)
      term += ' ' + node(depth - 1, place);
    return term + ')';
  }
  std::string test(uint32_t depth) {
    std::string op = depth && random.below(2)
                         ? pick({"not", "not", "and", "or"})
                         : pick({"const", "symbol", "=", "!=", "<", ">="});
    bool joins = op == "not" || op == "and" || op == "or";
    std::string term = '(' + op;
    for (int i = op == "not" || op == "const" || op == "symbol" ? 1 : 2; i > 0;
         --i)
      term += ' ' + (joins ? test(depth - 1)
                           : node(random.below(4) == 0, Place::Right));
    return term + ')';
  }
  std::string rule() {
    bound.clear();
    std::string line =
        node(random.among({0, 1, 1, 1, 2, 2, 2}), Place::Left, true);
    bool hasTwo = !isPlain && random.below(3) == 0;
    if (hasTwo)
      line += ", ?r = " + node(1 + random.below(2), Place::Left, true);
    line += " => " + node(random.among({0, 1, 2, 2}), Place::Right);
    if (hasTwo && random.below(2))
      line += ", ?n = " + node(1, Place::Right) + ", ?r = (g ?n)";
    return random.below(2) ? line + " if " + test(2) : line;
  }

  Random random;
  bool isPlain;
  std::vector<std::string> bound;
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_EGRAPH_RANDOMRULES_H
