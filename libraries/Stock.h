//===- Stock.h - Each library's stock programs ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_STOCK_H
#define VYRE_LIBRARIES_STOCK_H

#include "Vyre/Primitives/StockBuilder.h"

namespace vyre::detail {

llvm::ArrayRef<StockEntry> getEGraphStock();
llvm::ArrayRef<StockEntry> getGraphStock();
llvm::ArrayRef<StockEntry> getAnalyticsStock();
llvm::ArrayRef<StockEntry> getIfdsStock();

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_STOCK_H
