//===- DLPack.h - What DLPack 1.0 adds to older headers ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PYTHON_NATIVE_DLPACK_H
#define VYRE_PYTHON_NATIVE_DLPACK_H

#include <dlpack/dlpack.h>

namespace vyre::python {

struct VersionedTensor {
  static constexpr uint64_t readOnly = 1, copied = 2;

  uint32_t major = 1, minor = 0;
  void *owner;
  void (*deleter)(VersionedTensor *);
  uint64_t flags;
  DLTensor tensor;
};

constexpr const char *plainCapsule = "dltensor",
                     *versionedCapsule = "dltensor_versioned";

} // namespace vyre::python

#endif // VYRE_PYTHON_NATIVE_DLPACK_H
