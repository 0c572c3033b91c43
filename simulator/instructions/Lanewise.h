//===- Lanewise.h - Instructions whose lanes are independent ----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Common instructions compute all 32 lanes in a loop that vectorises, and then
// keep the active ones. The others call a `LaneFunction` for each active lane.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_SIMULATOR_INSTRUCTIONS_LANEWISE_H
#define VYRE_SIMULATOR_INSTRUCTIONS_LANEWISE_H

#include "simulator/Warp.h"

#include <tuple>

namespace vyre::rt::sim {

/// Shifting by the lane number would not vectorise on every host.
inline constexpr Row<Mask> laneBits = [] {
  Row<Mask> bits{};
  for (unsigned lane = 0; lane < warpSize; ++lane)
    bits[lane] = Mask(1) << lane;
  return bits;
}();

/// Copies `lanes` of `values` to `to`.
template <typename T>
void blend(T *to, const Row<T> &values, Mask lanes) {
  if (lanes == allLanes) {
    // In pieces that are too short to be worth a call of the C library.
    for (unsigned lane = 0; lane < warpSize; lane += 8)
      std::memcpy(to + lane, &values[lane], 8 * sizeof(T));
    return;
  }
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    T keep = std::make_signed_t<T>(-int32_t((lanes & laneBits[lane]) == 0));
    to[lane] = (to[lane] & keep) | (values[lane] & ~keep);
  }
}

template <typename T>
void broadcast(T *to, T value, Mask lanes) {
  Row<T> values;
  values.fill(value);
  blend(to, values, lanes);
}

namespace detail {
template <auto function, typename Result, typename... Input, size_t... index>
void runLanewise(Warp &warp, const Instruction &in, Mask lanes,
                 Result (*)(Input...), std::index_sequence<index...>) {
  std::tuple inputs{warp.row<const Input>(in.operands[index + 1])...};
  auto *output = warp.row<Result>(in.operands[0]);
  if ((lanes & (lanes - 1)) == 0) {
    unsigned lane = *Lanes{lanes};
    output[lane] = function(std::get<index>(inputs)[lane]...);
    return;
  }
  Row<Result> results;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    results[lane] = function(std::get<index>(inputs)[lane]...);
  blend(output, results, lanes);
}

template <typename Result, typename... Input>
auto indicesOf(Result (*)(Input...)) {
  return std::index_sequence_for<Input...>();
}
} // namespace detail

/// The handler for `function`, whose types are as wide as the operands' rows.
/// It also sees the inactive lanes, so it must be defined for every input.
template <auto function>
void runLanewise(Warp &warp, const Instruction &in, Mask lanes) {
  detail::runLanewise<function>(warp, in, lanes, function,
                                detail::indicesOf(function));
}

inline void runPerLane(Warp &warp, const Instruction &in, Mask lanes) {
  Row<Inputs> inputs;
  for (unsigned lane : Lanes{lanes})
    inputs[lane] = {};
  constexpr std::array fields{&Inputs::a, &Inputs::b, &Inputs::c, &Inputs::d};
  for (unsigned i = 0; i < in.inputCount(); ++i) {
    Values values = warp.values(in.input(i));
    for (unsigned lane : Lanes{lanes})
      inputs[lane].*fields[i] = values[lane];
  }
  Values results = warp.values(in.operands[0]);
  for (unsigned lane : Lanes{lanes})
    results.set(lane, in.function(in, inputs[lane]));
}

/// As `runPerLane`, for each half of operands such as `.s16x2` and `.f32x2`.
inline void runPerHalf(Warp &warp, const Instruction &in, Mask lanes) {
  unsigned count = in.inputCount(), bits = in.type.bits();
  for (unsigned lane : Lanes{lanes}) {
    uint64_t result = 0;
    for (unsigned shift : {0U, bits}) {
      auto input = [&](unsigned index) {
        return index < count ? extend(warp.read(in.input(index), lane) >> shift,
                                      bits, in.type.isSigned())
                             : 0;
      };
      uint64_t half = in.function(in, {input(0), input(1), input(2)});
      result |= (half & lowBits(bits)) << shift;
    }
    warp.write(in.operands[0], lane, result);
  }
}

/// Uses a faster handler where the instruction's type has 32 or 64 bits.
template <auto narrow, auto wide>
void vectorize(Instruction &in) {
  if (in.type.bytes == 4)
    in.run = runLanewise<narrow>;
  else if (in.type.bytes == 8)
    in.run = runLanewise<wide>;
}

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_INSTRUCTIONS_LANEWISE_H
