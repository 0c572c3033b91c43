//===- Target.cpp - The device that a program is mapped to ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Dialect/Vyre.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/SmallSet.h"

using namespace mlir;
using namespace vyre;

namespace {
/// The numbers of a target, in the order of its parameters.
using Limits = std::array<uint32_t, 4>;
constexpr StringRef limitNames[] = {"lanes", "invocations", "workgroup_bytes",
                                    "private_bytes"};
} // namespace

static Limits getDefaultLimits(TargetKind kind) {
  if (kind == TargetKind::Cpu)
    return {1, maxWorkgroupInvocations, maxWorkgroupBytes,
            rt::abi::maxPrivateBytes};
  return {subgroupLanes, maxWorkgroupInvocations, maxWorkgroupBytes,
          512 * 1024};
}

TargetAttr TargetAttr::get(MLIRContext *context, TargetKind kind) {
  auto [lanes, invocations, workgroupBytes, privateBytes] =
      getDefaultLimits(kind);
  return get(context, kind, lanes, invocations, workgroupBytes, privateBytes);
}

LogicalResult TargetAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 TargetKind kind, uint32_t lanes,
                                 uint32_t invocations, uint32_t workgroupBytes,
                                 uint32_t privateBytes) {
  Limits most = getDefaultLimits(kind);
  // The runtime's default workgroup has to fit.
  Limits least = {most[0], kind == TargetKind::Cpu ? most[1] : 256, 0, 0};
  for (auto [name, value, low, high] : llvm::zip(
           limitNames, Limits{lanes, invocations, workgroupBytes, privateBytes},
           least, most))
    if (value < low || value > high)
      return emitError() << "expected '" << name << "' of a "
                         << stringifyTargetKind(kind) << " to be "
                         << (low == high
                                 ? ""
                                 : "from " + std::to_string(low) + " to ")
                         << high << ", found " << value;
  return success();
}

Attribute TargetAttr::parse(AsmParser &parser, Type) {
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseLess())
    return {};
  FailureOr<TargetKind> kind = FieldParser<TargetKind>::parse(parser);
  if (failed(kind))
    return {};
  Limits limits = getDefaultLimits(*kind);
  llvm::SmallSet<StringRef, 4> given;
  while (succeeded(parser.parseOptionalComma())) {
    SMLoc place = parser.getCurrentLocation();
    StringRef name;
    if (parser.parseOptionalKeyword(&name, limitNames)) {
      parser.emitError(
          place,
          "expected lanes, invocations, workgroup_bytes or private_bytes");
      return {};
    }
    if (!given.insert(name).second) {
      parser.emitError(place, "expected '") << name << "' only once";
      return {};
    }
    if (parser.parseEqual() ||
        parser.parseInteger(limits[llvm::find(limitNames, name) - limitNames]))
      return {};
  }
  if (parser.parseGreater())
    return {};
  return parser.getChecked<TargetAttr>(start, parser.getContext(), *kind,
                                       limits[0], limits[1], limits[2],
                                       limits[3]);
}

void TargetAttr::print(AsmPrinter &printer) const {
  printer << '<' << stringifyTargetKind(getKind());
  for (auto [name, value] :
       llvm::zip(limitNames, Limits{getLanes(), getInvocations(),
                                    getWorkgroupBytes(), getPrivateBytes()}))
    printer << ", " << name << " = " << value;
  printer << '>';
}

LogicalResult VyreDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  if (attribute.getName() != targetAttrName)
    return success();
  auto program = dyn_cast<ProgramOp>(op);
  auto target = dyn_cast<TargetAttr>(attribute.getValue());
  if (!program || !target)
    return op->emitOpError(
        "expected 'vyre.target' to be a '#vyre.target' on a 'vyre.program'");
  if (uint32_t size = program.getFixedInvocations().value_or(1);
      size > target.getInvocations())
    return op->emitOpError("expected a workgroup of at most ")
           << target.getInvocations() << " invocations for its target, found "
           << size;
  return success();
}

TargetAttr vyre::getTarget(Operation *op) {
  Operation *program =
      isa<ProgramOp>(op) ? op : op->getParentOfType<ProgramOp>();
  auto target =
      program ? program->getAttrOfType<TargetAttr>(targetAttrName) : nullptr;
  return target ? target : TargetAttr::get(op->getContext(), TargetKind::Gpu);
}

TargetAttr vyre::setTarget(ProgramOp program, TargetKind kind) {
  TargetAttr target = getTarget(program);
  if (target.getKind() != kind)
    target = TargetAttr::get(program.getContext(), kind);
  program->setAttr(targetAttrName, target);
  return target;
}
