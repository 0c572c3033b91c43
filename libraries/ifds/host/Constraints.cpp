//===- Constraints.cpp - Objects, and the steps within them ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/PointsTo.h"

#include <algorithm>

namespace vyre::rt::points_to {

uint32_t Constraints::addObject(Object::Kind kind, const Shape &shape) {
  uint32_t first = locations.size(), firstArray = arrays.size();
  Location whole{uint32_t(objects.size()), 0, 0, none};
  bool hasFields = shape.fields.size() > 1;
  locations.resize(first + 1 + (hasFields || kind == Object::Outside), whole);
  auto shifted = [&](uint32_t row) {
    return row == none ? none : row + firstArray;
  };
  if (hasFields) {
    for (const Location &field : shape.fields)
      locations.push_back(
          {whole.object, field.offset, field.bytes, shifted(field.array)});
    for (const Array &array : shape.arrays)
      arrays.push_back(
          {array.begin, array.end, array.element, shifted(array.parent)});
  }
  objects.push_back(
      {first, uint32_t(locations.size()) - first, shape.bytes, kind});
  return first;
}

uint32_t Constraints::addFunction(uint32_t slots) {
  uint32_t first = addObject(Object::Function);
  locations.resize(first + 1 + slots, Location(locations.back()));
  objects.back().count += slots;
  return first;
}

uint32_t Constraints::startOf(uint32_t first) const {
  const Object &object = objectOf(first);
  return object.kind != Object::Function && object.count > 2 ? first + 2
                                                             : first;
}

void Constraints::addUse(Use::Kind kind, uint32_t pointer, Step step,
                         uint32_t value) {
  auto [known, isNew] = stepNumbers.try_emplace(step, steps.size());
  if (isNew)
    steps.push_back(step);
  uses.push_back({kind, known->second, pointer, value});
}

uint32_t Constraints::follow(uint32_t location, const Step &step,
                             Use::Kind kind) const {
  const Object &object = objectOf(location);
  if (step.flags & Step::Slot) {
    if (object.kind == Object::Function)
      return object.first + std::min<uint32_t>(step.offset, object.count - 1);
    return object.kind == Object::Outside ? object.first : none;
  }
  if ((object.kind == Object::Function && kind != Use::Address) ||
      (object.kind == Object::Constant && kind == Use::Store))
    return none;
  if (location == object.first || object.kind == Object::Function ||
      (step.flags & Step::Anywhere))
    return object.first;
  return followInData(location, step, kind != Use::Address);
}

uint32_t Constraints::followInData(uint32_t location, const Step &step,
                                   bool isAccess) const {
  const Object &object = objectOf(location);
  auto isWhole = [&](const Array &array) {
    return array.begin == 0 && array.end == object.bytes;
  };
  const Location &origin = locations[location];
  int64_t target = int64_t(origin.offset) + step.offset;
  // Going back from an unknown element may or may not leave its array.
  if (step.offset < 0 && origin.array != none) {
    const Array &array = arrays[origin.array];
    if (!isWhole(array))
      return object.first;
    target = (target % array.element + array.element) % array.element;
  }
  // No defined program goes on from there, which spares many mixed-up types.
  if (target < 0 || target >= object.bytes)
    return step.stride != 0 || (step.flags & Step::MayLeave) ||
                   (!isAccess && target == object.bytes)
               ? object.first
               : none;

  std::span fields(&locations[object.first + 2], object.count - 2);
  const Location *field = nullptr;
  uint32_t offset = target;
  for (uint32_t before = none; offset != before;) {
    before = offset;
    field =
        &std::ranges::upper_bound(fields, offset, {}, &Location::offset)[-1];
    for (uint32_t row = field->array; row != none && offset == before;
         row = arrays[row].parent)
      if (const Array &array = arrays[row]; offset < array.end)
        offset = array.begin + (offset - array.begin) % array.element;
  }

  bool fits = isAccess ? step.bytes <= 1 ||
                             offset - field->offset + step.bytes <= field->bytes
                       : offset == field->offset;
  // A walk by bytes may cover the whole object. An optimiser may move the
  // constant of `b[i - 1]` to the end of the array before `b`.
  bool mayStride =
      (step.stride > 1 || (step.flags & Step::Bounded)) && offset == target;
  bool stays = step.stride == 0;
  for (uint32_t row = field->array; row != none && !stays;
       row = arrays[row].parent)
    stays = step.stride % arrays[row].element == 0 &&
            (mayStride || isWhole(arrays[row]));
  return fits && stays ? field - locations.data() : object.first;
}

} // namespace vyre::rt::points_to
