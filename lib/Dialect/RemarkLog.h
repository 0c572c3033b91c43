//===- RemarkLog.h - Which remarks have been made ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_DIALECT_REMARKLOG_H
#define VYRE_LIB_DIALECT_REMARKLOG_H

#include "mlir/IR/DialectInterface.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <mutex>

namespace vyre::detail {

/// Passes copy ops, and some run twice or for each chip, so several would make
/// the same remark. The dialect keeps this, since no pass outlives the others.
class RemarkLog : public mlir::DialectInterface::Base<RemarkLog> {
public:
  explicit RemarkLog(mlir::Dialect *dialect) : Base(dialect) {}

  bool isNew(llvm::StringRef program, llvm::StringRef remark) {
    std::lock_guard lock(mutex);
    return made[program].insert(remark).second;
  }
  /// The program is being mapped anew.
  void forget(llvm::StringRef program) {
    std::lock_guard lock(mutex);
    made.erase(program);
  }

private:
  std::mutex mutex;
  llvm::StringMap<llvm::StringSet<>> made;
};

} // namespace vyre::detail

#endif // VYRE_LIB_DIALECT_REMARKLOG_H
