//===- PartitionStock.h - One rank's stock programs -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_GRAPH_KERNELS_PARTITIONSTOCK_H
#define VYRE_LIBRARIES_GRAPH_KERNELS_PARTITIONSTOCK_H

#include "Vyre/Primitives/StockBuilder.h"

namespace vyre::detail {

void buildExchangePack(StockBuilder &b);
void buildExchangeMerge(StockBuilder &b);
void buildExchangeGather(StockBuilder &b);

void buildPartitionBfs(StockBuilder &b);
void buildPartitionComponents(StockBuilder &b);
void buildPartitionPageRank(StockBuilder &b);

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_GRAPH_KERNELS_PARTITIONSTOCK_H
