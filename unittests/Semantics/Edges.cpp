//===- Edges.cpp - Values on which ops go wrong ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Edges.h"

#include <algorithm>
#include <limits>
#include <map>

using namespace vyre::test;

static Contents listIntegers(Sort sort) {
  uint64_t width = sort.width, least = sort.signBit(),
           half = uint64_t(1) << width / 2;
  Contents values{0,         1,         sort.mask(), least,
                  least - 1, width,     width - 1,   width + 1,
                  least + 1, least - 2, half,        half - 1};
  for (int64_t small :
       {2, 3, 5, 7, 31, 32, 63, 64, 100, 255, 256, 0xff00, 65541, -2, -3, -100})
    values.push_back(small);
  values.insert(values.end(),
                {0x5555555555555555, 0xaaaaaaaaaaaaaaaa, 0x80000000, 0xffffffff,
                 0x100000000, 0x100000001, 0xffffffff80000000});
  // As floats these are ties, or become ties when they are rounded twice.
  values.insert(values.end(),
                {0x1000001, 0x20000000000001, 0x1000001000000001,
                 0x8000008000000001, 0x1010001, 0x4040000000000001});
  return values;
}

template <typename T>
static Contents listFloats(Sort sort) {
  using Limits = std::numeric_limits<T>;
  Contents values;
  auto add = [&](T real) {
    values.insert(values.end(),
                  {sort.fromNumber(real), sort.fromNumber(-real)});
  };
  for (T real : {T(0), Limits::quiet_NaN(), T(1), Limits::infinity(), T(0.5),
                 T(1.5), T(2.5), std::nextafter(T(0.5), T(0)),
                 Limits::denorm_min(), Limits::min(), Limits::max(), T(0x1p7),
                 T(0x1p31), T(0x1p63), 1 / Limits::epsilon() + 1})
    add(real);
  for (T real :
       {T(2), T(3), T(0.1), T(255.5), T(0x1p16), T(0x1p32), T(0x1p64),
        std::nextafter(T(0x1p31), T(0)), std::nextafter(T(0x1p32), T(0)),
        std::nextafter(T(0x1p64), T(0)), 1 + Limits::epsilon(),
        1 - Limits::epsilon(), 1 / Limits::epsilon() - T(0.5),
        Limits::min() - Limits::denorm_min()})
    values.push_back(sort.fromNumber(real));
  // A signalling NaN.
  values.push_back(sort.fromNumber(Limits::infinity()) + 1);
  // Ties and near misses on the way to f32.
  if (sort.width == 64)
    for (double real : {0x1.000001p0, 0x1.0000010000001p0, 0x1.ffffffp127,
                        0x1p-150, 0x1.8p-149})
      values.push_back(sort.fromNumber(real));
  // Ties on the way to halves, and what an f32 would take for those.
  for (double real : {0x1.002p0, 0x1.01p0, 0x1.ffep15, 0x1p-25, 0x1p-134})
    values.push_back(sort.fromNumber(real) + (sort.width == 64));
  return values;
}

static Contents listHalves(Sort sort) {
  uint64_t infinity = sort.fromNumber(INFINITY),
           leastNormal = infinity & -infinity, one = sort.fromNumber(1);
  Contents values;
  for (uint64_t bits :
       {uint64_t(0), sort.fromNumber(NAN), one, infinity, sort.fromNumber(0.5),
        sort.fromNumber(1.5), sort.fromNumber(2.5), sort.fromNumber(0.5) - 1,
        uint64_t(1), leastNormal, infinity - 1, sort.fromNumber(128)})
    values.insert(values.end(), {bits, bits | sort.signBit()});
  // With 1.5, the product of `one + 1` is a tie, which the least addend breaks.
  values.insert(values.end(),
                {one + 1, one - 1, leastNormal - 1, infinity + 1,
                 sort.fromNumber(0.1), sort.fromNumber(3),
                 sort.fromNumber(0x1p31), sort.fromNumber(0x1p63)});
  return values;
}

const Contents &vyre::test::getEdges(Sort sort) {
  static std::map<Sort, Contents> known;
  Contents &edges = known[sort];
  if (!edges.empty())
    return edges;
  for (uint64_t bits : sort.isHalf()        ? listHalves(sort)
                       : sort == sorts::f32 ? listFloats<float>(sort)
                       : sort == sorts::f64 ? listFloats<double>(sort)
                                            : listIntegers(sort))
    if (std::ranges::count(edges, bits & sort.mask()) == 0)
      edges.push_back(bits & sort.mask());
  return edges;
}

static uint64_t pickFloat(Random &random, Sort sort) {
  if (random.percent(30))
    return random.bits();
  double real = random.below(64) / 4.0;
  if (random.percent(60)) {
    real = std::ldexp(1, static_cast<int>(random.below(66)));
    real += random.oneOf<double>({0, 0, 1, -1, -0.5});
  }
  uint64_t bits = sort.fromNumber(random.percent(40) ? -real : real);
  return bits + random.oneOf<int64_t>({0, 0, 0, 1, -1});
}

static uint64_t pickInteger(Random &random, Sort sort) {
  uint64_t power = uint64_t(1) << random.below(sort.width);
  switch (random.below(7)) {
  case 0:
    return random.below(sort.width + 2);
  case 1:
    return power;
  case 2:
    return power - 1;
  case 3:
    return -power;
  case 4:
    return power - (uint64_t(1) << random.below(sort.width));
  case 5:
    return random.bits() & (power - 1);
  default:
    return random.bits();
  }
}

uint64_t vyre::test::pickBits(Random &random, Sort sort) {
  if (random.percent(55)) {
    const Contents &edges = getEdges(sort);
    size_t among = random.percent(40) ? chiefEdges : edges.size();
    return edges[random.below(std::min(among, edges.size()))];
  }
  return sort.mask() &
         (sort.isFloat() ? pickFloat(random, sort) : pickInteger(random, sort));
}
