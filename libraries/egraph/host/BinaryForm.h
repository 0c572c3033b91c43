//===- BinaryForm.h - Snapshots as saturation's rows, and back --*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_BINARYFORM_H
#define VYRE_LIBRARIES_EGRAPH_HOST_BINARYFORM_H

#include "Vyre/Runtime/EGraph/Saturation.h"
#include "libraries/egraph/host/ClassSet.h"
#include "libraries/egraph/host/RowCodec.h"

namespace vyre::rt::detail {

/// Classes are numbered without gaps: those of `ids` in order, then tuples.
std::vector<uint32_t> toRows(const egraph::Snapshot &input, const ClassSet &ids,
                             RowCodec &codec);

/// What a device holds in the end.
struct ClosedRows {
  std::vector<uint32_t> words;
  uint32_t classCount;
  /// What each class of the input, in order, has become.
  std::vector<uint32_t> tracked;
};

/// Fills all of `result` but the report. `codec` is of its registry.
Status fromRows(const ClosedRows &closed, RowCodec &codec,
                const egraph::Snapshot &input, const ClassSet &ids,
                const egraph::OpCosts &costs, egraph::Saturated &result);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_BINARYFORM_H
