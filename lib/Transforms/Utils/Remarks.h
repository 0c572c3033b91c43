//===- Remarks.h - What optimisations did and declined ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_REMARKS_H
#define VYRE_LIB_TRANSFORMS_UTILS_REMARKS_H

#include "Vyre/Dialect/Vyre.h"

namespace vyre::detail {

/// A remark's category is the name of the optimisation. It is made once for a
/// place in the source and a target.
void remarkDone(mlir::Operation *op, llvm::StringRef optimization,
                const llvm::Twine &what);
void remarkDeclined(mlir::Operation *op, llvm::StringRef optimization,
                    const llvm::Twine &why);

/// Lets all remarks on `program` be made again.
void forgetRemarks(ProgramOp program);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_REMARKS_H
