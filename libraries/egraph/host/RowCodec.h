//===- RowCodec.h - Ops as the words of rows --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_ROWCODEC_H
#define VYRE_LIBRARIES_EGRAPH_HOST_ROWCODEC_H

#include "Vyre/Runtime/EGraph/Abi.h"
#include "libraries/egraph/host/Spellings.h"

namespace vyre::rt::detail {

/// The first three words of a row. Those of its children are 0 here.
struct RowKey {
  uint32_t op = 0, left = 0, right = 0;
};

/// Numbers the pairs of an op and an arity in the order of their first use.
class RowCodec {
public:
  struct Kind {
    uint32_t op, arity;
  };

  RowCodec(egraph::OpRegistry &registry, bool hasConstants)
      : spellings(registry, hasConstants) {}

  static RowKey keyOf(egraph::Constant value) {
    using namespace abi::saturation;
    return {constantBit | makeOp(value.tag, 0), uint32_t(value.bits),
            uint32_t(value.bits >> 32)};
  }
  RowKey keyOf(uint32_t op, uint32_t arity) {
    if (egraph::Constant value = spellings.valueOf(op); value && arity == 0)
      return keyOf(value);
    auto [place, isNew] =
        numbers.try_emplace(uint64_t{op} << 32 | arity, all.size());
    if (isNew)
      all.push_back({op, arity});
    return {abi::saturation::makeOp(place->second, std::min(arity, 2u))};
  }

  /// Of a row's words; there is none for most.
  static egraph::Constant constantOf(const uint32_t *row) {
    using namespace abi::saturation;
    if (row[RowOp] < constantBit || row[RowOp] == holeOp)
      return {};
    return {(row[RowOp] & ~constantBit) >> 2,
            uint64_t{row[RowRight]} << 32 | row[RowLeft]};
  }
  /// For a row that is no tuple.
  Kind kindOf(const uint32_t *row) {
    if (egraph::Constant value = constantOf(row))
      return {spellings.opOf(value), 0};
    return all[row[abi::saturation::RowOp] >> 2];
  }

  /// The first stands for tuples.
  std::span<const Kind> kinds() const { return all; }

  Spellings spellings;

private:
  std::vector<Kind> all{{egraph::noId, 2}};
  std::unordered_map<uint64_t, uint32_t> numbers;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_ROWCODEC_H
