//===- HostOps.cpp - Launching from host code -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Dialect/Vyre.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace vyre;

LogicalResult HandleType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Type elementType) {
  return BufferType::verify(emitError, elementType, Access::ReadWrite,
                            Space::Global, std::nullopt);
}

bool vyre::isHostArray(Type type) {
  auto array = dyn_cast<MemRefType>(type);
  return array && array.getRank() == 1 && !array.getMemorySpace() &&
         BufferType::isElementType(array.getElementType()) &&
         array.isStrided() && array.isLastDimUnitStride();
}

std::optional<Storage> vyre::getStorage(Type type) {
  auto array = dyn_cast<MemRefType>(type);
  if (!array || array.getMemorySpace() || !array.isStrided())
    return std::nullopt;
  Storage storage{array.getElementType(), 1};
  // Other vectors are padded, or packed.
  if (auto vector = dyn_cast<VectorType>(storage.type);
      vector && vector.getRank() == 1 && !vector.isScalable() &&
      llvm::isPowerOf2_64(vector.getNumElements()) &&
      !vector.getElementType().isInteger(1))
    storage = {vector.getElementType(), vector.getNumElements()};
  if (storage.type.isIndex() || storage.type.isSignlessInteger(1))
    storage.type =
        IntegerType::get(type.getContext(), storage.type.isIndex() ? 64 : 8);
  return BufferType::isElementType(storage.type) ? std::optional(storage)
                                                 : std::nullopt;
}

LogicalResult PrimitiveOp::verify() {
  for (NamedAttribute setting :
       getSettings().value_or(DictionaryAttr::get(getContext())))
    if (!isa<IntegerAttr, StringAttr>(setting.getValue()))
      return emitOpError("expected an integer or a string for the setting '")
             << setting.getName().getValue() << "', found "
             << setting.getValue();
  return success();
}

void LaunchOp::build(OpBuilder &builder, OperationState &state,
                     StringRef program,
                     ArrayRef<std::pair<StringRef, Value>> arguments) {
  build(builder, state, builder.getI32Type(), program,
        builder.getStrArrayAttr(
            llvm::to_vector_of<StringRef>(llvm::make_first_range(arguments))),
        llvm::to_vector_of<Value>(llvm::make_second_range(arguments)), {}, {});
}

static LogicalResult verifyNames(auto op) {
  if (op.getNames().size() != op.getValues().size())
    return op.emitOpError("expected ")
           << op.getValues().size() << " argument names, found "
           << op.getNames().size();
  llvm::StringSet<> seen;
  for (StringRef name : op.getNames().template getAsValueRange<StringAttr>())
    if (!seen.insert(name).second)
      return op.emitOpError("has two arguments named '") << name << "'";
  return success();
}

LogicalResult OffloadOp::verify() { return verifyNames(*this); }

LogicalResult LaunchOp::verify() {
  if (failed(verifyNames(*this)))
    return failure();
  size_t axes = std::max(getGrid().size(), getWorkgroup().size());
  if (axes > 3)
    return emitOpError("expected a size on at most 3 axes, found ") << axes;
  return success();
}

static bool canBind(Type given, Type wanted) {
  auto buffer = dyn_cast<BufferType>(wanted);
  if (!buffer)
    return given == wanted;
  if (auto handle = dyn_cast<HandleType>(given))
    return handle.getElementType() == buffer.getElementType();
  auto array = dyn_cast<MemRefType>(given);
  return array && getStorage(array)->type == buffer.getElementType() &&
         (!buffer.getLength() || !isHostArray(array) || array.isDynamicDim(0) ||
          array.getDimSize(0) == *buffer.getLength());
}

static LogicalResult verifyArguments(Operation *op, FlatSymbolRefAttr callee,
                                     ArrayAttr names, TypeRange types,
                                     SymbolTableCollection &symbols) {
  Operation *target = symbols.lookupNearestSymbolFrom(op, callee);
  // Its arguments are known once it is built.
  if (isa_and_present<PrimitiveOp>(target))
    return success();
  auto program = dyn_cast_if_present<ProgramOp>(target);
  if (!program)
    return op->emitOpError("expected ")
           << callee
           << " to be a 'vyre.program' or 'vyre.primitive'; declare it, or if "
              "a pass has lowered it, use --vyre-embed-programs instead";
  auto refuse = [&] {
    InFlightDiagnostic diagnostic = op->emitOpError();
    diagnostic.attachNote(program.getLoc()) << "the program is here";
    return diagnostic;
  };

  auto wanted =
      llvm::to_vector(program.getArgNames().getAsValueRange<StringAttr>());
  llvm::StringMap<Type> missing;
  for (auto [name, type] :
       llvm::zip(wanted, program.getBody()->getArgumentTypes()))
    missing[name] = type;
  for (auto [name, type] :
       llvm::zip(names.getAsValueRange<StringAttr>(), types)) {
    Type parameter = missing.lookup(name);
    if (!parameter)
      return refuse() << "has the unknown argument '" << name << "'; " << callee
                      << " takes " << llvm::join(wanted, ", ");
    if (!canBind(type, parameter))
      return refuse() << "expected argument '" << name << "' to suit "
                      << parameter << ", found " << type;
    missing.erase(name);
  }
  llvm::erase_if(wanted,
                 [&](StringRef name) { return !missing.contains(name); });
  if (!wanted.empty())
    return refuse() << "lacks the argument"
                    << (wanted.size() == 1 ? " '" : "s '")
                    << llvm::join(wanted, "', '") << "'";
  return success();
}

LogicalResult LaunchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyArguments(*this, getProgramAttr(), getNames(),
                         getValues().getTypes(), symbols);
}

LogicalResult OffloadOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyArguments(*this, getProgramAttr(), getNames(),
                         getValues().getTypes(), symbols);
}
