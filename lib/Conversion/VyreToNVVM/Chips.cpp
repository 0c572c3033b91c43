//===- Chips.cpp - The GPUs that Vyre compiles for ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/VyreToNVVM/NVVM.h"
#include "Vyre/Conversion/Passes.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

/// Each chip with the lowest PTX version that it allows, which the oldest
/// drivers accept. With a lower one, LLVM would abort the process.
constexpr std::pair<unsigned, unsigned> chips[] = {
    {75, 63}, {80, 70},  {86, 71},  {87, 74},  {88, 90},  {89, 78},
    {90, 78}, {100, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

FailureOr<unsigned> vyre::parseChip(StringRef chip, Location loc) {
  SmallVector<std::string> names;
  for (auto [number, version] : chips)
    if (names.emplace_back("sm_" + std::to_string(number)) == chip)
      return number;
  return emitError(loc, "expected a chip among ")
         << llvm::join(names, ", ") << ", found '" << chip << "'";
}

std::string vyre::getChipFor(unsigned number) {
  unsigned best = chips[0].first;
  for (unsigned known : llvm::make_first_range(chips))
    if (known <= number)
      best = known;
  return "sm_" + std::to_string(best);
}

unsigned vyre::detail::getPtxVersion(unsigned chip) {
  return llvm::find_if(chips, [&](auto entry) { return entry.first == chip; })
      ->second;
}
