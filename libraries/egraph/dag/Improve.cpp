//===- Improve.cpp - Local search among choices ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each class counts its uses. Another row is worth what it frees less what it
// needs anew, which counting up and down again shows.
//
//===----------------------------------------------------------------------===//

#include "libraries/egraph/dag/Dag.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vyre::rt::detail {
using namespace egraph;

class Dag::Search {
public:
  Search(const Dag &dag, Choices &choices)
      : dag(dag), choices(choices), counts(dag.classCount()),
        marks(dag.classCount()),
        // Long chains would otherwise take quadratic time.
        budget(100'000 + 64 * ptrdiff_t(dag.snapshot.rowCount())) {}

  /// Tries each other row of each class that is used. Gives whether any gained.
  bool sweep() {
    count(dag.roots, 1);
    bool hasGained = false;
    for (uint32_t id = 0; id < dag.classCount(); ++id)
      for (uint32_t row : dag.rowsOf(id))
        if (counts[id] != 0 && budget > 0 && row != choices.rows[id])
          hasGained |= tryRow(id, row);
    return hasGained;
  }

private:
  /// Adds 1 or -1 to the uses of these classes. Gives the cost of all that this
  /// makes used, or unused.
  double count(Ids classes, int change) {
    double cost = 0;
    for (stack.assign(classes.begin(), classes.end()); !stack.empty();
         --budget) {
      uint32_t id = stack.back(), row = choices.rows[id];
      stack.pop_back();
      counts[id] += change;
      if (counts[id] != (change > 0))
        continue;
      cost += dag.costOf(row);
      stack.insert(stack.end(), dag.childrenOf(row).begin(),
                   dag.childrenOf(row).end());
    }
    return cost;
  }

  bool tryRow(uint32_t id, uint32_t row) {
    uint32_t old = choices.rows[id];
    Ids wanted = dag.childrenOf(row), former = dag.childrenOf(old);
    if (std::ranges::any_of(wanted, [&](uint32_t child) {
          return choices.rows[child] == noId;
        }))
      return false;
    double more = dag.costOf(row) + count(wanted, 1);
    double less = dag.costOf(old) + count(former, -1);
    // A gain by rounding alone could go round in circles.
    if (more < less - 1e-12 * std::abs(less) && rankBelow(id, wanted)) {
      choices.rows[id] = row;
      return true;
    }
    count(former, 1);
    count(wanted, -1);
    return false;
  }

  /// Moves all that `children` need below `id`, unless that is among it.
  bool rankBelow(uint32_t id, Ids children) {
    std::vector<double> &ranks = choices.ranks;
    std::vector<uint32_t> moved;
    double floor = 0;
    ++mark;
    for (stack.assign(children.begin(), children.end()); !stack.empty();
         --budget) {
      uint32_t next = stack.back();
      stack.pop_back();
      if (next == id)
        return false;
      if (ranks[next] < ranks[id]) {
        floor = std::max(floor, ranks[next]);
      } else if (std::exchange(marks[next], mark) != mark) {
        moved.push_back(next);
        Ids below = dag.childrenOf(choices.rows[next]);
        stack.insert(stack.end(), below.begin(), below.end());
      }
    }
    double step = (ranks[id] - floor) / double(moved.size() + 1);
    if (!moved.empty() && step < ranks[id] * 0x1p-45)
      return false;
    std::ranges::sort(moved, {}, [&](uint32_t each) { return ranks[each]; });
    for (size_t i = 0; i < moved.size(); ++i)
      ranks[moved[i]] = floor + step * double(i + 1);
    return true;
  }

  const Dag &dag;
  Choices &choices;
  std::vector<int> counts;
  std::vector<uint32_t> marks, stack;
  uint32_t mark = 0;
  ptrdiff_t budget;
};

Dag::Choices Dag::improve(Choices choices) const {
  constexpr int maxRounds = 8;
  for (int round = 0; round < maxRounds; ++round) {
    // A class that is not used gets the row that would add the least.
    std::vector<uint32_t> used = usedRows(choices);
    std::vector<double> shares(classCount(), 1);
    for (uint32_t row : used)
      shares[classOf(row)] = 0;
    choices = chooseByPrice(shares, used);
    if (!Search(*this, choices).sweep())
      break;
  }
  return choices;
}

} // namespace vyre::rt::detail
