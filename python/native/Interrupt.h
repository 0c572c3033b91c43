//===- Interrupt.h - Ctrl-C ends a launch on the CPU ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A kernel holds no locks and owns no memory, so a thread can jump out of it
// from a signal's handler. Unlike polling, that costs a kernel nothing, and
// reaches every loop of every artifact.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PYTHON_NATIVE_INTERRUPT_H
#define VYRE_PYTHON_NATIVE_INTERRUPT_H

#include <functional>

namespace vyre::python {

/// While it exists, SIGINT also ends the shares in `runInterruptibly`.
class InterruptWatch {
public:
  /// Whether SIGINT would raise `KeyboardInterrupt` in this thread, which holds
  /// the GIL. Only then may there be a watch.
  static bool isWanted();
  static bool hasFired();

  InterruptWatch();
  InterruptWatch(const InterruptWatch &) = delete;
  ~InterruptWatch();
};

/// False if `share` did not run to its end.
bool runInterruptibly(const std::function<void()> &share);

} // namespace vyre::python

#endif // VYRE_PYTHON_NATIVE_INTERRUPT_H
