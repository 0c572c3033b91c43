//===- SerialCheck.h - Runs a launch again, item by item --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The simulator judges the threads of one mapping. This judges the program: its
// serial kernels run on copies of the arguments, and their results are dropped.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_SIMULATOR_DEVICE_SERIALCHECK_H
#define VYRE_SIMULATOR_DEVICE_SERIALCHECK_H

#include "Vyre/Runtime/Sim/Simulator.h"
#include "runtime/core/Binding.h"
#include "runtime/cpu/Host.h"

namespace vyre::rt::check {

class SerialCheck {
public:
  /// Null if `artifact` has no serial kernels that this machine can run.
  static Result<std::unique_ptr<SerialCheck>> load(const Artifact &artifact);

  /// Before the launch.
  void keepArguments(const Signature &program, const detail::Binding &binding,
                     const sim::Simulator &simulator);
  /// After it. A race, a wait or a fault is an error of kind `Check`.
  Status run(const Signature &program);

  /// Whether every work-level program has serial kernels.
  bool isComplete = false;

private:
  using Memory = std::vector<uint64_t>;

  Status run(const Signature &program, const Kernel &kernel, bool isBackward);

  cpu::SharedObject library;
  detail::Binding arguments;
  /// One for each of `arguments.buffers`.
  std::vector<Memory> contents;
};

} // namespace vyre::rt::check

#endif // VYRE_SIMULATOR_DEVICE_SERIALCHECK_H
