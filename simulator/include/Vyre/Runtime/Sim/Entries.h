//===- Entries.h - The kernels that PTX defines -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_SIM_ENTRIES_H
#define VYRE_RUNTIME_SIM_ENTRIES_H

#include "Vyre/Runtime/Error.h"

#include <cstdint>
#include <vector>

namespace vyre::rt::sim {

struct EntryParameter {
  /// `Bits` is an array of bytes, as for a struct, or a type such as `.b32`.
  /// `Pointer` is one that is marked so, or that the kernel uses so; an
  /// `Integer` of 8 bytes may be one too.
  enum Kind { Bits, Integer, Float, Pointer };
  Kind kind;
  uint64_t bytes;
};

struct EntryPoint {
  std::string name;
  std::vector<EntryParameter> parameters;
  /// Its whole definition, within the PTX.
  std::string_view text;
};

/// Decodes no instruction, and so also reads what the simulator cannot run. An
/// error starts with "line N: ".
Result<std::vector<EntryPoint>> readEntryPoints(std::string_view ptx);

} // namespace vyre::rt::sim

#endif // VYRE_RUNTIME_SIM_ENTRIES_H
