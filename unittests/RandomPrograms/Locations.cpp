//===- Locations.cpp - Locations of every kind ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/RandomProgram.h"

using namespace mlir;
using namespace vyre::test;

static Location pickLocation(MLIRContext *context, Random &random,
                             unsigned depth) {
  // These end up in PTX's line tables, and in an artifact's manifest.
  auto text = StringAttr::get(
      context, random.oneOf<StringRef>({"a.mlir", "a.mlir", "/some folder/b.py",
                                        "C:\\c\\\"d\".cpp", "", "größe.mlir",
                                        "two\nlines", "/", "\xff%s{}"}));
  auto number = [&] { return random.oneOf({1, 2, 7, 40, 300, 0, 70000, ~0u}); };
  auto inner = [&] { return pickLocation(context, random, depth - 1); };
  switch (random.below(depth == 0 ? 4 : 9)) {
  case 0:
    return UnknownLoc::get(context);
  case 1: {
    unsigned line = number();
    return FileLineColLoc::get(text, line, number());
  }
  case 2:
    if (random.percent(30))
      return FileLineColRange::get(text, number());
    return FileLineColRange::get(text, 3, 5, 4, number());
  case 3:
    return NameLoc::get(text);
  case 4:
    return NameLoc::get(text, inner());
  case 5: {
    Location callee = inner();
    return CallSiteLoc::get(callee, inner());
  }
  case 6:
    return OpaqueLoc::get(random.below(9), TypeID::get<Location>(), inner());
  default:
    SmallVector<Location> parts;
    for (unsigned left = random.below(4); left; --left)
      parts.push_back(inner());
    // Unlike the usual overload, this one does not simplify.
    return FusedLoc::get(context, parts,
                         random.percent(40) ? Attribute(text) : Attribute());
  }
}

void vyre::test::scatterLocations(ModuleOp module, Random &random) {
  std::vector<Location> some;
  for (unsigned left = 1 + random.below(12); left; --left)
    some.push_back(pickLocation(module.getContext(), random, 3));
  module.walk([&](Operation *op) { op->setLoc(random.among(some)); });
  module.walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      argument.setLoc(random.among(some));
  });
}
