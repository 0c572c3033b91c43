//===- PointsToTables.h - The data of points-to analysis --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the builders and the host API agree on. A table is a buffer of words,
// with the fields of a row side by side.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_IFDS_POINTSTOTABLES_H
#define VYRE_RUNTIME_IFDS_POINTSTOTABLES_H

#include <compare>
#include <cstdint>

namespace vyre::rt::points_to {

/// No location, or no array.
constexpr uint32_t none = 0xFFFFFFFF;

/// A stretch of locations. Data with several fields has two locations before
/// them. A pointer to somewhere in the object points to the first, and loads
/// read that. Stores through such a pointer write the second.
struct Object {
  enum Kind : uint32_t {
    Data,
    /// Stores to it have no effect.
    Constant,
    /// The function, and then its slots. Further slots are the last one.
    Function,
    /// Two such locations and no fields. It may also be called.
    Outside
  };
  uint32_t first, count, bytes, kind;
};

struct Location {
  /// An access of more than `bytes` may touch any field.
  uint32_t object, offset, bytes;
  /// The innermost array around it.
  uint32_t array;
};

/// Only the first element has locations, which stand for all.
struct Array {
  uint32_t begin, end, element, parent;
};

/// Leads from a location to another of its object.
struct Step {
  enum Flag : uint32_t {
    Anywhere = 1,
    /// `offset` numbers a function's slots, from 1.
    Slot = 2,
    /// What `stride` adds does not leave the array.
    Bounded = 4,
    /// The pointer may leave its object and come back.
    MayLeave = 8
  };
  int32_t offset = 0;
  /// An unknown multiple of this is added too.
  uint32_t stride = 0;
  /// Of an access.
  uint32_t bytes = 0;
  uint32_t flags = 0;

  auto operator<=>(const Step &) const = default;
};

/// A constraint that depends on what `pointer` points to.
struct Use {
  enum Kind : uint32_t {
    /// `value` points to where the step leads.
    Address,
    Load,
    Store
  };
  uint32_t kind, step, pointer, value;
};

/// The words of `counts`.
struct Counts {
  enum Word : uint32_t {
    Nodes,
    Jobs,
    Movers,
    Fresh,
    Edges,
    Offers,
    ActiveNodes,
    ActiveEdges,
    CoreNodes,
    CoreEdges,
    /// The used part of the arena.
    Top,
    IsFull,
    Size
  };
};

/// An edge has its source in the high half. This marks a source that is the
/// address of a location, and a target that gets the source's set just once.
constexpr uint32_t onceBit = 0x80000000;
constexpr uint32_t wordsPerJob = 5;

/// A set is a place in the arena. Its length stands there, below a hash, and
/// then its entries in ascending order. An entry has 32 bits for the locations
/// from 32 times its high half on. The arena starts with the empty set, and
/// then has the set of each single location.
constexpr auto setOfOne(auto location) { return 1 + 2 * location; }

/// A node is a location, another variable or a hub. A hub stands between the
/// locations of one set and all uses that take one step from that set.
template <typename Words, typename Pairs>
struct State {
  Words objects, locations, arrays, steps, uses;
  Words counts;
  /// For each node: who stands for its cycle, its set, and how many uses have
  /// ever had it as their hub.
  Words reps, sets, joined;
  /// For each use: its hub or 0, and the set that this stands for.
  Words hubs, done;
  /// A bit for each location, set if it is joined to its object's fields.
  Words opened, opening;
  Pairs edges, arena;
  /// Finds a set by its content.
  Words table;

  /// The rest passes from one phase of a wave to the next.
  Words jobs, movers, activeNodes, coreNodes, merged;
  Pairs fresh, offers, activeEdges, coreEdges;

  /// Calls `visit(name, buffer, isInput)`.
  void forEachBuffer(auto visit) {
    visit("objects", objects, true);
    visit("locations", locations, true);
    visit("arrays", arrays, true);
    visit("steps", steps, true);
    visit("uses", uses, true);
    visit("counts", counts, false);
    visit("reps", reps, false);
    visit("sets", sets, false);
    visit("joined", joined, false);
    visit("hubs", hubs, false);
    visit("done", done, false);
    visit("opened", opened, false);
    visit("opening", opening, false);
    visit("edges", edges, false);
    visit("arena", arena, false);
    visit("table", table, false);
    visit("jobs", jobs, false);
    visit("movers", movers, false);
    visit("active_nodes", activeNodes, false);
    visit("core_nodes", coreNodes, false);
    visit("merged", merged, false);
    visit("fresh", fresh, false);
    visit("offers", offers, false);
    visit("active_edges", activeEdges, false);
    visit("core_edges", coreEdges, false);
  }
};

} // namespace vyre::rt::points_to

#endif // VYRE_RUNTIME_IFDS_POINTSTOTABLES_H
