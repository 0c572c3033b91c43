//===- Npy.h - NumPy's file format ------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_NPY_H
#define VYRE_IO_NPY_H

#include "Vyre/Runtime/OutputFile.h"
#include "io/Array.h"

#include <span>

namespace vyre::run {

/// Reads versions 1 to 3. An array of several dimensions is flattened.
rt::Result<Array> parseNpy(std::istream &input);
rt::Result<Array> readNpy(const std::filesystem::path &path);

/// Writes one dimension.
void writeNpy(rt::OutputFile &file, rt::ScalarType type,
              std::span<const std::byte> elements, bool isSigned = false);

} // namespace vyre::run

#endif // VYRE_IO_NPY_H
