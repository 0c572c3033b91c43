//===- Tsv.h - Cells of tab-separated files ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_TSV_H
#define VYRE_IO_TSV_H

#include <string>

namespace vyre::run {

/// `text` as one cell: itself, or quoted as in CSV if it holds a tab or a line
/// break, or starts with a quote.
std::string tsvCell(std::string text);

} // namespace vyre::run

#endif // VYRE_IO_TSV_H
