//===- CompositeOps.cpp - Folds, sorts, buckets and intersections ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/ParallelOps.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Parses `keyword %number`, if it is there.
static ParseResult parseClause(OpAsmParser &parser, OperationState &state,
                               StringRef keyword) {
  OpAsmParser::UnresolvedOperand number;
  return failure(
      succeeded(parser.parseOptionalKeyword(keyword)) &&
      (parser.parseOperand(number) ||
       parser.resolveOperand(number, parser.getBuilder().getI32Type(),
                             state.operands)));
}

static void printClause(OpAsmPrinter &printer, StringRef keyword, Value value) {
  if (value)
    printer << ' ' << keyword << ' ' << value;
}

//===----------------------------------------------------------------------===//
// FoldOp
//===----------------------------------------------------------------------===//

RangeOp FoldOp::getRange() { return cast<RangeOp>(getItemBlock().back()); }

Combiner FoldOp::getKind(unsigned result) {
  return cast<CombinerAttr>(getKinds()[result]).getValue();
}

ParseResult FoldOp::parse(OpAsmParser &parser, OperationState &state) {
  Properties &properties = state.getOrAddProperties<Properties>();
  SmallVector<Attribute> kinds;
  auto parseKind = [&] {
    FailureOr<Combiner> kind = FieldParser<Combiner, Combiner>::parse(parser);
    if (succeeded(kind))
      kinds.push_back(CombinerAttr::get(parser.getContext(), *kind));
    return ParseResult(LogicalResult(kind));
  };
  if (parser.parseCommaSeparatedList(parseKind))
    return failure();
  properties.kinds = parser.getBuilder().getArrayAttr(kinds);
  if (succeeded(parser.parseOptionalKeyword("ordered")))
    properties.ordered = parser.getBuilder().getUnitAttr();
  OpAsmParser::Argument item;
  return failure(parseItems(parser, state, item, /*allowMask=*/true) ||
                 parseRegions(parser, state, item, {"of", "until", "do"}));
}

void FoldOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  llvm::interleaveComma(getKinds().getAsRange<CombinerAttr>(), printer,
                        [&](CombinerAttr kind) {
                          printer << stringifyCombiner(kind.getValue());
                        });
  if (getOrdered())
    printer << " ordered";
  printItems(printer, *this);
  printRegions(printer, *this, {"of", "until", "do"});
}

LogicalResult FoldOp::verifyRegions() {
  FailureOr<SmallVector<Type>> visiting = verifyRange(
      *this, getRangeRegion(), "the first region", getEnd().getType());
  if (failed(visiting) || failed(verifyMask(*this)))
    return failure();
  TypeRange carried = getRange().getCarried().getTypes();
  size_t results = getKinds().size();
  if (results == 0)
    return emitOpError("expected at least one kind");
  if (carried.size() < results)
    return emitOpError("expected the range to carry a start for each of ")
           << results << " kinds, found " << carried.size() << " values";
  for (unsigned i = 0; i < results; ++i) {
    using enum Combiner;
    if (failed(verifyCombiner(*this, getKind(i), carried[i])))
      return failure();
    if (getElementTypeOrSelf(carried[i]).isInteger(1) &&
        !llvm::is_contained({And, Or, Xor}, getKind(i)))
      return emitOpError("expected 'and', 'or' or 'xor' for an i1, found '")
             << stringifyCombiner(getKind(i)) << "'";
  }
  visiting->erase(visiting->begin() + 1, visiting->begin() + 1 + results);
  if (failed(verifyRegion(*this, getValueRegion(), "'of'", *visiting,
                          carried.take_front(results))) ||
      failed(verifyWriteFree(*this, getValueRegion(), "'of'")))
    return failure();
  if (!getUntilRegion().empty() &&
      (failed(verifyRegion(*this, getUntilRegion(), "'until'", carried,
                           IntegerType::get(getContext(), 1))) ||
       failed(verifyWriteFree(*this, getUntilRegion(), "'until'"))))
    return failure();
  return verifyRegion(*this, getBodyRegion(), "the body", carried);
}

LogicalResult FoldOp::canonicalize(FoldOp op, PatternRewriter &rewriter) {
  return success(succeeded(eraseWithoutItems(op, rewriter)) ||
                 succeeded(dropUnusedCarried(op.getRange(), rewriter)));
}

//===----------------------------------------------------------------------===//
// SortOp
//===----------------------------------------------------------------------===//

ParseResult SortOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  if (parseItems(parser, state, item, /*allowMask=*/false))
    return failure();
  auto &sizes = state.getOrAddProperties<Properties>().operandSegmentSizes;
  sizes = {1, 1, 0, 0, 0};
  for (auto [segment, keyword] : {std::pair(2, "capacity"), {3, "below"}}) {
    size_t before = state.operands.size();
    if (parseClause(parser, state, keyword))
      return failure();
    sizes[segment] = state.operands.size() > before;
  }
  sizes.back() = succeeded(parser.parseOptionalKeyword("into"));
  OpAsmParser::UnresolvedOperand offsets;
  Type type;
  if (sizes.back() &&
      (parser.parseOperand(offsets) || parser.parseColonType(type) ||
       parser.resolveOperand(offsets, type, state.operands)))
    return failure();
  state.addTypes(item.type);
  return parseRegions(parser, state, item, {"do"});
}

void SortOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  printClause(printer, "capacity", getCapacity());
  printClause(printer, "below", getBound());
  if (getOffsets())
    printer << " into " << getOffsets() << " : " << getOffsets().getType();
  printRegions(printer, *this, {"do"});
}

static LogicalResult verifyKeyAndBody(Operation *op) {
  // A GPU keeps a tile of rows in workgroup memory.
  constexpr size_t maxValues = 7;
  Type word = op->getResult(0).getType();
  Region &key = op->getRegion(0);
  StringRef name = "the first region";
  if (failed(verifyArguments(op, key, name, word)) ||
      !verifyTerminator<YieldOp>(op, key, name) ||
      failed(verifyWriteFree(op, key, name)))
    return failure();
  TypeRange row = key.front().back().getOperandTypes();
  if (row.empty() || row[0] != word || row.size() > 1 + maxValues ||
      !llvm::all_of(row, std::mem_fn(&Type::isIntOrIndexOrFloat)))
    return op->emitOpError(
               "expected the first region to yield an i32 key and up to ")
           << maxValues << " scalars, found (" << row << ")";
  SmallVector<Type> arguments{word};
  llvm::append_range(arguments, row);
  return verifyRegion(op, op->getRegion(1), "the body", arguments);
}

LogicalResult SortOp::verifyRegions() {
  if (getOffsets() && !getBound())
    return emitOpError("needs 'below' to group 'into' offsets");
  if (getOffsets() && !getOffsets().getType().isWritable())
    return emitOpError("expected offsets that it may write, found ")
           << getOffsets().getType();
  return verifyKeyAndBody(*this);
}

LogicalResult PartitionOp::verifyRegions() { return verifyKeyAndBody(*this); }

//===----------------------------------------------------------------------===//
// BucketsOp
//===----------------------------------------------------------------------===//

ParseResult BucketsOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  return failure(parseItems(parser, state, item, /*allowMask=*/false) ||
                 parseRegions(parser, state, item, {"take", "do"}));
}

void BucketsOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  printRegions(printer, *this, {"take", "do"});
}

LogicalResult BucketsOp::verifyRegions() {
  Type word = getEnd().getType();
  if (failed(verifyRegion(*this, getPriorityRegion(), "the first region", word,
                          word)))
    return failure();
  FailureOr<SmallVector<Type>> arguments =
      verifyRange(*this, getRangeRegion(), "'take'", {word, word});
  if (failed(arguments))
    return failure();
  return verifyRegion(*this, getBodyRegion(), "the body", *arguments);
}

LogicalResult BucketsOp::canonicalize(BucketsOp op, PatternRewriter &rewriter) {
  return eraseWithoutItems(op, rewriter);
}

LogicalResult PutOp::verify() {
  auto buckets = (*this)->getParentOfType<BucketsOp>();
  // A helper is checked once it is inlined.
  if (buckets
          ? buckets.getBodyRegion().findAncestorOpInRegion(**this) != nullptr
          : !(*this)->getParentOfType<ProgramOp>())
    return success();
  return emitOpError("must stand in the body of a 'vyre.buckets'");
}

//===----------------------------------------------------------------------===//
// IntersectOp
//===----------------------------------------------------------------------===//

ParseResult IntersectOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  SmallVector<OpAsmParser::UnresolvedOperand> keys;
  SmallVector<Type> types;
  SmallVector<Value> buffers;
  SMLoc start = parser.getCurrentLocation();
  if (parseItems(parser, state, item, /*allowMask=*/false) ||
      parser.parseKeyword("of") || parser.parseOperandList(keys, 2) ||
      parseClause(parser, state, "below") || parser.parseColonTypeList(types) ||
      parser.resolveOperands(keys, types, start, buffers))
    return failure();
  state.operands.insert(state.operands.begin() + 2, buffers.begin(),
                        buffers.end());
  return parseRegions(parser, state, item, {"with", "do"});
}

void IntersectOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  printer << " of " << getOwnKeys() << ", " << getOtherKeys();
  printClause(printer, "below", getBound());
  printer << " : " << getOwnKeys().getType() << ", "
          << getOtherKeys().getType();
  printRegions(printer, *this, {"with", "do"});
}

LogicalResult IntersectOp::verifyRegions() {
  for (BufferType keys : {getOwnKeys().getType(), getOtherKeys().getType()})
    if (!keys.isReadable())
      return emitOpError("expected keys that it may read, found ") << keys;
  Type word = getEnd().getType();
  FailureOr<SmallVector<Type>> partner =
      verifyRange(*this, getRangeRegion(), "the first region", word);
  if (failed(partner))
    return failure();
  if (partner->size() < 3 || (*partner)[1] != word || (*partner)[2] != word)
    return emitOpError("expected the range to carry first the two i32 that "
                       "bound the item's own row");
  FailureOr<SmallVector<Type>> common = verifyRange(
      *this, getPartnerRegion(), "'with'", ArrayRef(*partner).drop_front(2));
  if (failed(common))
    return failure();
  common->insert(common->begin(), word);
  return verifyRegion(*this, getBodyRegion(), "the body", *common);
}

LogicalResult IntersectOp::canonicalize(IntersectOp op,
                                        PatternRewriter &rewriter) {
  return eraseWithoutItems(op, rewriter);
}
