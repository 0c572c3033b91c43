//===- Hazards.h - What may change under a reader ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_HAZARDS_H
#define VYRE_LIB_TRANSFORMS_UTILS_HAZARDS_H

#include "Vyre/Analysis/Epochs.h"

namespace vyre::detail {

/// Whether what `reader` reads may be written during `op`, which holds it. What
/// it reads atomically, other tasks and the host may write too.
bool mayChangeDuring(mlir::Operation *reader, mlir::Operation *op,
                     Epochs &epochs);

/// Whether all who run the first region of `op` for one item get the same row,
/// even when some have started on its elements.
bool canRepeatRow(ExpandOp op);

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_HAZARDS_H
