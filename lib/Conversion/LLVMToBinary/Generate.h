//===- Generate.h - LLVM's optimiser and back ends --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_LLVMTOBINARY_GENERATE_H
#define VYRE_LIB_CONVERSION_LLVMTOBINARY_GENERATE_H

#include "mlir/IR/Operation.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace vyre::detail {

/// Gives PTX or an object file for `module`, which holds the LLVM dialect. It
/// is optimised unless the machine's level is `None`, and `mend` sees it before
/// the back end does.
mlir::FailureOr<std::string>
generateCode(mlir::Operation *module, llvm::TargetMachine &machine,
             llvm::function_ref<void(llvm::Module &)> mend = {});

/// The back end alone.
mlir::FailureOr<std::string> emitCode(llvm::Module &module,
                                      llvm::TargetMachine &machine,
                                      mlir::Location loc);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_LLVMTOBINARY_GENERATE_H
