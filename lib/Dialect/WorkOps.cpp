//===- WorkOps.cpp - The parallel ops of the work level -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/ParallelOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

//===----------------------------------------------------------------------===//
// ForallOp
//===----------------------------------------------------------------------===//

ParseResult ForallOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  return failure(parseItems(parser, state, item, /*allowMask=*/true) ||
                 parseRegions(parser, state, item));
}

void ForallOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  printRegions(printer, *this);
}

LogicalResult ForallOp::verifyRegions() {
  if (failed(verifyMask(*this)))
    return failure();
  return verifyRegion(*this, getBodyRegion(), "the body", getEnd().getType());
}

LogicalResult ForallOp::canonicalize(ForallOp op, PatternRewriter &rewriter) {
  return eraseWithoutItems(op, rewriter);
}

//===----------------------------------------------------------------------===//
// ExpandOp
//===----------------------------------------------------------------------===//

RangeOp ExpandOp::getRange() { return cast<RangeOp>(getItemBlock().back()); }

ParseResult ExpandOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  if (parseItems(parser, state, item, /*allowMask=*/true))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("schedule")) &&
      (parser.parseLParen() ||
       parser.parseCustomAttributeWithFallback(
           state.getOrAddProperties<Properties>().schedule) ||
       parser.parseRParen()))
    return failure();
  return parseRegions(parser, state, item, {"do"});
}

void ExpandOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  if (getSchedule() != Schedule::Balanced)
    printer << " schedule(" << stringifySchedule(getSchedule()) << ')';
  printRegions(printer, *this, {"do"});
}

LogicalResult ExpandOp::verifyRegions() {
  FailureOr<SmallVector<Type>> arguments = verifyRange(
      *this, getRangeRegion(), "the first region", getEnd().getType());
  if (failed(arguments) || failed(verifyMask(*this)))
    return failure();
  if (getSchedule() == Schedule::Group &&
      failed(verifyWriteFree(*this, getRangeRegion(),
                             "the first region of a 'group' schedule")))
    return failure();
  return verifyRegion(*this, getBodyRegion(), "the body", *arguments);
}

LogicalResult ExpandOp::canonicalize(ExpandOp op, PatternRewriter &rewriter) {
  return success(succeeded(eraseWithoutItems(op, rewriter)) ||
                 succeeded(dropUnusedCarried(op.getRange(), rewriter)));
}

//===----------------------------------------------------------------------===//
// FindOp
//===----------------------------------------------------------------------===//

RangeOp FindOp::getRange() { return cast<RangeOp>(getItemBlock().back()); }

ParseResult FindOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  return failure(parseItems(parser, state, item, /*allowMask=*/true) ||
                 parseRegions(parser, state, item, {"where", "do"}));
}

void FindOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  printRegions(printer, *this, {"where", "do"});
}

LogicalResult FindOp::verifyRegions() {
  FailureOr<SmallVector<Type>> arguments = verifyRange(
      *this, getRangeRegion(), "the first region", getEnd().getType());
  if (failed(arguments) || failed(verifyMask(*this)) ||
      failed(verifyRegion(*this, getPredicateRegion(), "the predicate",
                          *arguments, IntegerType::get(getContext(), 1))) ||
      failed(verifyWriteFree(*this, getPredicateRegion(), "the predicate")))
    return failure();
  return verifyRegion(*this, getBodyRegion(), "the body", *arguments);
}

LogicalResult FindOp::canonicalize(FindOp op, PatternRewriter &rewriter) {
  return success(succeeded(eraseWithoutItems(op, rewriter)) ||
                 succeeded(dropUnusedCarried(op.getRange(), rewriter)));
}

//===----------------------------------------------------------------------===//
// ScanOp
//===----------------------------------------------------------------------===//

ParseResult ScanOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  return failure(parseItems(parser, state, item, /*allowMask=*/false) ||
                 parser.parseArrow() ||
                 parser.parseType(state.types.emplace_back()) ||
                 parseRegions(parser, state, item, {"do"}));
}

void ScanOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  printer << " -> " << getType();
  printRegions(printer, *this, {"do"});
}

LogicalResult ScanOp::verifyRegions() {
  Type item = getEnd().getType(), sum = getType();
  if (failed(verifyRegion(*this, getValueRegion(), "the first region", item,
                          sum)) ||
      failed(verifyWriteFree(*this, getValueRegion(), "the first region")))
    return failure();
  return verifyRegion(*this, getBodyRegion(), "the body", {item, sum, sum});
}

LogicalResult ScanOp::canonicalize(ScanOp op, PatternRewriter &rewriter) {
  if (!hasNoItems(op))
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, rewriter.getZeroAttr(op.getType()));
  return success();
}

//===----------------------------------------------------------------------===//
// TasksOp
//===----------------------------------------------------------------------===//

ParseResult TasksOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument item;
  return failure(parseItems(parser, state, item, /*allowMask=*/false) ||
                 parseRegions(parser, state, item));
}

void TasksOp::print(OpAsmPrinter &printer) {
  printItems(printer, *this);
  printRegions(printer, *this);
}

LogicalResult TasksOp::verifyRegions() {
  return verifyRegion(*this, getBodyRegion(), "the body", getEnd().getType());
}

LogicalResult TasksOp::canonicalize(TasksOp op, PatternRewriter &rewriter) {
  return eraseWithoutItems(op, rewriter);
}

//===----------------------------------------------------------------------===//
// FixpointOp
//===----------------------------------------------------------------------===//

RepeatOp FixpointOp::getRepeat() {
  return cast<RepeatOp>(getBodyRegion().front().back());
}

ParseResult FixpointOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::Argument> carried;
  SmallVector<OpAsmParser::UnresolvedOperand> inits;
  SMLoc start = parser.getCurrentLocation();
  OptionalParseResult list = parser.parseOptionalAssignmentList(carried, inits);
  if ((list.has_value() && failed(*list)) ||
      parser.parseOptionalColonTypeList(state.types) ||
      parser.resolveOperands(inits, state.types, start, state.operands))
    return failure();
  for (auto [argument, type] : llvm::zip(carried, state.types))
    argument.type = type;

  if (succeeded(parser.parseOptionalKeyword("work"))) {
    OpAsmParser::UnresolvedOperand work;
    if (parser.parseLParen() || parser.parseOperand(work) ||
        parser.parseRParen())
      return failure();
    auto *named = llvm::find_if(carried, [&](OpAsmParser::Argument argument) {
      return argument.ssaName.name == work.name;
    });
    if (named == carried.end())
      return parser.emitError(work.location, "expected a carried value");
    state.getOrAddProperties<Properties>().work =
        parser.getBuilder().getI32IntegerAttr(named - carried.begin());
  }
  return parseRegions(parser, state, carried);
}

void FixpointOp::print(OpAsmPrinter &printer) {
  Region &body = getBodyRegion();
  if (!getInits().empty()) {
    printer << " (";
    llvm::interleaveComma(body.getArguments(), printer, [&](auto argument) {
      printer << argument << " = " << getInits()[argument.getArgNumber()];
    });
    printer << ") : " << getResultTypes();
  }
  if (getWork())
    printer << " work(" << body.getArgument(*getWork()) << ')';
  printRegions(printer, *this);
}

LogicalResult FixpointOp::verify() {
  TypeRange types = getInits().getTypes();
  if (!llvm::equal(types, getResultTypes()))
    return emitOpError("expected the results to be (")
           << types << "), found (" << getResultTypes() << ")";
  if (failed(verifyArguments(*this, getBodyRegion(), "the body", types)) ||
      !verifyTerminator<RepeatOp>(*this, getBodyRegion(), "the body"))
    return failure();
  if (getWork() &&
      (*getWork() >= types.size() || !types[*getWork()].isInteger(32)))
    return emitOpError("expected 'work' to name a carried i32");
  return success();
}

void FixpointOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &regions) {
  regions.emplace_back(&getBodyRegion(), getBodyRegion().getArguments());
  if (!point.isParent())
    regions.emplace_back(getOperation(), getResults());
}

OperandRange FixpointOp::getEntrySuccessorOperands(RegionSuccessor) {
  return getInits();
}

MutableOperandRange RepeatOp::getMutableSuccessorOperands(RegionSuccessor) {
  return getValuesMutable();
}
