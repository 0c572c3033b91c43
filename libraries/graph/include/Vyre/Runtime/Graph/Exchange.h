//===- Exchange.h - Updates between ranks -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each rank owns a range of a graph's nodes. A node of another rank that is a
// neighbour of one of its own is a ghost. On the device, nodes go by slots:
// first the own ones, then the ghosts by owner. Programs update any slot, and
// an exchange then takes the ghosts' updates to their owners.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_GRAPH_EXCHANGE_H
#define VYRE_RUNTIME_GRAPH_EXCHANGE_H

#include "Vyre/Runtime/CommandQueue.h"
#include "Vyre/Runtime/Graph/Abi.h"
#include "Vyre/Runtime/Primitives.h"
#include "Vyre/Runtime/Ranks.h"

namespace vyre::rt {

/// Where the nodes of a graph are, as one rank knows it.
struct Partition {
  uint64_t nodeCount() const { return starts.back(); }
  uint64_t firstNode() const { return starts[rank]; }
  /// The slots below this are the nodes from `firstNode` on.
  uint32_t ownCount() const { return starts[rank + 1] - starts[rank]; }
  uint32_t slotCount() const { return ghostStarts.back(); }
  unsigned ownerOf(uint64_t node) const;
  /// If this rank owns `node`.
  std::optional<uint32_t> slotOf(uint64_t node) const;
  /// For a slot of this rank's own, or one that an arc leads to.
  uint64_t nodeOf(uint32_t slot) const;

  unsigned rank = 0;
  /// The first node of each rank, and then the number of nodes.
  std::vector<uint64_t> starts;
  /// The first slot of the ghosts from each rank, and then the number of slots.
  /// Each starts a word of a bitset, so some slots are no node.
  std::vector<uint32_t> ghostStarts;
  /// From the first ghost on, the slot that each has on its owner, or `noSlot`.
  std::vector<uint32_t> ghosts;
};

using abi::Combine;
using abi::noSlot;

/// What a program wants done: each of the `slots` is to take the amount at the
/// same place. A slot may occur any number of times.
template <typename T>
struct Updates {
  DeviceQueue slots;
  Buffer<T> amounts;
};

/// All functions are collective. `values`, `tags` and `bits` have an element or
/// a bit for each slot. It is a handle, which one thread at a time may use.
class Exchange {
public:
  static Result<Exchange> plan(const Primitives &primitives, const Ranks &ranks,
                               Partition partition);

  const Primitives &primitives() const;
  const Ranks &ranks() const;
  const Partition &partition() const;

  /// Combines `updates` into `values`. Those of one ghost become one, which
  /// goes to its owner unless the ghost shows that it can change nothing. So a
  /// ghost must start with its owner's value or a worse one, or for `Add` with
  /// 0. Makes `changed` the own slots that changed, each once; it needs room
  /// for all. Gives their number on all ranks together.
  template <typename T>
    requires std::same_as<T, uint32_t> || std::same_as<T, uint64_t> ||
             std::same_as<T, double>
  Result<uint64_t> toOwners(Combine how, const Updates<T> &updates,
                            const Buffer<T> &values,
                            const DeviceQueue &changed) const {
    return combine(how, updates.slots, updates.amounts, values, changed);
  }
  /// For a few slots, which were `added` to the set `bits`. The owners add them
  /// too, and append to their `added` those that are new; it needs room for all
  /// slots. If all ranks give `tags`, a slot that is new to its owner gets the
  /// tag of one of the ghosts that added it.
  Status membersToOwners(const Words &bits, const DeviceQueue &added,
                         const Buffer<uint64_t> &tags = {}) const;
  /// For many: an owner sets each bit that is set in one of its ghosts.
  Status bitsToOwners(const Words &bits,
                      const Buffer<uint64_t> &tags = {}) const;

  /// Each ghost gets its owner's element, of 32 or 64 bits, or its bit.
  Status toGhosts(const AnyBuffer &values) const;
  Status bitsToGhosts(const Words &bits) const;

private:
  struct State;
  explicit Exchange(std::shared_ptr<State> state) : state(std::move(state)) {}
  Result<uint64_t> combine(Combine how, const DeviceQueue &slots,
                           const AnyBuffer &amounts, const AnyBuffer &values,
                           const DeviceQueue &changed) const;

  std::shared_ptr<State> state;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_GRAPH_EXCHANGE_H
