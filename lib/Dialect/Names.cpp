//===- Names.cpp - What dumps call values ---------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/OpMethods.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

static ProgramOp getProgramOf(BlockArgument argument) {
  return dyn_cast_if_present<ProgramOp>(
      argument ? argument.getOwner()->getParentOp() : nullptr);
}

StringRef vyre::getValueName(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (ProgramOp program = getProgramOf(argument);
      program && argument.getArgNumber() < program.getArgNames().size())
    return program.getArgumentName(argument.getArgNumber());
  if (auto named = dyn_cast<NameLoc>(value.getLoc()))
    return named.getName();
  auto scratch = value.getDefiningOp<ScratchOp>();
  return scratch ? scratch.getName() : "";
}

void vyre::suggestName(Value value, const Twine &name) {
  Operation *op = value.getDefiningOp();
  // The results of one op share its location.
  if (op && (op->getNumResults() != 1 || op->hasTrait<OpTrait::ConstantLike>()))
    return;
  auto text = StringAttr::get(value.getContext(), name);
  if (!text.empty() && getValueName(value).empty())
    value.setLoc(NameLoc::get(text, value.getLoc()));
}

Location vyre::withoutName(Location loc) {
  auto named = dyn_cast<NameLoc>(loc);
  return named ? named.getChildLoc() : loc;
}

static std::string getDefaultName(BlockArgument argument) {
  Region *region = argument.getParentRegion();
  Operation *op = region->getParentOp();
  unsigned position = argument.getArgNumber();
  if (isa<FixpointOp>(op))
    return "state";
  if (isa<TasksOp>(op))
    return "task";
  if (isa<ScanOp>(op))
    return position == 0 ? "item" : position == 1 ? "before" : "value";
  unsigned number = region->getRegionNumber();
  if (number == 0 || (isa<BucketsOp>(op) && number == 1))
    return position == 0 ? "item" : "priority";
  if (isa<SortOp, PartitionOp>(op))
    return position == 0 ? "place" : position == 1 ? "key" : "value";
  if (auto fold = dyn_cast<FoldOp>(op); fold && number > 1)
    return position < fold.getKinds().size() ? "result" : "carried";
  if (isa<IntersectOp>(op) && number > 1)
    return position < 2 ? "place" : "carried";
  return position == 0 ? "element" : "carried";
}

static std::string getDefaultName(Operation *op) {
  auto after = [](Value buffer, StringRef suffix) {
    StringRef name = getValueName(buffer);
    return name.empty() ? suffix.str() : (name + "_" + suffix).str();
  };
  std::string mnemonic = op->getName().stripDialect().str();
  return TypeSwitch<Operation *, std::string>(op)
      .Case(
          [&](LengthOp length) { return after(length.getBuffer(), "length"); })
      .Case([&](SliceOp slice) { return after(slice.getSource(), "slice"); })
      .Case([](AllocOp alloc) {
        return stringifySpace(alloc.getType().getSpace()).str();
      })
      .Case([](LaneIdOp) { return "lane"; })
      .Case([](IsLeaderOp) { return "leader"; })
      .Case<ScanOp, SortOp, PartitionOp>([](auto) { return "total"; })
      .Case([](FixpointOp) { return "last"; })
      .Case<LocalIdOp, WorkgroupIdOp, GlobalIdOp, WorkgroupSizeOp, GridSizeOp,
            GlobalSizeOp>([&](auto id) {
        return id.getAxis()
                   ? mnemonic + "_" + stringifyAxis(*id.getAxis()).str()
                   : mnemonic;
      })
      .Default(mnemonic);
}

void vyre::detail::giveNames(ValueRange values, OpAsmSetValueNameFn setName) {
  for (Value value : values) {
    auto argument = dyn_cast<BlockArgument>(value);
    if (StringRef name = getValueName(value); !name.empty())
      setName(value, name);
    else
      setName(value, argument ? getDefaultName(argument)
                              : getDefaultName(value.getDefiningOp()));
    // Results are one group.
    if (!argument)
      return;
  }
}

/// The parser forgets names, but it places an argument at its name, and an op
/// just after the name of its result.
static StringRef findName(Value value, StringRef line, size_t column) {
  auto isPart = [](char c) {
    return llvm::isAlnum(c) || StringRef("$._-").contains(c);
  };
  if (isa<OpResult>(value)) {
    StringRef before = line.take_front(column).rtrim();
    if (!before.consume_back("="))
      return "";
    column = before.rfind('%');
  }
  StringRef name = line.substr(column);
  if (!name.consume_front("%"))
    return "";
  name = name.take_while(isPart);
  // The printer makes up such names again.
  StringRef number = name;
  number.consume_front("arg");
  return llvm::all_of(number, llvm::isDigit) && !number.empty() ? "" : name;
}

void vyre::detail::keepSourceNames(OpAsmParser &parser, SMLoc start,
                                   Region &region) {
  auto origin = dyn_cast<FileLineColLoc>(parser.getEncodedSourceLoc(start));
  if (!origin)
    return;
  const char *first = start.getPointer() - (origin.getColumn() - 1);
  SmallVector<StringRef> lines;
  StringRef(first, parser.getCurrentLocation().getPointer() - first)
      .split(lines, '\n');
  auto keep = [&](Value value) {
    auto place = dyn_cast<FileLineColLoc>(value.getLoc());
    if (place && place.getFilename() == origin.getFilename() &&
        place.getLine() - origin.getLine() < lines.size())
      suggestName(value,
                  findName(value, lines[place.getLine() - origin.getLine()],
                           place.getColumn() - 1));
  };
  region.walk([&](Operation *op) {
    llvm::for_each(op->getResults(), keep);
    for (Region &inner : op->getRegions())
      for (Block &block : inner)
        llvm::for_each(block.getArguments(), keep);
  });
}
