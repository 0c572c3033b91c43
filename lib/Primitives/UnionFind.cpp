//===- UnionFind.cpp - A lock-free union-find -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/UnionFind.h"
#include "Vyre/Primitives/HashTable.h"

using namespace vyre;

void UnionFind::reset() const {
  parents.builder().forall(parents.size(), [&](U32 i) { parents.store(i, i); });
}

U32 UnionFind::find(U32 element) const {
  ProgramBuilder &b = parents.builder();
  // Halves the path. Whichever store wins, a parent stays an ancestor.
  return b.doWhile(element, [&](U32 at) {
    U32 parent = parents.atomicLoad(at), next = parents.atomicLoad(parent);
    b.when(next != parent, [&] { parents.atomicStore(at, next); });
    return Repeat(next != parent, next);
  });
}

/// A strict order, since the hash is a bijection. So links form no cycle.
static Bool losesTo(U32 root, U32 other, Words ranks) {
  ProgramBuilder &b = root.builder();
  Bool byHash = mixHash(root) < mixHash(other);
  if (!ranks.exists())
    return byHash;
  auto rankOf = [&](U32 element) {
    return b.choose(
        element < ranks.size(), [&] { return ranks[element]; },
        [&] { return b.u32(0); });
  };
  U32 own = rankOf(root), others = rankOf(other);
  return (own < others) | ((own == others) & byHash);
}

UnionFind::Link UnionFind::unite(U32 left, U32 right) const {
  ProgramBuilder &b = parents.builder();
  auto [isNew, loser, winner] = b.doWhile(
      std::tuple(b.boolean(false), left, right), [&](Bool, U32 one, U32 other) {
        one = find(one);
        other = find(other);
        Bool loses = linksToLeast ? other < one : losesTo(one, other, ranks);
        U32 low = b.select(loses, one, other), high = one ^ other ^ low;
        Bool linked = b.andThen(low != high, [&] {
          return parents.compareAndSwap(low, low, high) == low;
        });
        return Repeat((low != high) & !linked, linked, low, high);
      });
  return {isNew, loser};
}

void UnionFind::findSmallest(Words smallest) const {
  ProgramBuilder &b = parents.builder();
  U32 size = parents.size();
  Bitset inner{b.scratch("inner", Bitset::wordsFor(size)).unchecked()};
  b.forall(size, [&](U32 i) {
    smallest.store(i, i);
    b.when(parents[i] != i, [&] { inner.set(i); });
  });
  // A root gathers the least of its set, and the others name their root.
  b.forall(Items(size, inner), [&](U32 i) {
    U32 root = find(i);
    smallest.atomicStore(i, root);
    b.when(i < root, [&] { smallest.reduce(Combiner::MinU, root, i); });
  });
  b.forall(Items(size, inner),
           [&](U32 i) { smallest.store(i, smallest[smallest[i]]); });
}
