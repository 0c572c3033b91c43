//===- PointsTo.h - What pointers may point to ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   Constraints constraints;
//   uint32_t x = constraints.addObject(Object::Data);
//   uint32_t p = constraints.addVariable();
//   constraints.addAddress(p, x);
//   VYRE_LET(solution, solve(primitives, constraints));
//   solution.locationsOf(solution.setOf(p));
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_IFDS_POINTSTO_H
#define VYRE_RUNTIME_IFDS_POINTSTO_H

#include "Vyre/Runtime/Ifds/PointsToTables.h"
#include "Vyre/Runtime/Primitives.h"

#include <map>

namespace vyre::rt::points_to {

/// The fields of some data, in ascending order from offset 0. Their `object`
/// is ignored, and `array` and `parent` count within the shape.
struct Shape {
  uint32_t bytes = 0;
  std::vector<Location> fields;
  std::vector<Array> arrays;
};

/// The inclusion constraints of Andersen's analysis. A location is also the
/// variable for what it holds.
class Constraints {
public:
  /// Offsets and the sizes of shapes stay below this.
  static constexpr uint32_t maxBytes = 1 << 30;

  /// Each gives the object's first location. Without a shape, data has one
  /// field, which all steps lead to.
  uint32_t addObject(Object::Kind kind, const Shape &shape = {});
  uint32_t addFunction(uint32_t slots);
  /// The location of offset 0.
  uint32_t startOf(uint32_t first) const;

  /// One that nothing points to. The others have `variableBit` clear.
  uint32_t addVariable() { return variableBit | variableCount++; }
  static constexpr uint32_t variableBit = 1 << 30;

  void addAddress(uint32_t pointer, uint32_t location) {
    addresses.emplace_back(pointer, location);
  }
  void addCopy(uint32_t to, uint32_t from) { copies.emplace_back(to, from); }
  void addUse(Use::Kind kind, uint32_t pointer, Step step, uint32_t value);

  /// The location that a use concerns if its pointer points to `location`, or
  /// `none`. Accesses that may touch any field give the object's first
  /// location.
  uint32_t follow(uint32_t location, const Step &step, Use::Kind kind) const;
  const Object &objectOf(uint32_t location) const {
    return objects[locations[location].object];
  }
  /// Numbers the locations and then the other variables, without gaps.
  uint32_t nodeOf(uint32_t variable) const {
    return variable < variableBit ? variable
                                  : variable - variableBit + locations.size();
  }

  std::vector<Object> objects;
  std::vector<Location> locations;
  std::vector<Array> arrays;
  std::vector<Step> steps;
  std::vector<Use> uses;
  std::vector<std::pair<uint32_t, uint32_t>> addresses, copies;
  uint32_t variableCount = 0;

private:
  uint32_t followInData(uint32_t location, const Step &step,
                        bool isAccess) const;

  std::map<Step, uint32_t> stepNumbers;
};

struct Reduction {
  /// With the same locations, and fewer variables.
  Constraints constraints;
  /// By `nodeOf` of the given constraints: the variable that has its set.
  std::vector<uint32_t> variables;
};

/// Merges variables whose inputs show that they have one set, as `solve` does
/// first. It trusts the constraints to be in range.
Reduction reduce(const Constraints &constraints);

struct Statistics {
  uint32_t waves = 0, hubs = 0, edges = 0, compactions = 0;
};

/// The least solution. It is on the host.
class Solution {
public:
  /// Variables have the same number if they have the same set. The empty is 0.
  uint32_t setOf(uint32_t variable) const {
    return sets[variable < Constraints::variableBit
                    ? variable
                    : variable - Constraints::variableBit + locationCount];
  }
  /// In ascending order.
  std::vector<uint32_t> locationsOf(uint32_t set) const;

  Statistics statistics;

private:
  friend class Waves;
  std::vector<uint32_t> sets;
  std::vector<uint64_t> arena;
  uint32_t locationCount = 0;
};

struct Options {
  /// How many entries of sets, and new edges, there is room for at first.
  std::optional<uint32_t> initialCapacity;
};

Result<Solution> solve(const Primitives &primitives,
                       const Constraints &constraints,
                       const Options &options = {});

} // namespace vyre::rt::points_to

#endif // VYRE_RUNTIME_IFDS_POINTSTO_H
