//===- PointsToHubs.cpp - Turns loads and stores into edges ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Many pointers have one set, so edges from each location to each load would be
// quadratic. The uses that take one step from one set share a hub instead. When
// their set grows, only the new locations get edges: to the same hub if all its
// uses move together, and else to a new one that is chained to the old.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/kernels/PointsToSupport.h"

using namespace vyre;
using namespace vyre::points_to;
using rt::points_to::none;
using rt::points_to::Object;
using rt::points_to::Step;
using rt::points_to::wordsPerJob;

void points_to::plan(ProgramBuilder &b, const State &s) {
  b.region("points_to.plan", [&] {
    U32 uses = s.hubs.size();
    b.forall(s.opened.size(), [&](U32 i) { s.opened.store(i, s.opening[i]); });
    Queue changed = makeQueue(b, "changed", uses);
    Words wanted = ownScratch(b, "wanted", uses);
    b.forall(uses, [&](U32 use) {
      U32 set = s.sets[s.reps[rowOf(s.uses, use)[2]]];
      wanted.store(use, set);
      b.when(set != s.done[use], [&] { changed.push(use); });
    });
    auto forEachChanged = [&](auto body) {
      b.forall(changed.size(), [&](U32 slot) { body(changed[slot]); });
    };

    // A group is named by one member, and led by the one with most locations.
    Words groups = ownScratch(b, "groups", uses);
    auto leaders = b.scratch<uint64_t>("leaders", uses).unchecked();
    U32 mask = 2 * uses;
    for (uint32_t shift : {1, 2, 4, 8, 16})
      mask = mask | (mask >> shift);
    HashTable<uint32_t> table{b.scratch("group_table", mask + 1).unchecked()};
    auto keyOf = [&](U32 use) {
      auto [kind, step, pointer, value] = rowOf(s.uses, use);
      return pack(wanted[use], step * 4 + kind);
    };
    forEachChanged([&](U32 use) {
      U64 key = keyOf(use);
      auto isSame = [&](U32 entry) { return keyOf(entry - 1) == key; };
      U32 group = table.insert(mixHash(key), use + 1, isSame).entry - 1;
      groups.store(use, group);
      leaders.reduce(Combiner::MaxU, group,
                     pack(lowOf(s.arena[s.done[use]]), use));
    });
    // The members, above those that come from the leader's hub.
    auto sizes = b.scratch<uint64_t>("group_sizes", uses).unchecked();
    forEachChanged([&](U32 use) {
      U32 group = groups[use];
      Bool comesAlong = s.hubs[use] == s.hubs[lowOf(leaders[group])];
      sizes.reduce(Combiner::Add, group,
                   pack(b.u32(1), comesAlong.to<uint32_t>()));
    });

    // Nodes and jobs are numbered by one scan.
    auto keepsHub = [&](U32 group) {
      U32 old = s.hubs[lowOf(leaders[group])];
      return (old != 0) & (s.joined[old] == lowOf(sizes[group]));
    };
    Words newHubs = ownScratch(b, "new_hubs", uses);
    U64 made = b.scan(
        changed.size(),
        [&](U32 slot) {
          U32 use = changed[slot];
          return b.choose(
              groups[use] == use,
              [&] { return pack((!keepsHub(use)).to<uint32_t>(), b.u32(1)); },
              [&] { return b.u64(0); });
        },
        [&](U32 slot, U64 before, U64 own) {
          b.when(own != 0, [&] {
            U32 group = changed[slot], leader = lowOf(leaders[group]);
            U32 old = s.hubs[leader];
            U32 hub =
                b.select(highOf(own) == 0, old, s.nodeCount + highOf(before));
            newHubs.store(group, hub);
            U32 fields[] = {leader, s.done[leader], wanted[leader], old, hub};
            for (auto [i, field] : llvm::enumerate(fields))
              s.jobs.store(lowOf(before) * wordsPerJob + uint32_t(i), field);
          });
        });
    Queue movers{s.movers, b.scratch("mover_count", 1)};
    forEachChanged([&](U32 use) {
      U32 hub = newHubs[groups[use]];
      b.when(groups[use] == use,
             [&] { s.joined.store(hub, highOf(sizes[use])); });
      b.when(hub != s.hubs[use], [&] { movers.push(use); });
      s.hubs.store(use, hub);
      s.done.store(use, wanted[use]);
    });
    b.forall(lowOf(made), [&](U32 job) {
      U32 old = s.jobs[job * wordsPerJob + 3];
      U32 hub = s.jobs[job * wordsPerJob + 4];
      U32 kind = rowOf(s.uses, s.jobs[job * wordsPerJob])[0];
      b.when(hub != old, [&] {
        s.reps.store(hub, hub);
        // Its uses have that set already, and so need no union.
        s.sets.store(hub, b.select((old != 0) & (kind != Use::Store),
                                   s.sets[s.reps[old]], b.u32(0)));
      });
    });
    s.counts.store(Counts::Nodes, s.nodeCount + highOf(made));
    s.counts.store(Counts::Jobs, lowOf(made));
    s.counts.store(Counts::Movers, movers.size());
  });
}

/// The last place of `places`, which is not empty, that `isAtMost` holds for,
/// or else the first.
static U32 findLast(Span places, llvm::function_ref<Bool(U32)> isAtMost) {
  ProgramBuilder &b = places.begin.builder();
  return std::get<0>(b.doWhile(
      std::tuple(places.begin, places.size()), [&](U32 first, U32 count) {
        U32 half = count / 2;
        return Repeat(count - half > 1,
                      b.select(isAtMost(first + half), first + half, first),
                      count - half);
      }));
}

/// Where a step leads from a field of data; see `Constraints::follow`.
static U32 followInData(const State &s, U32 location, U32 stepRow,
                        Bool isAccess) {
  ProgramBuilder &b = location.builder();
  auto [object, origin, ownBytes, ownArray] = rowOf(s.locations, location);
  auto [first, count, bytes, kind] = rowOf(s.objects, object);
  auto [shift, stride, width, flags] = rowOf(s.steps, stepRow);
  auto isWhole = [&](const std::array<U32, 4> &array) {
    return (array[0] == 0) & (array[1] == bytes);
  };
  auto land = [&](U32 target) {
    // Folds the offset into first elements, outer arrays first.
    auto [offset,
          field] = b.doWhile(std::tuple(target, location), [&](U32 at, U32) {
      U32 found = findLast({first + 2, first + count}, [&](U32 other) {
        return rowOf(s.locations, other)[1] <= at;
      });
      auto [folded, last] = b.doWhile(
          std::tuple(at, rowOf(s.locations, found)[3]), [&](U32, U32 row) {
            auto [moved, parent] = b.choose(
                row == none, [&] { return std::tuple(at, row); },
                [&] {
                  auto [begin, end, element, up] = rowOf(s.arrays, row);
                  return std::tuple(
                      b.select(at < end, begin + (at - begin) % element, at),
                      up);
                });
            return Repeat((moved == at) & (parent != none), moved, parent);
          });
      return Repeat(folded != at, folded, found);
    });
    auto [unused, start, room, array] = rowOf(s.locations, field);
    Bool fits =
        b.select(isAccess, (width <= 1) | (offset - start + width <= room),
                 offset == start);
    Bool mayStride = (stride > 1) | ((flags & Step::Bounded) != 0);
    Bool stays = b.choose(
        (stride == 0) | (array == none), [&] { return stride == 0; },
        [&] {
          return std::get<0>(b.doWhile(
              std::tuple(b.boolean(false), array), [&](Bool, U32 row) {
                std::array<U32, 4> around = rowOf(s.arrays, row);
                Bool holds =
                    (stride % around[2] == 0) &
                    (isWhole(around) | (mayStride & (offset == target)));
                return Repeat(!holds & (around[3] != none), holds, around[3]);
              }));
        });
    return b.select(fits & stays, field, first);
  };
  auto goOn = [&](U32 target) {
    Bool isKept = (stride != 0) | ((flags & Step::MayLeave) != 0) |
                  (!isAccess & (target == bytes));
    return b.choose(
        target < bytes, [&] { return land(target); },
        [&] { return b.select(isKept, first, b.u32(none)); });
  };
  // Going back from an unknown element may or may not leave its array.
  auto [isKnown, target] =
      b.choose((shift.to<int32_t>() < 0) & (ownArray != none),
               [&] {
                 std::array<U32, 4> array = rowOf(s.arrays, ownArray);
                 return std::tuple(
                     isWhole(array),
                     (origin + array[2] - (0 - shift) % array[2]) % array[2]);
               },
               [&] { return std::tuple(b.boolean(true), origin + shift); });
  return b.choose(isKnown, [&] { return goOn(target); }, [&] { return first; });
}

/// The location that a use concerns if its pointer points to `location`, and
/// whether that stands for all fields of an object.
static std::tuple<U32, Bool> follow(const State &s, U32 location, U32 useKind,
                                    U32 stepRow) {
  ProgramBuilder &b = location.builder();
  auto [first, count, bytes, kind] =
      rowOf(s.objects, rowOf(s.locations, location)[0]);
  auto [shift, stride, width, flags] = rowOf(s.steps, stepRow);
  Bool isAccess = useKind != Use::Address, isStore = useKind == Use::Store;
  Bool isSlot = (flags & Step::Slot) != 0, isCode = kind == Object::Function;
  Bool isField =
      !isCode & !isSlot & (location != first) & ((flags & Step::Anywhere) == 0);
  U32 target = b.choose(
      isField, [&] { return followInData(s, location, stepRow, isAccess); },
      [&] {
        return b.select(isCode & isSlot, first + min(shift, count - 1), first);
      });
  Bool isVoid = b.select(isCode, isAccess & !isSlot,
                         (isSlot & (kind != Object::Outside)) |
                             (isStore & (kind == Object::Constant)));
  Bool isAll = !isVoid & !isCode & isAccess & (target == first) & (count > 1);
  return {
      b.select(isVoid, b.u32(none), target + (isAll & isStore).to<uint32_t>()),
      isAll};
}

void points_to::link(ProgramBuilder &b, const State &s) {
  b.region("points_to.link", [&] {
    U32 jobs = s.counts[Counts::Jobs], movers = s.counts[Counts::Movers];
    // It counts in 64 bits, so that too many edges cannot wrap it.
    auto used = b.scratch<uint64_t>("fresh_count", 1);
    used.store(0, (jobs + movers).to<uint64_t>());
    auto reserve = [&](U32 count) {
      return lowOf(min(used.atomic(Combiner::Add, 0, count.to<uint64_t>()),
                       uint64_t(onceBit)));
    };
    auto write = [&](U32 place, U64 edge) {
      b.when(place < s.fresh.size(), [&] { s.fresh.store(place, edge); });
    };
    b.forall(movers, [&](U32 slot) {
      U32 use = s.movers[slot];
      auto [kind, step, pointer, value] = rowOf(s.uses, use);
      write(jobs + slot, edgeOfUse(kind, s.hubs[use], value) | onceBit);
    });

    Bitset opening{s.opening};
    b.expand(
        jobs,
        [&](U32 job) {
          auto field = [&](uint32_t i) {
            return s.jobs[job * wordsPerJob + i];
          };
          auto [kind, step, pointer, value] = rowOf(s.uses, field(0));
          U32 old = field(3), hub = field(4);
          write(job, b.select(old == 0, b.u64(0), edgeOfUse(kind, old, hub)));
          return entriesOf(s.arena, field(2))
              .carrying(field(1), hub, kind, step);
        },
        [&](U32 place, U32 before, U32 hub, U32 kind, U32 step) {
          U64 entry = s.arena[place];
          U64 known = b.choose(
              before == 0, [&] { return b.u64(0); },
              [&] {
                return s
                    .arena[findLast(entriesOf(s.arena, before), [&](U32 at) {
                      return highOf(s.arena[at]) <= highOf(entry);
                    })];
              });
          U32 added = lowOf(entry) & ~b.select(highOf(known) == highOf(entry),
                                               lowOf(known), b.u32(0));
          b.when(added != 0, [&] {
            b.doWhile(std::tuple(added, reserve(popCount(added))), [&](U32 bits,
                                                                       U32 to) {
              auto [target, isAll] = follow(
                  s, highOf(entry) * 32 + trailingZeros(bits), kind, step);
              b.when(isAll, [&] { opening.set(target); });
              U32 end =
                  b.select(kind == Use::Address, target | onceBit, target);
              write(to, b.select(target == none, b.u64(0),
                                 edgeOfUse(kind, end, hub)));
              U32 rest = bits & (bits - 1);
              return Repeat(rest != 0, rest, to + 1);
            });
          });
        });

    // Most objects are never accessed as a whole, and need no such edges.
    Bitset toOpen{ownScratch(b, "to_open", s.opened.size())};
    b.forall(s.opened.size(), [&](U32 i) {
      toOpen.words.store(i, s.opening[i] & ~s.opened[i]);
    });
    b.expand(
        {s.locations.size() / 4, toOpen},
        [&](U32 all) {
          auto [first, count, bytes, kind] =
              rowOf(s.objects, rowOf(s.locations, all)[0]);
          return Span{first + 2, first + count}.carrying(
              all, all == first, reserve(count - 2) - first - 2);
        },
        [&](U32 field, U32 all, Bool isRead, U32 origin) {
          write(origin + field,
                b.select(isRead, pack(field, all), pack(all, field)));
        });
    s.counts.store(Counts::Fresh, lowOf(min(used[0], uint64_t(onceBit))));
  });
}
