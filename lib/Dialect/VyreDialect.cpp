//===- VyreDialect.cpp - The dialect and its type -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/OpMethods.h"
#include "Dialect/RemarkLog.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

/// ODS would print a space after the op's name even without an axis.
static void printAxis(OpAsmPrinter &printer, Operation *, AxisAttr axis) {
  if (axis)
    printer << ' ' << stringifyAxis(axis.getValue());
}

/// Any other keyword is the name of the next op.
static ParseResult parseAxis(OpAsmParser &parser, AxisAttr &axis) {
  StringRef keyword;
  if (succeeded(parser.parseOptionalKeyword(&keyword, {"x", "y", "z"})))
    axis = AxisAttr::get(parser.getContext(), *symbolizeAxis(keyword));
  return success();
}

static void printNamedValues(OpAsmPrinter &printer, Operation *,
                             ArrayAttr names, OperandRange values, TypeRange) {
  printer << '(';
  llvm::interleaveComma(llvm::zip(names, values), printer, [&](auto pair) {
    auto [name, value] = pair;
    printer.printKeywordOrString(cast<StringAttr>(name));
    printer << " = " << value << " : " << value.getType();
  });
  printer << ')';
}

static ParseResult
parseNamedValues(OpAsmParser &parser, ArrayAttr &names,
                 SmallVectorImpl<OpAsmParser::UnresolvedOperand> &values,
                 SmallVectorImpl<Type> &types) {
  SmallVector<Attribute> parsed;
  auto parseOne = [&]() -> ParseResult {
    std::string name;
    if (parser.parseOptionalKeywordOrString(&name))
      return parser.emitError(parser.getCurrentLocation(),
                              "expected an argument as 'name = %value : type'");
    bool fails = parser.parseEqual() ||
                 parser.parseOperand(values.emplace_back()) ||
                 parser.parseColonType(types.emplace_back());
    parsed.push_back(parser.getBuilder().getStringAttr(name));
    return failure(fails);
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseOne))
    return failure();
  names = parser.getBuilder().getArrayAttr(parsed);
  return success();
}

#include "Vyre/Dialect/VyreDialect.cpp.inc"
#include "Vyre/Dialect/VyreEnums.cpp.inc"
#include "Vyre/Dialect/VyreInterfaces.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "Vyre/Dialect/VyreAttributes.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "Vyre/Dialect/VyreTypes.cpp.inc"
#define GET_OP_CLASSES
#include "Vyre/Dialect/VyreOps.cpp.inc"

namespace {

struct VyreBytecode : BytecodeDialectInterface {
  explicit VyreBytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(dialectVersion);
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version > dialectVersion) {
      reader.emitError() << "expected version " << dialectVersion
                         << " of the vyre dialect or an older one, found "
                         << version << "; a newer Vyre wrote this file";
      return nullptr;
    }
    return std::make_unique<DialectVersion>();
  }
};

/// No op depends on the function that it stands in.
struct VyreInliner : DialectInlinerInterface {
  explicit VyreInliner(Dialect *dialect) : DialectInlinerInterface(dialect) {}

  bool isLegalToInline(Operation *, Region *, bool,
                       IRMapping &) const override {
    return true;
  }
  bool isLegalToInline(Region *, Region *source, bool,
                       IRMapping &) const override {
    return source->hasOneBlock();
  }
};

} // namespace

void VyreDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "Vyre/Dialect/VyreAttributes.cpp.inc"
      >();
  addTypes<BufferType, HandleType>();
  addOperations<
#define GET_OP_LIST
#include "Vyre/Dialect/VyreOps.cpp.inc"
      >();
  addInterfaces<VyreBytecode, VyreInliner, vyre::detail::RemarkLog>();
}

Operation *VyreDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

bool BufferType::isElementType(Type type) {
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ||
         type.isSignlessInteger(8) || type.isSignlessInteger(16) ||
         type.isSignlessInteger(32) || type.isSignlessInteger(64);
}

LogicalResult BufferType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Type elementType, Access, Space,
                                 std::optional<uint32_t>) {
  if (!isElementType(elementType))
    return emitError() << "expected elements of i8, i16, i32, i64, f16, bf16, "
                          "f32 or f64, found "
                       << elementType;
  return success();
}

Type BufferType::parse(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  SmallVector<int64_t> lengths;
  Type elementType;
  if (parser.parseLess() ||
      parser.parseDimensionList(lengths, /*allowDynamic=*/false) ||
      parser.parseType(elementType) || parser.parseComma())
    return {};
  if (lengths.size() > 1 || (!lengths.empty() && lengths[0] > UINT32_MAX)) {
    parser.emitError(start, "expected one length below 2^32");
    return {};
  }
  FailureOr<Access> access = FieldParser<Access>::parse(parser);
  if (failed(access))
    return {};
  FailureOr<Space> space = succeeded(parser.parseOptionalComma())
                               ? FieldParser<Space>::parse(parser)
                               : Space::Global;
  if (failed(space) || parser.parseGreater())
    return {};
  std::optional<uint32_t> length;
  if (!lengths.empty())
    length = lengths[0];
  return parser.getChecked<BufferType>(start, parser.getContext(), elementType,
                                       *access, *space, length);
}

void BufferType::print(AsmPrinter &printer) const {
  printer << '<';
  if (getLength())
    printer << *getLength() << " x ";
  printer << getElementType() << ", " << stringifyAccess(getAccess());
  if (getSpace() != Space::Global)
    printer << ", " << stringifySpace(getSpace());
  printer << '>';
}
