//===- Host.h - This machine, and loading code on it ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CPU_HOST_H
#define VYRE_RUNTIME_CPU_HOST_H

#include "Vyre/Runtime/Artifact.h"

namespace vyre::rt::cpu {

std::string processorName();
/// The cores in this thread's affinity mask, or fewer under a cgroup's quota.
unsigned availableCores();
/// Refuses code that would meet an illegal instruction here.
Status checkRunnable(const CpuImage &image);

class SharedObject {
public:
  SharedObject() = default;
  SharedObject(const SharedObject &) = delete;
  ~SharedObject();

  /// Called at most once.
  Status load(std::string_view bytes);
  Result<void *> find(const std::string &symbol) const;

private:
  int file = -1;
  void *library = nullptr;
};

} // namespace vyre::rt::cpu

#endif // VYRE_RUNTIME_CPU_HOST_H
