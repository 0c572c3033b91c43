//===- Memory.h - The arrays that Vyre gives to Python ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PYTHON_NATIVE_MEMORY_H
#define VYRE_PYTHON_NATIVE_MEMORY_H

#include "python/native/Device.h"
#include "python/native/Element.h"

namespace vyre::python {

/// What a `vyre.Array` holds.
struct Memory {
  Device device;
  rt::AnyBuffer buffer;
  const Element *element;
  bool isReadOnly = false;
};

/// Adds `Memory`, the base class of `vyre.Array`.
void addMemoryType(PyObject *module);

/// Null unless `object` is a `vyre.Array`.
const Memory *findMemory(PyObject *object);

/// A capsule, from which Python makes a `vyre.Array`.
template <typename T>
Object toMemory(const Device &device, const rt::Buffer<T> &buffer,
                bool isReadOnly = false) {
  return box(Memory{
      device, buffer,
      findElement(std::floating_point<T> ? kDLFloat : kDLUInt, 8 * sizeof(T)),
      isReadOnly});
}

} // namespace vyre::python

#endif // VYRE_PYTHON_NATIVE_MEMORY_H
