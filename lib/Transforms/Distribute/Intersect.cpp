//===- Intersect.cpp - Intersections by merging and searching -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Distribute/Composites.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// A row that is this many times as long as the other is searched.
constexpr uint32_t searchRatio = 16;

ExpandOp
vyre::detail::expandPartners(ProgramBuilder &b, IntersectOp op,
                             function_ref<void(const RowPair &, U32)> visit) {
  auto within = [&](Value keys, ValueRange bounds) {
    U32 end = min(U32(b, bounds[1]), Words(b, keys).size());
    return Span{min(U32(b, bounds[0]), end), end};
  };
  auto expand = b.make<ExpandOp>(op.getBegin(), op.getEnd(), Value());
  OpBuilder::InsertionGuard guard(b);
  Block *first = b.createBlock(&expand.getRangeRegion(), {}, b.getI32Type(),
                               op.getItem().getLoc());
  Values range = instantiate(b, op.getRangeRegion(), first->getArguments());
  Span own = within(op.getOwnKeys(), ArrayRef(range).drop_front(2));
  range[2] = own.begin;
  range[3] = own.end;
  range.push_back(Span{{b, range[0]}, {b, range[1]}}.size());
  b.make<RangeOp>(TypeRange(), range);

  Block *body = b.createBlock(&expand.getBodyRegion());
  for (Value value : llvm::drop_begin(range))
    body->addArgument(value.getType(), b.getLoc());
  Values arguments(body->getArguments());
  U32 partners(b, arguments.pop_back_val());
  own = {{b, arguments[1]}, {b, arguments[2]}};
  arguments.erase(arguments.begin() + 1, arguments.begin() + 3);
  Values row = instantiate(b, op.getPartnerRegion(), arguments);
  visit({own, within(op.getOtherKeys(), row), Values(llvm::drop_begin(row, 2))},
        partners);
  b.make<YieldOp>();
  return expand;
}

/// The first place in `range` whose key is not below `key`, or its end.
static U32 searchKey(ProgramBuilder &b, Words keys, Span range, U32 key) {
  auto halve = [&](const Span &left) {
    U32 middle = left.begin + (left.end - left.begin) / 2;
    Bool isBelow = keys[middle] < key;
    Span half{b.select(isBelow, middle + 1, left.begin),
              b.select(isBelow, left.end, middle)};
    return Repeat(half.begin < half.end, half);
  };
  return b.doWhile(range, halve).begin;
}

void vyre::detail::mergeRows(ProgramBuilder &b, IntersectOp op,
                             const RowPair &pair) {
  Words ownKeys(b, op.getOwnKeys(), /*inBounds=*/true),
      otherKeys(b, op.getOtherKeys(), /*inBounds=*/true);
  Span own = pair.own, other = pair.other;
  Bool searchesOwn = own.size() / searchRatio > other.size(),
       searchesOther = other.size() / searchRatio > own.size();
  auto step = [&](U32 i, U32 j) {
    U32 mine = ownKeys[i], theirs = otherKeys[j];
    b.when(mine == theirs, [&] {
      Values arguments{i, j};
      arguments.append(pair.carried);
      instantiate(b, op.getBodyRegion(), arguments);
    });
    auto advance = [&](Words keys, Span left, Bool searches, U32 key,
                       U32 wanted) {
      return b.choose(
          searches & (key < wanted),
          [&] { return searchKey(b, keys, left, wanted); },
          [&] { return left.begin + (key <= wanted).to<uint32_t>(); });
    };
    i = advance(ownKeys, {i, own.end}, searchesOwn, mine, theirs);
    j = advance(otherKeys, {j, other.end}, searchesOther, theirs, mine);
    return Repeat((i < own.end) & (j < other.end), i, j);
  };
  b.when((own.begin < own.end) & (other.begin < other.end),
         [&] { b.doWhile(std::tuple(own.begin, other.begin), step); });
}

void vyre::detail::lowerIntersect(IntersectOp op) {
  ProgramBuilder b(op);
  expandPartners(b, op,
                 [&](const RowPair &pair, U32) { mergeRows(b, op, pair); });
  op.erase();
}
