//===- ProgramOps.cpp - Programs and their launches -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/OpMethods.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace vyre;

//===----------------------------------------------------------------------===//
// ProgramOp
//===----------------------------------------------------------------------===//

void ProgramOp::build(OpBuilder &builder, OperationState &state, StringRef name,
                      Level level) {
  Properties &properties = state.getOrAddProperties<Properties>();
  properties.sym_name = builder.getStringAttr(name);
  properties.arg_names = builder.getArrayAttr({});
  properties.level = builder.getAttr<LevelAttr>(level);
  ensureTerminator(*state.addRegion(), builder, state.location);
}

BlockArgument ProgramOp::addArgument(StringRef name, Type type, Location loc) {
  SmallVector<Attribute> names(getArgNames().getValue());
  names.push_back(StringAttr::get(getContext(), name));
  setArgNamesAttr(ArrayAttr::get(getContext(), names));
  return getBody()->addArgument(type, loc);
}

StringRef ProgramOp::getArgumentName(unsigned index) {
  return cast<StringAttr>(getArgNames()[index]);
}

std::optional<uint32_t> ProgramOp::getFixedInvocations() {
  if (!getWorkgroupSize())
    return std::nullopt;
  return llvm::product_of(*getWorkgroupSize());
}

bool ProgramOp::hasWholeSubgroups() {
  // The runtime rounds up the workgroups of a work-level program.
  return getLevel() != Level::Core ||
         getFixedInvocations().value_or(1) % subgroupLanes == 0;
}

void ProgramOp::getAsmBlockArgumentNames(Region &region,
                                         OpAsmSetValueNameFn setName) {
  for (auto [argument, name] : llvm::zip(region.getArguments(), getArgNames()))
    setName(argument, cast<StringAttr>(name));
}

ParseResult ProgramOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  Properties &properties = state.getOrAddProperties<Properties>();
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<Attribute> names;
  auto parseArgument = [&]() -> ParseResult {
    OpAsmParser::Argument &argument = arguments.emplace_back();
    if (parser.parseArgument(argument, /*allowType=*/true))
      return failure();
    std::string name = argument.ssaName.name.drop_front().str();
    if (succeeded(parser.parseOptionalKeyword("as")) &&
        parser.parseString(&name))
      return failure();
    names.push_back(builder.getStringAttr(name));
    return success();
  };
  if (parser.parseSymbolName(properties.sym_name) ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren,
                                     parseArgument))
    return failure();
  properties.arg_names = builder.getArrayAttr(names);

  SmallVector<int32_t> sizes;
  StringRef clause;
  while (succeeded(
      parser.parseOptionalKeyword(&clause, {"level", "workgroup_size"}))) {
    if (clause == "level") {
      if (parser.parseLParen() ||
          parser.parseCustomAttributeWithFallback(properties.level) ||
          parser.parseRParen())
        return failure();
      continue;
    }
    if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
          return parser.parseInteger(sizes.emplace_back());
        }))
      return failure();
    properties.workgroup_size = builder.getDenseI32ArrayAttr(sizes);
  }

  Region &body = *state.addRegion();
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseRegion(body, arguments))
    return failure();
  vyre::detail::keepSourceNames(parser, start, body);
  ensureTerminator(body, builder, state.location);
  return success();
}

void ProgramOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printSymbolName(getSymName());
  printer << '(';
  llvm::interleaveComma(
      getBody()->getArguments(), printer, [&](BlockArgument argument) {
        printer.printRegionArgument(argument);
        std::string printed;
        llvm::raw_string_ostream stream(printed);
        printer.printOperand(argument, stream);
        StringRef name = getArgumentName(argument.getArgNumber());
        if (StringRef(printed).drop_front() != name) {
          printer << " as ";
          printer.printString(name);
        }
      });
  printer << ')';
  if (getLevel() != Level::Core)
    printer << " level(" << stringifyLevel(getLevel()) << ')';
  if (getWorkgroupSize())
    printer << " workgroup_size(" << *getWorkgroupSize() << ')';
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getDiscardableAttrDictionary().getValue());
  printer << ' ';
  printer.printRegion(getBodyRegion(), /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/false);
}

static LogicalResult verifyWorkgroupSize(ProgramOp op,
                                         ArrayRef<int32_t> sizes) {
  if (sizes.empty() || sizes.size() > 3)
    return op.emitOpError("expected a workgroup size on 1 to 3 axes, found ")
           << sizes.size();
  auto fits = [](int64_t size) {
    return size >= 1 && size <= maxWorkgroupInvocations;
  };
  if (!llvm::all_of(sizes, fits) || !fits(llvm::product_of(sizes)))
    return op.emitOpError("expected a workgroup of 1 to ")
           << maxWorkgroupInvocations << " invocations, found " << sizes;
  if (sizes.size() == 3 && sizes[2] > 64)
    return op.emitOpError("expected a workgroup at most 64 deep, found ")
           << sizes[2];
  if (op.getLevel() != Level::Core &&
      (sizes.size() != 1 || sizes[0] % subgroupLanes != 0))
    return op.emitOpError("expected the workgroup size of a work-level "
                          "program to be one multiple of 32, found ")
           << sizes;
  return success();
}

LogicalResult ProgramOp::verify() {
  if (getArgNames().size() != getBody()->getNumArguments())
    return emitOpError("expected ")
           << getBody()->getNumArguments() << " argument names, found "
           << getArgNames().size();
  llvm::StringSet<> seen;
  for (BlockArgument argument : getBody()->getArguments()) {
    StringRef name = getArgumentName(argument.getArgNumber());
    if (name.empty())
      return emitOpError("expected a name for argument ")
             << argument.getArgNumber();
    if (!seen.insert(name).second)
      return emitOpError("has two arguments named '") << name << "'";
    auto buffer = dyn_cast<BufferType>(argument.getType());
    if (buffer ? buffer.getSpace() != Space::Global
               : !BufferType::isElementType(argument.getType()))
      return emitOpError("expected argument '")
             << name
             << "' to be a global buffer, i8, i16, i32, i64, f16, bf16, f32 or "
                "f64, found "
             << argument.getType();
  }
  return getWorkgroupSize() ? verifyWorkgroupSize(*this, *getWorkgroupSize())
                            : success();
}

/// Checks that `op` belongs to the level of `program`.
static LogicalResult verifyLevel(ProgramOp program, Operation *op) {
  auto refuse = [&](StringRef message) {
    InFlightDiagnostic diagnostic = op->emitOpError(message);
    diagnostic.attachNote(program.getLoc()) << "the program is here";
    return diagnostic;
  };
  if (op->hasTrait<OnHost>())
    return refuse("belongs to host code, not to a program");
  if (program.getLevel() == Level::Core) {
    if (isa<ParallelOpInterface, FixpointOp>(op))
      return refuse("needs a work-level program; add 'level(work)'");
    Operation *parent = op->getParentOp();
    while (isa<RegionOp>(parent))
      parent = parent->getParentOp();
    if (isa<ScratchOp>(op) && parent != program)
      return refuse("must stand outside control flow in a core-level program");
  }
  if (program.getLevel() != Level::Work)
    return success();
  auto alloc = dyn_cast<AllocOp>(op);
  if (op->hasTrait<CoreOnly>() ||
      (alloc && alloc.getType().getSpace() == Space::Workgroup))
    return refuse("depends on the launch, which a work-level program cannot "
                  "observe; use the parallel ops, or remove 'level(work)'");
  if (alloc && !getItemParent(op))
    return refuse("must stand in an item of a parallel op at the work level; "
                  "use 'vyre.scratch' here");
  return success();
}

LogicalResult ProgramOp::verifyRegions() {
  if (getBody()->getTerminator()->getNumOperands() != 0)
    return emitOpError("cannot yield values; write them to a buffer");
  auto grids = getOps<DefaultGridOp>();
  if (llvm::hasNItemsOrMore(grids, 2))
    return (*std::next(grids.begin()))
               .emitOpError("must be the only one in its program")
               .attachNote((*grids.begin()).getLoc())
           << "the other one is here";
  WalkResult result = getBody()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { return WalkResult(verifyLevel(*this, op)); });
  return failure(result.wasInterrupted());
}

//===----------------------------------------------------------------------===//
// Other ops
//===----------------------------------------------------------------------===//

void RegionOp::getSuccessorRegions(RegionBranchPoint point,
                                   SmallVectorImpl<RegionSuccessor> &regions) {
  if (point.isParent())
    regions.emplace_back(&getBodyRegion());
  else
    regions.emplace_back(getOperation(), getResults());
}

LogicalResult ScratchOp::verify() {
  if (getType() != BufferType::get(getType().getElementType()))
    return emitOpError("expected a global read_write buffer of dynamic "
                       "length, found ")
           << getType();
  if (ParallelOpInterface parent = getItemParent(*this))
    return emitOpError("cannot stand in an item; use 'vyre.alloc' for private "
                       "memory, or 'vyre.tasks'")
               .attachNote(parent.getLoc())
           << "the parallel op is here";
  return success();
}

LogicalResult RequireOp::verify() {
  size_t places = getMessage().count("{}");
  if (places != getValues().size())
    return emitOpError("expected ")
           << places << " values, one for each '{}' in the message, found "
           << getValues().size();
  return success();
}

std::string RequireOp::formatMessage() {
  SmallVector<StringRef> pieces;
  getMessage().split(pieces, "{}");
  std::string text = pieces.front().str();
  for (auto [value, piece] : llvm::zip(getValues(), llvm::drop_begin(pieces))) {
    APInt number;
    text += matchPattern(value, m_ConstantInt(&number))
                ? std::to_string(number.getZExtValue())
                : "?";
    text += piece;
  }
  return text;
}

LogicalResult RequireOp::canonicalize(RequireOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getCondition(), m_One()))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

LogicalResult DefaultGridOp::verify() {
  if (getSizes().empty() || getSizes().size() > 3)
    return emitOpError("expected 1 to 3 sizes, found ") << getSizes().size();
  return success();
}

void StatusOp::build(OpBuilder &builder, OperationState &state) {
  build(builder, state,
        BufferType::get(builder.getI32Type(), Access::ReadWrite, Space::Global,
                        rt::abi::StatusWords));
}

OpFoldResult WorkgroupSizeOp::fold(FoldAdaptor) {
  auto program = (*this)->getParentOfType<ProgramOp>();
  // The CPU ignores the size that a work-level program asks for.
  if (!program || !program.getWorkgroupSize() ||
      program.getLevel() != Level::Core)
    return {};
  if (!getAxis())
    return IntegerAttr::get(getType(), *program.getFixedInvocations());
  ArrayRef<int32_t> sizes = *program.getWorkgroupSize();
  auto axis = static_cast<size_t>(*getAxis());
  return IntegerAttr::get(getType(), axis < sizes.size() ? sizes[axis] : 1);
}

OpFoldResult SubgroupSizeOp::fold(FoldAdaptor) {
  auto program = (*this)->getParentOfType<ProgramOp>();
  if (!program || !program.hasWholeSubgroups())
    return {};
  return IntegerAttr::get(getType(), subgroupLanes);
}
