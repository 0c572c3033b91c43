//===- Stock.cpp - Scans and bitsets as whole programs --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Sets.h"
#include "Vyre/Primitives/StockBuilder.h"

using namespace vyre;
using namespace vyre::detail;
using enum Access;

static void buildScan(StockBuilder &b) {
  Words values = b.buffer("values", Read), sums = b.buffer("sums", Write);
  Words total = b.buffer("total", Write);
  b.storeOne(total, "the total", exclusiveScan(b, values, sums));
}

static void buildSort(StockBuilder &b) {
  Words keys = b.buffer("keys", Read), values = b.buffer("values", Read);
  Words sortedKeys = b.buffer("sorted_keys", Write),
        sortedValues = b.buffer("sorted_values", Write);
  requireLength(values, keys.size(), "the values");
  requireLength(sortedKeys, keys.size(), "the sorted keys");
  requireLength(sortedValues, keys.size(), "the sorted values");
  b.sort(
      keys.size(), {}, [&](U32 i) { return std::tuple(keys[i], values[i]); },
      [&](U32 place, U32 key, U32 value) {
        sortedKeys.unchecked().store(place, key);
        sortedValues.unchecked().store(place, value);
      });
}

static void buildBitsetCombine(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset lhs{b.buffer("lhs", Read)}, rhs{b.buffer("rhs", Read)};
  Bitset result{b.buffer("result", Write)};
  // In the order of `SetOperation`.
  auto operation = static_cast<SetOperation>(
      b.choice("operation",
               {"union", "intersection", "difference", "symmetric_difference"})
          .value_or(0));
  combineBits(b, operation, lhs, rhs, result, size);
}

static void buildBitsetComplement(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset bits{b.buffer("bits", Read)};
  complementBits(b, bits, {b.buffer("result", Write)}, size);
}

static void buildBitsetCount(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset bits{b.buffer("bits", Read)};
  Words count = b.buffer("count", Write);
  b.storeOne(count, "the count", countBits(b, bits, size));
}

static void buildBitsetToQueue(StockBuilder &b) {
  U32 size = b.number("size");
  Bitset bits{b.buffer("bits", Read)};
  Queue queue{b.buffer("queue", Write), b.buffer("queue_len", ReadWrite)};
  bitsetToQueue(b, bits, size, queue);
  b.trapIfPartial([&] { return queue.counter[0] > queue.capacity(); },
                  "'queue' is too short for the members");
}

static void buildQueueToBitset(StockBuilder &b) {
  U32 size = b.number("size");
  Queue queue{b.buffer("queue", Read), b.buffer("queue_len", Read)};
  queueToBitset(b, queue, {b.buffer("bits", ReadWrite)}, size);
}

llvm::ArrayRef<StockEntry> vyre::detail::getGeneralStock() {
  static constexpr StockEntry stock[] = {
      {"bitset_combine", buildBitsetCombine},
      {"bitset_complement", buildBitsetComplement},
      {"bitset_count", buildBitsetCount},
      {"bitset_to_queue", buildBitsetToQueue},
      {"queue_to_bitset", buildQueueToBitset},
      {"scan", buildScan},
      {"sort", buildSort},
  };
  return stock;
}
