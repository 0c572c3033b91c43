//===- Values.h - A kernel's arguments, from their text ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TOOLS_RUN_KERNEL_VALUES_H
#define VYRE_TOOLS_RUN_KERNEL_VALUES_H

#include "io/Array.h"

namespace vyre::run {

/// A scalar, or a pointer to a buffer.
struct KernelValue {
  size_t bufferBytes() const { return size * rt::sizeOf(array.type); }

  /// Such as "2", or "2.0" for a field.
  std::string name;
  enum Kind { Scalar, Buffer, Null } kind = Scalar;
  /// Without elements for "zeros:N".
  Array array;
  size_t size = 0;
  /// The file that it was read from, if any.
  std::string file;
  /// Of a buffer, once that is on the device.
  uint64_t address = 0;
};

struct KernelArgument {
  /// Laid out as in C.
  std::string bytes() const;

  std::string text;
  bool isStruct = false;
  /// One, unless it is a struct.
  std::vector<KernelValue> values;
};

/// Reads "i32:7", "f32:1,2,3", "u8:zeros:9", "@FILE.npy" or "null".
rt::Result<KernelValue> readValue(std::string name, std::string_view text);
/// Also reads "{VALUE;VALUE...}".
rt::Result<KernelArgument> readArgument(size_t position,
                                        const std::string &text);

} // namespace vyre::run

#endif // VYRE_TOOLS_RUN_KERNEL_VALUES_H
