//===- Dag.cpp - Choices that count a shared node once --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/dag/Dag.h"

#include "io/Text.h"

#include <cfloat>
#include <cmath>
#include <numeric>
#include <queue>
#include <utility>

namespace vyre::rt {
using namespace detail;
using namespace egraph;

Dag::Lists Dag::Lists::transposed(uint32_t bound) const {
  Lists result{std::vector<uint32_t>(size_t{bound} + 2),
               std::vector<uint32_t>(items.size())};
  for (uint32_t item : items)
    ++result.offsets[item + 2];
  std::partial_sum(result.offsets.begin(), result.offsets.end(),
                   result.offsets.begin());
  for (uint32_t list = 0; list + 1 < offsets.size(); ++list)
    for (uint32_t item : of(list))
      result.items[result.offsets[item + 1]++] = list;
  return result;
}

Dag::Dag(const Snapshot &snapshot, const ClassSet &ids, Ids rootIds)
    : snapshot(snapshot), ids(ids) {
  Lists owners;
  for (uint32_t row = 0; row < snapshot.rowCount(); ++row) {
    Ids own = *snapshot.childrenOf(row);
    if (!snapshot.isSubsumed(row) && std::isfinite(costOf(row)) &&
        std::ranges::find(own, snapshot.classes[row]) == own.end()) {
      owners.items.push_back(classOf(row));
      for (ClassId child : own)
        children.items.push_back(ids.numberOf(child));
      auto first = children.items.begin() + children.offsets.back();
      std::sort(first, children.items.end());
      children.items.erase(std::unique(first, children.items.end()),
                           children.items.end());
    }
    owners.offsets.push_back(owners.items.size());
    children.offsets.push_back(children.items.size());
  }
  members = owners.transposed(classCount());
  users = children.transposed(classCount());
  for (ClassId id : rootIds)
    roots.push_back(ids.numberOf(id));
}

/// A class chooses once all its rows have a price, or the one that it wishes
/// for. Where cycles keep all waiting, the cheapest goes first, as in
/// Dijkstra's algorithm, and last one that goes against a wish.
Dag::Choices Dag::chooseByPrice(std::span<const double> shares,
                                Ids wishes) const {
  std::vector<uint32_t> wished(classCount(), noId), offered(classCount());
  for (uint32_t row : wishes)
    wished[classOf(row)] = row;
  Choices choices{std::vector(classCount(), noId),
                  std::vector<double>(classCount())};
  using Offer = std::tuple<bool, double, uint32_t>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> waiting;
  std::vector<Offer> best(classCount(), {true, INFINITY, noId});
  std::vector<uint32_t> ready;
  auto offer = [&](uint32_t row) {
    uint32_t id = classOf(row);
    if (choices.rows[id] != noId)
      return;
    double price = costOf(row);
    for (uint32_t child : childrenOf(row))
      price = std::clamp(price + std::get<1>(best[child]) * shares[child],
                         -DBL_MAX, DBL_MAX);
    Offer made{wished[id] != noId && wished[id] != row, price, row};
    best[id] = std::min(best[id], made);
    if (++offered[id] == rowsOf(id).size() || wished[id] == row)
      ready.push_back(id);
    else if (made == best[id])
      waiting.push(made);
  };

  std::vector<uint32_t> silent(snapshot.rowCount());
  for (uint32_t row : members.items) {
    silent[row] = childrenOf(row).size();
    if (silent[row] == 0)
      offer(row);
  }
  for (size_t rank = 1; !ready.empty() || !waiting.empty(); ++rank) {
    uint32_t id =
        ready.empty() ? classOf(std::get<2>(waiting.top())) : ready.back();
    ready.empty() ? waiting.pop() : ready.pop_back();
    if (choices.rows[id] != noId)
      continue;
    choices.rows[id] = std::get<2>(best[id]);
    choices.ranks[id] = double(rank);
    for (uint32_t user : users.of(id))
      if (--silent[user] == 0)
        offer(user);
  }
  return choices;
}

std::vector<double> Dag::fairShares() const {
  std::vector<double> shares(classCount());
  std::vector<uint32_t> lastUsed(classCount(), noId);
  for (uint32_t id = 0; id < classCount(); ++id) {
    size_t count = 0;
    for (uint32_t user : users.of(id))
      count += std::exchange(lastUsed[classOf(user)], id) != id;
    shares[id] = 1 / double(std::max<size_t>(count, 1));
  }
  for (uint32_t root : roots)
    shares[root] = 0;
  return shares;
}

std::vector<uint32_t> Dag::usedRows(const Choices &choices) const {
  std::vector<bool> isUsed(classCount());
  std::vector<uint32_t> rows;
  auto use = [&](uint32_t id) {
    if (!isUsed[id])
      rows.push_back(choices.rows[id]);
    isUsed[id] = true;
  };
  std::ranges::for_each(roots, use);
  for (size_t done = 0; done < rows.size();)
    std::ranges::for_each(childrenOf(rows[done++]), use);
  return rows;
}

double Dag::totalOf(const Choices &choices) const {
  double total = 0;
  for (uint32_t row : usedRows(choices))
    total += costOf(row);
  return total;
}

Extraction Dag::toExtraction(const Choices &choices) const {
  std::vector<uint32_t> order(classCount());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t id) { return choices.ranks[id]; });
  std::vector<double> costs(classCount(), INFINITY);
  for (uint32_t id : order)
    if (uint32_t row = choices.rows[id]; row != noId) {
      costs[id] = costOf(row);
      Ids own = *snapshot.childrenOf(row);
      for (ClassId child : own)
        costs[id] += costs[ids.numberOf(child)];
    }
  Extraction result{.total = totalOf(choices)};
  for (ClassId id : ids.ids())
    result.choices.push_back(
        {id, choices.rows[ids.numberOf(id)], costs[ids.numberOf(id)]});
  return result;
}

Result<Extraction>
egraph::extractDag(const Snapshot &snapshot, std::span<const ClassId> roots,
                   std::span<const std::vector<uint32_t>> starts,
                   std::span<const std::string> names) {
  auto refuse = [&](ClassId root, const char *cause) {
    return fail(ErrorKind::InvalidArgument, "the root ",
                root < names.size() ? quote(names[root]) : std::to_string(root),
                cause);
  };
  ClassSet ids(snapshot.classes);
  for (ClassId root : roots)
    if (ids.numberOf(root) == noId)
      return refuse(root, " names no class");
  Dag dag(snapshot, ids, roots);
  std::vector<double> whole(dag.classCount(), 1);
  Dag::Choices best = dag.chooseByPrice(whole);
  for (ClassId root : roots)
    if (best.rows[ids.numberOf(root)] == noId)
      return refuse(root,
                    " has no finite term: each of its terms is cyclic, is "
                    "subsumed, or has a node of infinite cost");

  best = dag.improve(std::move(best));
  auto consider = [&](Dag::Choices start) {
    if (Dag::Choices found = dag.improve(std::move(start));
        dag.totalOf(found) < dag.totalOf(best))
      best = std::move(found);
  };
  consider(dag.chooseByPrice(dag.fairShares()));
  for (const std::vector<uint32_t> &rows : starts)
    consider(dag.chooseByPrice(whole, rows));
  if (!std::isfinite(dag.totalOf(best)))
    return refuse(roots.back(),
                  " takes the total cost past what a double can hold");
  return dag.toExtraction(best);
}

} // namespace vyre::rt
