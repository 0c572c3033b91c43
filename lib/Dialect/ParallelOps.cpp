//===- ParallelOps.cpp - What the parallel ops share ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/ParallelOps.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

ParseResult vyre::detail::parseItems(OpAsmParser &parser, OperationState &state,
                                     OpAsmParser::Argument &item,
                                     bool allowMask) {
  OpAsmParser::UnresolvedOperand begin, end, mask;
  item.type = parser.getBuilder().getI32Type();
  if (parser.parseArgument(item) || parser.parseEqual() ||
      parser.parseOperand(begin) || parser.parseKeyword("to") ||
      parser.parseOperand(end) ||
      parser.resolveOperand(begin, item.type, state.operands) ||
      parser.resolveOperand(end, item.type, state.operands))
    return failure();
  if (!allowMask || failed(parser.parseOptionalKeyword("in")))
    return success();
  Type type;
  return failure(parser.parseOperand(mask) || parser.parseColonType(type) ||
                 parser.resolveOperand(mask, type, state.operands));
}

void vyre::detail::printItems(OpAsmPrinter &printer, ParallelOpInterface op) {
  printer << ' ' << op.getItem() << " = " << op.getBegin() << " to "
          << op.getEnd();
  if (Value mask = op.getMask())
    printer << " in " << mask << " : " << mask.getType();
}

static ParseResult parseRegion(OpAsmParser &parser, OperationState &state,
                               ArrayRef<OpAsmParser::Argument> arguments) {
  Region &region = *state.addRegion();
  if (parser.parseRegion(region, arguments))
    return failure();
  RegionOp::ensureTerminator(region, parser.getBuilder(), state.location);
  return success();
}

static void printRegion(OpAsmPrinter &printer, Region &region) {
  printer << ' ';
  printer.printRegion(region, /*printEntryBlockArgs=*/false,
                      region.front().back().getNumOperands() != 0);
}

ParseResult vyre::detail::parseRegions(OpAsmParser &parser,
                                       OperationState &state,
                                       ArrayRef<OpAsmParser::Argument> first,
                                       ArrayRef<StringRef> keywords) {
  if (parseRegion(parser, state, first))
    return failure();
  for (StringRef keyword : keywords) {
    bool isOptional = keyword == "until";
    if (isOptional && failed(parser.parseOptionalKeyword(keyword))) {
      state.addRegion();
      continue;
    }
    SmallVector<OpAsmParser::Argument> arguments;
    if ((!isOptional && parser.parseKeyword(keyword)) ||
        parser.parseArgumentList(arguments, AsmParser::Delimiter::Paren,
                                 /*allowType=*/true) ||
        parseRegion(parser, state, arguments))
      return failure();
  }
  return parser.parseOptionalAttrDict(state.attributes);
}

void vyre::detail::printRegions(OpAsmPrinter &printer, Operation *op,
                                ArrayRef<StringRef> keywords) {
  printRegion(printer, op->getRegion(0));
  for (auto [keyword, region] :
       llvm::zip(keywords, op->getRegions().drop_front())) {
    if (region.empty())
      continue;
    printer << ' ' << keyword << " (";
    llvm::interleaveComma(region.getArguments(), printer, [&](auto argument) {
      printer.printRegionArgument(argument);
    });
    printer << ')';
    printRegion(printer, region);
  }
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
}

LogicalResult vyre::detail::verifyArguments(Operation *op, Region &region,
                                            StringRef name,
                                            TypeRange expected) {
  if (llvm::equal(region.getArgumentTypes(), expected))
    return success();
  return op->emitOpError("expected ")
         << name << " to take (" << expected << "), found ("
         << region.getArgumentTypes() << ")";
}

LogicalResult vyre::detail::verifyRegion(Operation *op, Region &region,
                                         StringRef name, TypeRange arguments,
                                         TypeRange yielded) {
  if (failed(verifyArguments(op, region, name, arguments)))
    return failure();
  auto yield = verifyTerminator<YieldOp>(op, region, name);
  if (!yield)
    return failure();
  if (!llvm::equal(yield->getOperandTypes(), yielded))
    return op->emitOpError("expected ")
           << name << " to yield (" << yielded << "), found ("
           << yield->getOperandTypes() << ")";
  return success();
}

FailureOr<SmallVector<Type>> vyre::detail::verifyRange(Operation *op,
                                                       Region &region,
                                                       StringRef name,
                                                       TypeRange arguments) {
  if (failed(verifyArguments(op, region, name, arguments)))
    return failure();
  auto range = verifyTerminator<RangeOp>(op, region, name);
  if (!range)
    return failure();
  SmallVector<Type> types{range.getBegin().getType()};
  llvm::append_range(types, range.getCarried().getTypes());
  return types;
}

LogicalResult vyre::detail::verifyWriteFree(Operation *op, Region &region,
                                            StringRef name) {
  if (Operation *write = findWrite(region))
    return op->emitOpError("expected ")
               .append(name, " not to write")
               .attachNote(write->getLoc())
           << "the write is here";
  return success();
}

LogicalResult vyre::detail::verifyMask(ParallelOpInterface op) {
  if (op.getMask() && !op.getMask().getType().isReadable())
    return op.emitOpError("expected a mask that it may read, found ")
           << op.getMask().getType();
  return success();
}

bool vyre::detail::hasNoItems(ParallelOpInterface op) {
  APInt begin, end;
  return op.getBegin() == op.getEnd() || matchPattern(op.getEnd(), m_Zero()) ||
         (matchPattern(op.getBegin(), m_ConstantInt(&begin)) &&
          matchPattern(op.getEnd(), m_ConstantInt(&end)) && end.ule(begin));
}

LogicalResult vyre::detail::eraseWithoutItems(ParallelOpInterface op,
                                              PatternRewriter &rewriter) {
  if (!hasNoItems(op))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

LogicalResult vyre::detail::dropUnusedCarried(RangeOp range,
                                              PatternRewriter &rewriter) {
  Operation *op = range->getParentOp();
  MutableArrayRef<Region> later = op->getRegions().drop_front();
  unsigned count = range.getCarried().size();
  for (unsigned i = countLeading(range); i < count; ++i) {
    // The carried values end the arguments of each region.
    auto position = [&](Region &region) {
      return region.getNumArguments() - (count - i);
    };
    if (llvm::any_of(later, [&](Region &region) {
          return !region.empty() &&
                 !region.getArgument(position(region)).use_empty();
        }))
      continue;
    rewriter.modifyOpInPlace(op, [&] {
      for (Region &region : later)
        if (!region.empty())
          region.eraseArgument(position(region));
    });
    rewriter.modifyOpInPlace(range,
                             [&] { range.getCarriedMutable().erase(i); });
    return success();
  }
  return failure();
}

unsigned vyre::detail::countLeading(RangeOp range) {
  if (auto fold = dyn_cast<FoldOp>(range->getParentOp()))
    return fold.getKinds().size();
  bool hasOwnRow = isa<IntersectOp>(range->getParentOp()) &&
                   range->getParentRegion()->getRegionNumber() == 0;
  return hasOwnRow ? 2 : 0;
}

/// The range that the region of `argument` follows, or null.
static RangeOp findRangeBefore(BlockArgument argument) {
  Region *region = argument.getParentRegion();
  for (Region &earlier :
       llvm::reverse(region->getParentOp()->getRegions().take_front(
           region->getRegionNumber())))
    if (!earlier.empty())
      if (auto range = dyn_cast<RangeOp>(earlier.front().back()))
        return range;
  return nullptr;
}

std::optional<std::pair<Value, Value>> vyre::getBounds(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getArgNumber() != 0)
    return std::nullopt;
  auto op = dyn_cast<ParallelOpInterface>(argument.getOwner()->getParentOp());
  unsigned region = argument.getParentRegion()->getRegionNumber();
  if (!op || (isa<SortOp, PartitionOp>(op) && region > 0) ||
      (isa<FoldOp, IntersectOp>(op) && region > 1))
    return std::nullopt;
  if (RangeOp range = findRangeBefore(argument))
    return {{range.getBegin(), range.getEnd()}};
  return {{op.getBegin(), op.getEnd()}};
}

Value vyre::getCarriedTo(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  RangeOp range = argument ? findRangeBefore(argument) : nullptr;
  if (!range)
    return {};
  ValueRange carried = range.getCarried().drop_front(countLeading(range));
  size_t fromEnd =
      argument.getOwner()->getNumArguments() - argument.getArgNumber();
  return fromEnd <= carried.size() ? carried[carried.size() - fromEnd]
                                   : Value();
}
