//===- Exchange.cpp - Packs and merges updates between ranks --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A mirror is an own node that is a ghost on another rank. Each rank lists the
// mirrors for another in the order of that rank's ghosts, so dense rounds need
// no ids, and sparse ones name a node by its place in the list.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Graph.h"
#include "libraries/graph/kernels/PartitionStock.h"

using namespace vyre;
using namespace vyre::detail;
using enum Access;
using rt::abi::Combine;
using rt::abi::noSlot;

// Arguments are declared one statement at a time, or in braces, since C++
// leaves the order of a call's arguments open.

namespace {

/// Gives each ghost one place among the updates for its owner.
struct Outbox {
  explicit Outbox(StockBuilder &b)
      : b(b), starts(b.buffer("ghost_starts", Read)),
        owners(b.buffer("word_owners", Read)),
        mirrorStarts(b.buffer("mirror_starts", Read)),
        counts(b.buffer("counts", ReadWrite)),
        places(b.buffer("places", ReadWrite)), firstGhost(starts[0]) {
    b.forall(counts.size(), [&](U32 owner) { counts.store(owner, 0); });
  }

  /// At most once for a ghost, so its owner's places cannot run out.
  void add(U32 ghost) const {
    U32 owner = owners[(ghost - firstGhost) / Bitset::wordBits];
    places.store(starts[owner] - firstGhost +
                     counts.atomic(Combiner::Add, owner, 1),
                 ghost);
  }

  /// Calls `visit(place, ghost)`, and names each ghost as its owner does.
  void seal(llvm::function_ref<void(U32, U32)> visit) const {
    b.expand(
        counts.size(),
        [&](U32 owner) {
          U32 first = starts[owner] - firstGhost;
          return Span{first, first + counts[owner]}.carrying(
              mirrorStarts[owner] - starts[owner]);
        },
        [&](U32 place, U32 shift) {
          U32 ghost = places[place];
          places.store(place, ghost + shift);
          visit(place, ghost);
        });
  }

  ProgramBuilder &b;
  Words starts, owners, mirrorStarts, counts, places;
  U32 firstGhost;
};

/// Values, and the slots among them that have changed.
template <typename T>
struct Combining {
  explicit Combining(StockBuilder &b)
      : b(b), how(b.number("combine")),
        values(b.buffer<T>("values", ReadWrite)),
        seen{b.buffer("seen", ReadWrite)},
        changed{b.buffer("changed", ReadWrite),
                b.buffer("changed_len", ReadWrite)} {}

  Bool is(Combine kind) const { return how == uint32_t(kind); }

  /// Whether this is the first amount that changes `slot`.
  Bool apply(U32 slot, Scalar<T> amount) const {
    constexpr bool isReal = std::is_floating_point_v<T>;
    Bool changes = b.choose(
        is(Combine::Add),
        [&] {
          values.reduce(Combiner::Add, slot, amount);
          return amount != T();
        },
        [&] {
          return b.choose(
              is(Combine::Min),
              [&] {
                return amount <
                       values.atomic(isReal ? Combiner::MinF : Combiner::MinU,
                                     slot, amount);
              },
              [&] {
                return amount >
                       values.atomic(isReal ? Combiner::MaxF : Combiner::MaxU,
                                     slot, amount);
              });
        });
    return b.andThen(changes, [&] { return seen.insert(slot); });
  }

  ProgramBuilder &b;
  U32 how;
  Buffer<T> values;
  Bitset seen;
  Queue changed;
};

} // namespace

/// Clears the word of `slot`, which costs less than clearing all of them.
static void forget(Bitset seen, U32 slot) {
  seen.words.atomicStore(slot / Bitset::wordBits, 0);
}

static Queue declareUpdated(StockBuilder &b, Access access) {
  Queue slots{b.buffer("slots", access), b.buffer("slots_len", access)};
  b.when(slots.counter[0] > slots.capacity(),
         [&] { b.trap("the queue of updates has overflowed"); });
  return slots;
}

template <typename T>
static void packValues(StockBuilder &b) {
  Outbox outbox(b);
  Combining<T> combining(b);
  Queue slots = declareUpdated(b, Read);
  Buffer<T> amounts = b.buffer<T>("amounts", Read);
  Buffer<T> packed = b.buffer<T>("packed", Write);
  combining.changed.clear();
  b.forall(slots.size(), [&](U32 i) {
    U32 slot = slots[i];
    b.when(combining.apply(slot, amounts[i]), [&] {
      b.when(
          slot < outbox.firstGhost, [&] { combining.changed.push(slot); },
          [&] { outbox.add(slot); });
    });
  });
  outbox.seal([&](U32 place, U32 ghost) {
    packed.store(place, combining.values[ghost]);
    b.when(combining.is(Combine::Add),
           [&] { combining.values.store(ghost, T()); });
    forget(combining.seen, ghost);
  });
}

template <typename T>
static void mergeValues(StockBuilder &b) {
  Combining<T> combining(b);
  Words mirrors = b.buffer("mirrors", Read), places = b.buffer("places", Read);
  Buffer<T> packed = b.buffer<T>("packed", Read);
  Queue changed = combining.changed;
  b.forall(places.size(), [&](U32 i) {
    U32 slot = mirrors[places[i]];
    b.when(combining.apply(slot, packed[i]), [&] { changed.push(slot); });
  });
  b.forall(changed.size(), [&](U32 i) { forget(combining.seen, changed[i]); });
}

template <typename T>
static void gatherValues(StockBuilder &b) {
  Words mirrors = b.buffer("mirrors", Read);
  Buffer<T> values = b.buffer<T>("values", Read);
  Buffer<T> packed = b.buffer<T>("packed", Write);
  b.forall(mirrors.size(), [&](U32 i) {
    U32 slot = mirrors[i];
    packed.store(i, b.choose(
                        slot != noSlot, [&] { return values[slot]; },
                        [&] { return Scalar<T>::constant(b, T()); }));
  });
}

namespace {
/// What travels with the members of a set, unless `tags` is empty.
struct Tagging {
  Tagging(StockBuilder &b, bool isSent)
      : b(b), tags(b.buffer<uint64_t>("tags", isSent ? Read : Write)),
        packed(b.buffer<uint64_t>("packed_tags", isSent ? Write : Read)) {}

  Bool isWanted() const { return tags.size() != 0; }
  void pack(U32 place, U32 slot) const {
    b.when(isWanted(), [&] { packed.store(place, tags[slot]); });
  }
  void unpack(U32 place, U32 slot) const {
    b.when(isWanted(), [&] { tags.store(slot, packed[place]); });
  }

  ProgramBuilder &b;
  Buffer<uint64_t> tags, packed;
};
} // namespace

static void packMembers(StockBuilder &b) {
  Outbox outbox(b);
  Tagging tagging(b, /*isSent=*/true);
  Bitset seen{b.buffer("seen", ReadWrite)};
  Queue slots = declareUpdated(b, Read);
  b.forall(slots.size(), [&](U32 i) {
    U32 slot = slots[i];
    b.when(
        b.andThen(slot >= outbox.firstGhost, [&] { return seen.insert(slot); }),
        [&] { outbox.add(slot); });
  });
  outbox.seal([&](U32 place, U32 ghost) {
    tagging.pack(place, ghost);
    forget(seen, ghost);
  });
}

static void mergeMembers(StockBuilder &b) {
  Words mirrors = b.buffer("mirrors", Read), places = b.buffer("places", Read);
  Bitset bits{b.buffer("values", ReadWrite)};
  Queue added = declareUpdated(b, ReadWrite);
  Tagging tagging(b, /*isSent=*/false);
  b.forall(places.size(), [&](U32 i) {
    U32 slot = mirrors[places[i]];
    b.when(bits.insert(slot), [&] {
      added.push(slot);
      tagging.unpack(i, slot);
    });
  });
}

static void mergeBits(StockBuilder &b) {
  Words mirrors = b.buffer("mirrors", Read);
  Bitset bits{b.buffer("values", ReadWrite)}, packed{b.buffer("packed", Read)};
  Tagging tagging(b, /*isSent=*/false);
  auto forEachSlot = [&](llvm::function_ref<void(U32, U32)> add) {
    b.forall(Items(mirrors.size(), packed), [&](U32 i) {
      U32 slot = mirrors[i];
      b.when(slot != noSlot, [&] { add(i, slot); });
    });
  };
  b.when(
      tagging.isWanted(),
      [&] {
        forEachSlot([&](U32 i, U32 slot) {
          b.when(bits.insert(slot), [&] { tagging.unpack(i, slot); });
        });
      },
      [&] { forEachSlot([&](U32, U32 slot) { bits.set(slot); }); });
}

static void gatherBits(StockBuilder &b) {
  Words mirrors = b.buffer("mirrors", Read);
  Bitset bits{b.buffer("values", Read)};
  Words packed = b.buffer("packed", Write);
  b.foldRows(
      mirrors.size() / Bitset::wordBits, {Combiner::Or},
      [&](U32 word) {
        U32 first = word * Bitset::wordBits;
        return Span{first, first + Bitset::wordBits}.carrying(b.u32(0), word);
      },
      [&](U32 i, U32) {
        U32 slot = mirrors.unchecked()[i];
        Bool isSet =
            b.andThen(slot != noSlot, [&] { return bits.contains(slot); });
        return isSet.to<uint32_t>() << i % Bitset::wordBits;
      },
      [&](U32 all, U32 word) { packed.store(word, all); });
}

void vyre::detail::buildExchangePack(StockBuilder &b) {
  constexpr void (*builders[])(StockBuilder &) = {
      packValues<uint32_t>, packValues<uint64_t>, packValues<double>,
      packMembers};
  builders[b.choice("type", {"i32", "i64", "f64", "members"}).value_or(0)](b);
}

void vyre::detail::buildExchangeMerge(StockBuilder &b) {
  constexpr void (*builders[])(StockBuilder &) = {
      mergeValues<uint32_t>, mergeValues<uint64_t>, mergeValues<double>,
      mergeMembers, mergeBits};
  builders[b.choice("type", {"i32", "i64", "f64", "members", "bits"})
               .value_or(0)](b);
}

void vyre::detail::buildExchangeGather(StockBuilder &b) {
  constexpr void (*builders[])(StockBuilder &) = {
      gatherValues<uint32_t>, gatherValues<uint64_t>, gatherValues<float>,
      gatherValues<double>, gatherBits};
  builders[b.choice("type", {"i32", "i64", "f32", "f64", "bits"}).value_or(0)](
      b);
}
