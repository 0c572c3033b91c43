//===- SerialPointers.cpp - Andersen's analysis on one thread -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ifds/SerialPointers.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace vyre::bench {
using namespace rt::points_to;
using Entries = std::vector<uint64_t>;

static void subtract(const Entries &from, const Entries &known, Entries &rest) {
  rest.clear();
  auto other = known.begin();
  bool searches = from.size() * 8 < known.size();
  for (uint64_t entry : from) {
    uint64_t key = entry >> 32 << 32;
    if (searches)
      other = std::lower_bound(other, known.end(), key);
    while (other != known.end() && *other < key)
      ++other;
    if (other != known.end() && *other >> 32 == entry >> 32)
      entry &= ~uint64_t(uint32_t(*other));
    if (entry != key)
      rest.push_back(entry);
  }
}

static void unite(Entries &into, const Entries &more, Entries &room) {
  room.clear();
  auto own = into.begin();
  for (uint64_t entry : more) {
    while (own != into.end() && *own >> 32 < entry >> 32)
      room.push_back(*own++);
    room.push_back(own != into.end() && *own >> 32 == entry >> 32
                       ? entry | *own++
                       : entry);
  }
  room.insert(room.end(), own, into.end());
  into = room;
}

static void forEachMember(const Entries &set, auto visit) {
  for (uint64_t entry : set)
    for (auto bits = uint32_t(entry); bits != 0; bits &= bits - 1)
      visit(uint32_t(entry >> 32) * 32 + std::countr_zero(bits));
}

static Entries toEntries(std::vector<uint32_t> &locations) {
  std::ranges::sort(locations);
  Entries set;
  for (uint32_t location : locations) {
    if (set.empty() || set.back() >> 32 != location / 32)
      set.push_back(uint64_t(location / 32) << 32);
    set.back() |= 1u << (location % 32);
  }
  return set;
}

uint32_t SerialPointers::find(uint32_t node) {
  while (parents[node] != node)
    node = parents[node] = parents[parents[node]];
  return node;
}

std::vector<uint32_t> SerialPointers::locationsOf(uint32_t node) {
  std::vector<uint32_t> locations;
  forEachMember(nodes[find(node)].set,
                [&](uint32_t each) { locations.push_back(each); });
  return locations;
}

void SerialPointers::add(uint32_t node, const Set &set) {
  subtract(set, nodes[node].set, added);
  if (added.empty())
    return;
  unite(nodes[node].set, added, joined);
  unite(nodes[node].news, added, joined);
  nodes[node].version = ++clock;
}

void SerialPointers::addEdge(uint32_t from, uint32_t to) {
  from = find(from);
  to = find(to);
  auto slotOf = [&](uint64_t edge) -> uint64_t & {
    size_t slot = edge * 0x9E3779B97F4A7C15 >> 32;
    while (edges[slot &= edges.size() - 1] != 0 && edges[slot] != edge)
      ++slot;
    return edges[slot];
  };
  uint64_t edge = uint64_t(from) << 32 | to;
  if (from == to || std::exchange(slotOf(edge), edge) == edge)
    return;
  if (++edgeCount * 2 > edges.size())
    for (uint64_t old : std::exchange(edges, Entries(edges.size() * 2)))
      slotOf(old) = old;
  nodes[from].successors.push_back(to);
  add(to, nodes[from].set);
}

void SerialPointers::merge(uint32_t loser, uint32_t winner) {
  parents[loser] = winner;
  Node lost = std::exchange(nodes[loser], {});
  Node &node = nodes[winner];
  unite(node.set, lost.set, joined);
  node.successors.insert(node.successors.end(), lost.successors.begin(),
                         lost.successors.end());
  node.version = ++clock;
}

/// Tarjan's algorithm, from the nodes that have news. Gives them and what they
/// reach, last first.
std::vector<uint32_t> SerialPointers::collapse() {
  std::vector<uint32_t> order, stack, low(nodes.size());
  struct Frame {
    uint32_t node, number, next;
  };
  std::vector<Frame> frames;
  uint32_t count = 0;
  auto enter = [&](uint32_t number) {
    Node &node = nodes[number];
    for (uint32_t &successor : node.successors)
      if (parents[successor] != successor) {
        successor = find(successor);
        node.sorted = 0;
      }
    if (node.sorted * 2 < node.successors.size()) {
      std::ranges::sort(node.successors);
      node.successors.erase(std::ranges::unique(node.successors).begin(),
                            node.successors.end());
      std::erase(node.successors, number);
      node.sorted = node.successors.size();
    }
    frames.push_back({number, low[number] = ++count, 0});
    stack.push_back(number);
  };
  for (uint32_t root = 0; root < nodes.size(); ++root) {
    if (low[root] == 0 && !nodes[root].news.empty())
      enter(root);
    while (!frames.empty()) {
      auto &[node, number, next] = frames.back();
      if (const auto &successors = nodes[node].successors;
          next < successors.size()) {
        if (low[successors[next]] == 0)
          enter(successors[next]);
        else
          low[node] = std::min(low[node], low[successors[next++]]);
        continue;
      }
      if (low[node] == number) {
        bool isCycle = stack.back() != node;
        for (; stack.back() != node; stack.pop_back()) {
          low[stack.back()] = none;
          merge(stack.back(), node);
        }
        if (isCycle)
          nodes[node].news = nodes[node].set;
        stack.pop_back();
        low[node] = none;
        order.push_back(node);
      }
      frames.pop_back();
    }
  }
  return order;
}

bool SerialPointers::resolve() {
  uint64_t before = clock;
  Set fresh;
  std::vector<uint32_t> targets;
  for (size_t i = 0; i < seen.size(); ++i) {
    const Use &use = constraints.uses[i];
    const Node &pointer = nodes[find(constraints.nodeOf(use.pointer))];
    if (std::exchange(seen[i].second, pointer.version) == pointer.version)
      continue;
    subtract(pointer.set, seen[i].first, fresh);
    seen[i].first = pointer.set;
    uint32_t value = constraints.nodeOf(use.value), last = none;
    bool isStore = use.kind == Use::Store;
    auto connect = [&](uint32_t memory, uint32_t other) {
      isStore ? addEdge(other, memory) : addEdge(memory, other);
    };
    targets.clear();
    forEachMember(fresh, [&](uint32_t location) {
      uint32_t target = constraints.follow(
          location, constraints.steps[use.step], Use::Kind(use.kind));
      if (target == none)
        return;
      if (use.kind == Use::Address)
        return targets.push_back(target);
      const Object &object = constraints.objectOf(target);
      if (target == object.first && object.count > 1) {
        target += isStore;
        for (uint32_t field = object.first + 2;
             !isOpened[target] && field < object.first + object.count; ++field)
          connect(field, target);
        isOpened[target] = true;
      }
      if (std::exchange(last, find(target)) != find(target))
        connect(target, value);
    });
    add(find(value), toEntries(targets));
  }
  return clock != before;
}

SerialPointers::SerialPointers(const Constraints &constraints)
    : constraints(constraints),
      nodes(constraints.locations.size() + constraints.variableCount),
      parents(nodes.size()), seen(constraints.uses.size()),
      isOpened(constraints.locations.size()),
      edges(std::bit_ceil(nodes.size() + 2)) {
  std::iota(parents.begin(), parents.end(), 0);
  for (auto [to, from] : constraints.copies)
    addEdge(constraints.nodeOf(from), constraints.nodeOf(to));
  for (auto [pointer, location] : constraints.addresses)
    add(constraints.nodeOf(pointer),
        {uint64_t(location / 32) << 32 | 1u << (location % 32)});
  do {
    std::vector<uint32_t> order = collapse();
    for (size_t i = order.size(); i-- > 0;)
      if (Set news = std::exchange(nodes[order[i]].news, {}); !news.empty())
        for (uint32_t successor : nodes[order[i]].successors)
          add(find(successor), news);
  } while (resolve());
}

} // namespace vyre::bench
