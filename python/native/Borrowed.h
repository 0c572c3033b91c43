//===- Borrowed.h - The arrays that Python gives to Vyre --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PYTHON_NATIVE_BORROWED_H
#define VYRE_PYTHON_NATIVE_BORROWED_H

#include "python/native/Memory.h"

namespace vyre::python {

/// Keeps a contiguous array's memory in place. It is made and destroyed with
/// the GIL.
class Borrowed {
public:
  /// The array may be in the host's memory, or in that of `device`, whose
  /// stream then waits for its producer. Errors give `name`.
  Borrowed(PyObject *array, std::string_view name,
           const Device *device = nullptr);

  [[noreturn]] void reject(const auto &...parts) const {
    refuse("argument '", name, "': ", parts...);
  }
  void requireWritable() const;

  /// For an array on the host.
  std::span<std::byte> bytes() const {
    return {reinterpret_cast<std::byte *>(address), length * element->size()};
  }
  rt::Result<rt::AnyBuffer> copyTo(const rt::Device &device) const;

  /// For an array on the host, which must have unsigned integers or floats of
  /// the size of `T`.
  template <typename T>
  std::span<const T> as() const {
    if (element !=
        findElement(std::floating_point<T> ? kDLFloat : kDLUInt, 8 * sizeof(T)))
      reject("its elements cannot be ", element->name);
    return {reinterpret_cast<const T *>(address), length};
  }

  std::string_view name;
  const Element *element = nullptr;
  uint64_t address = 0;
  size_t length = 0;
  bool isOnHost = true, isReadOnly = false;

private:
  void takeMemory(const Memory &memory, const Device *device);
  void takeBuffer(PyObject *array);
  void takeDlpack(PyObject *array, const Device *device);
  void takeTensor(const DLTensor &tensor);
  [[noreturn]] void rejectStrides() const;

  std::unique_ptr<Py_buffer, Release> view;
  /// It is not marked as used, so it calls the deleter itself.
  Object capsule;
};

} // namespace vyre::python

#endif // VYRE_PYTHON_NATIVE_BORROWED_H
