//===- Exact.cpp - Extraction as an integer program -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A variable says whether a row is chosen. Forbidding all cycles at once makes
// the program too weak, so each solution that has some gets those forbidden.
//
//===----------------------------------------------------------------------===//

#include "libraries/egraph/dag/Dag.h"
#include "libraries/egraph/dag/Solver.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace vyre::rt {
using namespace detail;
using namespace egraph;
namespace {

class Formulation {
public:
  /// `best` is a solution.
  Formulation(const Dag &dag, const Dag::Choices &best)
      : dag(dag), rows(dag.classCount()) {
    collectRows(best);
    // The solver's tolerances are absolute, so the costs are brought near 10^6.
    double largest = 0;
    for (uint32_t id : classes)
      for (uint32_t row : rows[id])
        largest = std::max(largest, std::abs(dag.costOf(row)));
    int scale = largest == 0 ? 0 : 20 - std::ilogb(largest);
    std::vector<std::vector<uint32_t>> users(dag.classCount());
    for (uint32_t id : classes) {
      for (uint32_t row : rows[id])
        program.addVariable(row, std::ldexp(dag.costOf(row), scale));
      program.require({}, rows[id], -1);
      // One bound for all the rows with a child is tighter than one for each.
      for (const auto &[child, parents] : rowsByChild(id)) {
        program.require(rows[child], parents, 0);
        users[child].insert(users[child].end(), parents.begin(), parents.end());
      }
    }
    for (uint32_t root : dag.roots) {
      program.require(rows[root], {}, 1);
      users[root].clear();
    }
    // A row of negative cost would be chosen though nothing used it.
    for (uint32_t id : classes)
      if (hasNegative && !users[id].empty())
        program.require(users[id], rows[id], 0);
  }

  /// Forbids each cycle that a search through these rows meets. Gives whether
  /// there was one.
  bool forbidCycles(std::span<const uint32_t> chosenRows) {
    enum State : char { New, Open, Done };
    std::vector<uint32_t> chosen(dag.classCount(), noId);
    for (uint32_t row : chosenRows)
      chosen[dag.classOf(row)] = row;
    std::vector<State> states(dag.classCount(), New);
    bool hasCycle = false;
    for (uint32_t start : chosenRows) {
      // Each open class, with the number of its children that were met.
      std::vector<std::pair<uint32_t, size_t>> path;
      auto meet = [&](uint32_t id) {
        if (states[id] == Open) {
          forbid({std::ranges::find(path, id, &Step::first), path.end()});
          hasCycle = true;
        } else if (states[id] == New && chosen[id] != noId) {
          states[id] = Open;
          path.emplace_back(id, 0);
        }
      };
      for (meet(dag.classOf(start)); !path.empty();) {
        auto &[id, next] = path.back();
        if (Dag::Ids children = dag.childrenOf(chosen[id]);
            next < children.size()) {
          meet(children[next++]);
          continue;
        }
        states[id] = Done;
        path.pop_back();
      }
    }
    return hasCycle;
  }

  /// Cycles of two classes are common, and cheap to forbid from the start.
  void forbidShortCycles() {
    for (uint32_t id : classes)
      for (const auto &[child, parents] : rowsByChild(id))
        if (id < child && !rowsWith(child, id).empty())
          forbid(std::array{Step(id, 0), Step(child, 0)});
  }

  bool hasChoice() const {
    return std::ranges::any_of(
        classes, [&](uint32_t id) { return rows[id].size() > 1; });
  }

  BinaryProgram program;

private:
  using Step = std::pair<uint32_t, size_t>;

  /// Finds the classes that the roots may need. Without negative costs, a row
  /// is left out if it costs more than all of `best`, or is no better than
  /// that's.
  void collectRows(const Dag::Choices &best) {
    for (uint32_t id = 0; id < dag.classCount(); ++id)
      for (uint32_t row : dag.rowsOf(id))
        hasNegative |= dag.costOf(row) < 0;
    double total = dag.totalOf(best);
    std::vector<bool> isMet(dag.classCount());
    auto meet = [&](uint32_t id) {
      if (!isMet[id])
        classes.push_back(id);
      isMet[id] = true;
    };
    auto hasTerm = [&](uint32_t id) { return best.rows[id] != noId; };
    std::ranges::for_each(dag.roots, meet);
    for (size_t done = 0; done < classes.size();) {
      uint32_t id = classes[done++], rival = best.rows[id];
      for (uint32_t row : dag.rowsOf(id)) {
        Dag::Ids children = dag.childrenOf(row);
        bool isNeedless =
            row != rival && !hasNegative &&
            (dag.costOf(row) > total ||
             (dag.costOf(row) >= dag.costOf(rival) &&
              std::ranges::includes(children, dag.childrenOf(rival))));
        if (isNeedless || !std::ranges::all_of(children, hasTerm))
          continue;
        rows[id].push_back(row);
        std::ranges::for_each(children, meet);
      }
    }
  }

  std::map<uint32_t, std::vector<uint32_t>> rowsByChild(uint32_t id) const {
    std::map<uint32_t, std::vector<uint32_t>> all;
    for (uint32_t row : rows[id])
      for (uint32_t child : dag.childrenOf(row))
        all[child].push_back(row);
    return all;
  }
  std::vector<uint32_t> rowsWith(uint32_t id, uint32_t child) const {
    std::vector<uint32_t> found;
    for (uint32_t row : rows[id])
      if (std::ranges::binary_search(dag.childrenOf(row), child))
        found.push_back(row);
    return found;
  }

  /// Not each of these classes may use the next.
  void forbid(std::span<const Step> cycle) {
    std::vector<uint32_t> links;
    for (size_t i = 0; i < cycle.size(); ++i)
      for (uint32_t row :
           rowsWith(cycle[i].first, cycle[(i + 1) % cycle.size()].first))
        links.push_back(row);
    program.require({}, links, 1 - std::ssize(cycle));
  }

  const Dag &dag;
  std::vector<uint32_t> classes;
  /// By class.
  std::vector<std::vector<uint32_t>> rows;
  bool hasNegative = false;
};

} // namespace

Result<ExactExtraction> egraph::extractExactly(const Snapshot &snapshot,
                                               std::span<const ClassId> roots,
                                               const Extraction &start,
                                               double seconds) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point deadline =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(
                         std::chrono::duration<double>(std::min(seconds, 1e9)));
  ClassSet ids(snapshot.classes);
  Dag dag(snapshot, ids, roots);
  std::vector<double> whole(dag.classCount(), 1);
  Dag::Choices best =
      dag.chooseByPrice(whole, rowsOfTerms(snapshot, start, roots));
  Formulation formulation(dag, best);
  formulation.forbidShortCycles();
  std::vector<uint32_t> known = dag.usedRows(best);

  bool isOptimal = !formulation.hasChoice();
  while (!isOptimal && Clock::now() < deadline) {
    VYRE_LET(solution, formulation.program.solve(known, deadline));
    if (!solution)
      break;
    std::vector<uint32_t> &ones = solution->ones;
    bool hasCycle = formulation.forbidCycles(ones);
    // Choices with a cycle are still a good place to start from.
    Dag::Choices found = dag.chooseByPrice(whole, ones);
    if (!hasCycle && dag.totalOf(found) < dag.totalOf(best))
      known = dag.usedRows(found);
    if (found = dag.improve(std::move(found));
        dag.totalOf(found) < dag.totalOf(best))
      best = std::move(found);
    double bound = 0;
    for (uint32_t row : ones)
      bound += dag.costOf(row);
    if (!solution->isOptimal)
      break;
    isOptimal = !hasCycle || dag.totalOf(best) <= bound;
  }
  return ExactExtraction{dag.toExtraction(best), isOptimal};
}

} // namespace vyre::rt
