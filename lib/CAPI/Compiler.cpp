//===- Compiler.cpp - The dialect and its compiler, from C ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre-c/Compiler.h"
#include "Host/BuildPrimitives.h"
#include "Vyre/Host/Passes.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/CAPI/Support.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Vyre, vyre, VyreDialect)

void mlirVyreRegisterEverything(MlirDialectRegistry registry) {
  registerEverything(*unwrap(registry));
}

template <typename T, typename... Parameters>
static MlirType getChecked(MlirLocation at, Parameters... parameters) {
  Location loc = unwrap(at);
  loc.getContext()->loadDialect<VyreDialect>();
  auto onError = [&] { return emitError(loc); };
  if (failed(T::verify(onError, parameters...)))
    return wrap(Type());
  return wrap(T::get(loc.getContext(), parameters...));
}

MlirType mlirVyreBufferTypeGetChecked(MlirLocation loc, MlirType element,
                                      MlirVyreAccess access) {
  static_assert(int(Access::ReadWrite) == MlirVyreAccessReadWrite);
  return getChecked<BufferType>(loc, unwrap(element), Access(access),
                                Space::Global, std::optional<uint32_t>());
}

bool mlirTypeIsAVyreBuffer(MlirType type) {
  return isa<BufferType>(unwrap(type));
}

MlirType mlirVyreBufferTypeGetElementType(MlirType type) {
  return wrap(cast<BufferType>(unwrap(type)).getElementType());
}

MlirVyreAccess mlirVyreBufferTypeGetAccess(MlirType type) {
  return MlirVyreAccess(cast<BufferType>(unwrap(type)).getAccess());
}

MlirType mlirVyreHandleTypeGetChecked(MlirLocation loc, MlirType element) {
  return getChecked<HandleType>(loc, unwrap(element));
}

bool mlirTypeIsAVyreHandle(MlirType type) {
  return isa<HandleType>(unwrap(type));
}

MlirType mlirVyreHandleTypeGetElementType(MlirType type) {
  return wrap(cast<HandleType>(unwrap(type)).getElementType());
}

static std::vector<std::string> split(MlirStringRef list) {
  SmallVector<StringRef> names;
  llvm::SplitString(unwrap(list), names, ", ");
  return {names.begin(), names.end()};
}

MlirLogicalResult mlirVyreCompile(MlirModule module,
                                  const MlirVyreCompileOptions *given,
                                  MlirStringCallback callback, void *userData) {
  CompileOptions options;
  if (given) {
    if (given->chips.length != 0)
      options.chips = split(given->chips);
    options.cpu = unwrap(given->cpu).str();
    options.disabled = split(given->disabled);
    if (given->splitLaunches)
      options.gridBarrier = GridBarrier::Split;
  }
  FailureOr<rt::Artifact> artifact =
      vyre::detail::compileWithPrimitives(unwrap(module), options);
  if (failed(artifact))
    return mlirLogicalResultFailure();
  std::string bytes = artifact->serialize();
  callback(wrap(StringRef(bytes)), userData);
  return mlirLogicalResultSuccess();
}
