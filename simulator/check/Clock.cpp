//===- Clock.cpp - Vector clocks that share their parts -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/check/Clock.h"

namespace vyre::rt::sim {

template <typename T>
static const T &as(const std::shared_ptr<const void> &node) {
  return *static_cast<const T *>(node.get());
}

uint64_t Clock::at(uint64_t row, unsigned lane) const {
  if (row >> height * branchBits)
    return 0;
  const Node *node = &root;
  for (unsigned level = height; level && *node; --level)
    node = &as<Branch>(
        *node)[row >> (level - 1) * branchBits & lowBits(branchBits)];
  return *node ? as<Leaf>(*node)[lane] : 0;
}

void Clock::grow() {
  if (root)
    root = std::make_shared<Branch>(Branch{root});
  ++height;
}

Clock::Node Clock::raised(const Node &node, unsigned height, uint64_t row,
                          Mask lanes, uint64_t time) {
  if (height == 0) {
    auto leaf = std::make_shared<Leaf>(node ? as<Leaf>(node) : Leaf{});
    for (unsigned lane : Lanes{lanes})
      (*leaf)[lane] = std::max((*leaf)[lane], time);
    return leaf;
  }
  auto branch = std::make_shared<Branch>(node ? as<Branch>(node) : Branch{});
  Node &child =
      (*branch)[row >> (height - 1) * branchBits & lowBits(branchBits)];
  child = raised(child, height - 1, row, lanes, time);
  return branch;
}

void Clock::raise(uint64_t row, Mask lanes, uint64_t time) {
  if (std::has_single_bit(lanes) && at(row, *Lanes{lanes}) >= time)
    return;
  while (row >> height * branchBits)
    grow();
  root = raised(root, height, row, lanes, time);
}

/// Returns `a` or `b` itself where it can, which keeps later joins cheap.
Clock::Node Clock::joined(const Node &a, const Node &b, unsigned height) {
  if (!a || a == b)
    return b;
  if (!b)
    return a;
  auto share = [&]<typename T>(T &result) -> Node {
    return result == as<T>(b)   ? b
           : result == as<T>(a) ? a
                                : std::make_shared<T>(std::move(result));
  };
  if (height == 0) {
    Leaf leaf;
    for (unsigned lane = 0; lane < warpSize; ++lane)
      leaf[lane] = std::max(as<Leaf>(a)[lane], as<Leaf>(b)[lane]);
    return share(leaf);
  }
  Branch branch;
  for (size_t i = 0; i < branch.size(); ++i)
    branch[i] = joined(as<Branch>(a)[i], as<Branch>(b)[i], height - 1);
  return share(branch);
}

void Clock::join(const Clock &other) {
  if (!other.root || root == other.root)
    return;
  Clock incoming = other;
  while (height < incoming.height)
    grow();
  while (incoming.height < height)
    incoming.grow();
  root = joined(root, incoming.root, height);
}

} // namespace vyre::rt::sim
