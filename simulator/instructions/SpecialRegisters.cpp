//===- SpecialRegisters.cpp - Registers that the hardware sets ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Launch.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {

static uint64_t axisOf(Dim3 shape, unsigned axis) {
  return axis == 0 ? shape.x : axis == 1 ? shape.y : shape.z;
}

std::optional<SpecialRegister> specialRegisterNamed(std::string_view name,
                                                    std::string_view axis) {
#define VYRE_SPECIAL(name, hasAxes, value)                                     \
  {                                                                            \
    name, hasAxes,                                                             \
        [](const Warp &warp, unsigned lane, unsigned axis) -> uint64_t {       \
          [[maybe_unused]] const Launch &launch = *warp.launch;                \
          return value;                                                        \
        }                                                                      \
  }
  static constexpr struct {
    std::string_view name;
    bool hasAxes;
    decltype(SpecialRegister::value) value;
  } specials[] = {
      VYRE_SPECIAL("%tid", true,
                   coordinate(warp.threadOf(lane), launch.shape.block, axis)),
      VYRE_SPECIAL("%ntid", true, axisOf(launch.shape.block, axis)),
      VYRE_SPECIAL("%ctaid", true,
                   coordinate(warp.block->index, launch.shape.grid, axis)),
      VYRE_SPECIAL("%nctaid", true, axisOf(launch.shape.grid, axis)),
      VYRE_SPECIAL("%laneid", false, lane),
      VYRE_SPECIAL("%warpid", false, warp.index),
      VYRE_SPECIAL("%nwarpid", false, maxBlockThreads / warpSize),
      VYRE_SPECIAL("%smid", false,
                   warp.block->index % launch.options.multiprocessors),
      VYRE_SPECIAL("%nsmid", false, launch.options.multiprocessors),
      VYRE_SPECIAL("%lanemask_eq", false, Mask(1) << lane),
      VYRE_SPECIAL("%lanemask_lt", false, lowBits(lane)),
      VYRE_SPECIAL("%lanemask_le", false, lowBits(lane + 1)),
      VYRE_SPECIAL("%lanemask_ge", false, ~lowBits(lane)),
      VYRE_SPECIAL("%lanemask_gt", false, ~lowBits(lane + 1)),
      VYRE_SPECIAL("%envreg1", false, launch.shape.workspace >> 32),
      VYRE_SPECIAL("%envreg2", false, launch.shape.workspace),
      VYRE_SPECIAL("%dynamic_smem_size", false,
                   launch.shape.dynamicSharedBytes),
      VYRE_SPECIAL("%total_smem_size", false, warp.block->shared.size()),
  };
#undef VYRE_SPECIAL
  unsigned axisIndex = axis == ".x"   ? 0
                       : axis == ".y" ? 1
                       : axis == ".z" ? 2
                                      : 3;
  for (const auto &special : specials)
    if (special.name == name &&
        (special.hasAxes ? axisIndex < 3 : axis.empty()))
      return SpecialRegister{special.value, axisIndex};
  return std::nullopt;
}

} // namespace vyre::rt::sim
