//===- Aliases.cpp - Answers questions about aliases ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Passes/PointsTo.h"
#include "libraries/ifds/passes/Memory.h"
#include "libraries/ifds/passes/PassOptions.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

static FailureOr<std::shared_ptr<Memory>>
makeMemory(Operation *module, const PointsToOptions &options) {
  FailureOr<Library> library =
      Library::load(module->getContext(), options.libraries);
  if (failed(library))
    return failure();
  return std::make_shared<Memory>(module, std::move(*library),
                                  options.isWholeProgram);
}

FailureOr<PointsToAnalysis>
PointsToAnalysis::run(Operation *module, const PointsToOptions &options) {
  FailureOr<std::shared_ptr<Memory>> memory = makeMemory(module, options);
  if (failed(memory) || failed((*memory)->solve(options.device)))
    return failure();
  return PointsToAnalysis(*memory);
}

FailureOr<pt::Constraints>
PointsToAnalysis::getConstraints(Operation *module,
                                 const PointsToOptions &options) {
  FailureOr<std::shared_ptr<Memory>> memory = makeMemory(module, options);
  if (failed(memory))
    return failure();
  return std::move((*memory)->constraints);
}

/// An alias query has no sizes, so those of the value's own accesses count.
static Extent getAccessedExtent(Memory &memory, Value value) {
  Extent widest{Extent::Bytes, 1};
  for (Operation *user : value.getUsers()) {
    if (isa<CallOpInterface>(user))
      continue;
    std::optional<SmallVector<Access, 2>> accesses = memory.getAccesses(user);
    if (!accesses)
      return {};
    for (const Access &access : *accesses)
      if (access.pointer == value)
        widest = std::max(widest, access.extent);
  }
  return widest;
}

AliasResult PointsToAnalysis::alias(Value lhs, Value rhs) {
  if (lhs == rhs)
    return AliasResult::MustAlias;
  for (Value value : {lhs, rhs})
    if (!Shapes::isPointerLike(value.getType()) ||
        !(memory->pointers.contains(value) || memory->locals.contains(value)))
      return AliasResult::MayAlias;
  llvm::BitVector fields(memory->constraints.locations.size());
  bool overlaps = false;
  memory->forEachField(memory->pointers.lookup(lhs),
                       getAccessedExtent(*memory, lhs),
                       [&](uint32_t field) { fields.set(field); });
  memory->forEachField(memory->pointers.lookup(rhs),
                       getAccessedExtent(*memory, rhs),
                       [&](uint32_t field) { overlaps |= fields[field]; });
  return overlaps ? AliasResult::MayAlias : AliasResult::NoAlias;
}

ModRefResult PointsToAnalysis::getModRef(Operation *op, Value location) {
  // Atomics order other accesses, and regions have accesses of their own.
  auto described = dyn_cast<MemoryEffectOpInterface>(op);
  if (!described || op->getNumRegions() != 0)
    return ModRefResult::getModAndRef();
  SmallVector<MemoryEffects::EffectInstance> effects;
  described.getEffects(effects);
  ModRefResult result = ModRefResult::getNoModRef();
  for (const MemoryEffects::EffectInstance &effect : effects) {
    if (isa<MemoryEffects::Allocate>(effect.getEffect()) ||
        (effect.getValue() && alias(effect.getValue(), location).isNo()))
      continue;
    result = result.merge(isa<MemoryEffects::Read>(effect.getEffect())
                              ? ModRefResult::getRef()
                              : ModRefResult::getMod());
  }
  return result;
}

std::optional<SmallVector<FunctionOpInterface>>
PointsToAnalysis::getCallees(CallOpInterface call) {
  Memory::Targets targets = memory->getTargets(call);
  if (targets.mayBeOutside)
    return std::nullopt;
  return llvm::to_vector(targets.functions);
}

namespace {

class PrintAliasesPass : public PointerPass<PrintAliasesPass> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintAliasesPass)

  PrintAliasesPass() = default;
  PrintAliasesPass(const PrintAliasesPass &other) : PointerPass(other) {}

  StringRef getName() const override { return "PrintAliasesPass"; }
  StringRef getArgument() const override { return "vyre-print-aliases"; }
  StringRef getDescription() const override {
    return "Say at each direct call of two pointers whether they may alias";
  }

  void runOnOperation() override {
    FailureOr<PointsToAnalysis> pointsTo = PointsToAnalysis::run(
        getOperation(),
        {{libraries.begin(), libraries.end()}, isWholeProgram, {device}});
    if (failed(pointsTo))
      return signalPassFailure();
    getOperation().walk([&](CallOpInterface call) {
      auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
      ValueRange arguments = call.getArgOperands();
      if (callee && arguments.size() == 2 &&
          llvm::all_of(arguments.getTypes(),
                       llvm::IsaPred<LLVM::LLVMPointerType, BaseMemRefType>))
        emitRemark(call.getLoc())
            << callee.getLeafReference().strref()
            << (pointsTo->alias(arguments[0], arguments[1]).isNo()
                    ? ": no alias"
                    : ": may alias");
    });
    markAllAnalysesPreserved();
  }

private:
  Option<bool> isWholeProgram{
      *this, "whole-program",
      llvm::cl::desc("Code outside the module does not name its symbols")};
};

} // namespace

void vyre::registerPrintAliasesPass() { PassRegistration<PrintAliasesPass>(); }
