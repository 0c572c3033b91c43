//===- KernelLowering.cpp - From a program to an llvm.func ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/VyreToLLVM/KernelLowering.h"
#include "Dialect/Walks.h"
#include "Vyre/Analysis/Allocation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

std::string vyre::getKernelSymbol(StringRef program) {
  // PTX allows few characters in names, and has reserved ones.
  std::string symbol = "vyre_";
  for (char c : program)
    symbol += llvm::isAlnum(c) || c == '_'
                  ? std::string(1, c)
                  : "$" + llvm::toHex(StringRef(&c, 1));
  return symbol;
}

std::string vyre::detail::getLineTableName(StringRef file) {
  std::string name = file.str();
  llvm::replace(name, '"', '\'');
  llvm::replace(name, '\\', '/');
  return name;
}

Value KernelLowering::selectId(Operation *op, U32 localId, U32 workgroupSize,
                               U32 workgroupId, U32 gridSize) {
  if (isa<GlobalIdOp>(op))
    return workgroupId * workgroupSize + localId;
  if (isa<GlobalSizeOp>(op))
    return gridSize * workgroupSize;
  if (isa<LocalIdOp, WorkgroupSizeOp>(op))
    return isa<LocalIdOp>(op) ? localId : workgroupSize;
  return isa<WorkgroupIdOp>(op) ? workgroupId : gridSize;
}

Value KernelLowering::allocate(OpBuilder &b, AllocOp op) {
  BufferType type = op.getType();
  Value count = LLVM::ConstantOp::create(b, op.getLoc(), b.getI32Type(),
                                         *type.getLength());
  return LLVM::AllocaOp::create(
      b, op.getLoc(), types.getPointerType(Space::Private),
      type.getElementType(), count, type.getElementBytes());
}

static LogicalResult verifyReady(Region &body) {
  WalkResult result = body.walk([](Operation *op) -> WalkResult {
    auto access = dyn_cast<AccessOpInterface>(op);
    if ((!access || access.getInBounds()) &&
        !isa<ParallelOpInterface, FixpointOp, RegionOp, TrapOp, PushOp,
             ReserveOp, ReduceOp, BitsetTestOp, BitsetInsertOp, BitsetSetOp,
             SubgroupScanOp>(op) &&
        (!isa<ShuffleOp, SubgroupReduceOp>(op) ||
         op->getResult(0).getType().isInteger(32)))
      return success();
    return op->emitOpError(
        "must be lowered before the conversion; "
        "--vyre-lower-to-cubin and --vyre-lower-to-cpu run all the "
        "passes");
  });
  return failure(result.wasInterrupted());
}

/// Line tables take one plain position for each op. Upstream crashes on others
/// where an op, such as a global, has no function around it.
static void simplifyLocations(ProgramOp program) {
  auto simplify = [](Location loc) -> Location {
    if (FileLineColLoc position = getPosition(loc))
      return FileLineColLoc::get(loc.getContext(),
                                 getLineTableName(position.getFilename()),
                                 position.getLine(), position.getColumn());
    return UnknownLoc::get(loc.getContext());
  };
  program.walk([&](Operation *op) { op->setLoc(simplify(op->getLoc())); });
  program.walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      argument.setLoc(simplify(argument.getLoc()));
  });
}

void KernelLowering::outline(OpBuilder &at) {
  // All that comes from parameters, in their order.
  SmallVector<Value> given(program.getBody()->getArguments());
  llvm::append_range(given, collect<ScratchOp>(program));
  SmallVector<StatusOp> statusOps = collect<StatusOp>(program);
  OpBuilder b = OpBuilder::atBlockBegin(program.getBody());
  given.push_back(StatusOp::create(b, program.getLoc()));
  for (StatusOp status : statusOps)
    IRRewriter(status).replaceOp(status, given.back());

  SmallVector<Type> parameters;
  for (Value value : given) {
    if (isa<BufferType>(value.getType()))
      parameters.append({types.getPointerType(Space::Global), b.getI32Type()});
    else
      parameters.push_back(value.getType());
  }
  function = declare(at, parameters);
  b.setInsertionPointToStart(&function.front());
  b.setInsertionPoint(
      LLVM::ReturnOp::create(b, program.getLoc(), ValueRange()));

  auto replaceBuffer = [&](Value buffer, Value address, Value length) {
    Location loc = address.getLoc();
    Value fields = BufferDescriptor::create(b, loc, address, length);
    buffer.replaceAllUsesWith(
        UnrealizedConversionCastOp::create(b, loc, buffer.getType(), fields)
            .getResult(0));
    if (Operation *op = buffer.getDefiningOp())
      op->erase();
  };
  for (AllocOp alloc : collect<AllocOp>(program)) {
    Value length = LLVM::ConstantOp::create(b, alloc.getLoc(), b.getI32Type(),
                                            *alloc.getType().getLength());
    replaceBuffer(alloc, allocate(b, alloc), length);
  }
  SmallVector<Value> values = enter(b, parameters);
  const Value *next = values.begin();
  for (Value value : given) {
    Value first = *next++;
    if (isa<BufferType>(value.getType()))
      replaceBuffer(value, first, *next++);
    else
      value.replaceAllUsesWith(first);
  }
  Block *body = program.getBody();
  b.getBlock()->getOperations().splice(b.getInsertionPoint(),
                                       body->getOperations(), body->begin(),
                                       std::prev(body->end()));
}

/// Vyre's patterns never fail halfway, so the driver need not keep a way back.
static const ConversionConfig withoutRollback = {
    .allowPatternRollback = false,
    .foldingMode = DialectConversionFoldingMode::Never};

/// These go apart, since a pattern of an embedder's may fail at any point.
LogicalResult KernelLowering::convertForeignOps() {
  MLIRContext *context = program.getContext();
  llvm::SetVector<Dialect *> dialects;
  function.walk([&](Operation *op) {
    if (bringsPatterns(op))
      dialects.insert(op->getDialect());
    for (Type type : op->getResultTypes())
      if (isa<KernelDialectInterface>(&type.getDialect()))
        dialects.insert(&type.getDialect());
  });
  if (dialects.empty())
    return success();
  RewritePatternSet patterns(context);
  for (Dialect *dialect : dialects)
    cast<KernelDialectInterface>(dialect)->populatePatterns(types, patterns);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal(std::not_fn(bringsPatterns));
  if (failed(applyPartialConversion(
          function, target, std::move(patterns),
          {.foldingMode = DialectConversionFoldingMode::Never})))
    return failure();
  return verifyReady(function.getBody());
}

LogicalResult KernelLowering::convertOwnOps() {
  RewritePatternSet set(program.getContext());
  ConversionTarget target(*program.getContext());
  target.addIllegalDialect<VyreDialect>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  KernelPatterns patterns{types, set};
  populateMemoryPatterns(patterns);
  populate(patterns, target);
  return applyPartialConversion(function, target, std::move(set),
                                withoutRollback);
}

LogicalResult KernelLowering::convertUpstreamOps() {
  bool isCpu = types.getTarget().isCpu();
  computeHalvesInF32(function, f16);
  callLibrary(function, isCpu ? "" : "__nv_");
  RewritePatternSet patterns(program.getContext());
  populateUpstreamPatterns(types, patterns);
  ConversionTarget target(*program.getContext());
  target.addLegalOp<BarrierOp, UnrealizedConversionCastOp>();
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    return dialect == "llvm" || (dialect == "nvvm" && !isCpu);
  });
  if (failed(applyPartialConversion(function, target, std::move(patterns),
                                    withoutRollback)))
    return failure();

  SmallVector<UnrealizedConversionCastOp> left;
  reconcileUnrealizedCasts(collect<UnrealizedConversionCastOp>(function),
                           &left);
  if (!left.empty())
    return emitError(left.front().getLoc(), "no pattern converts ")
           << left.front().getOperandTypes() << " to "
           << left.front().getResultTypes();
  moveHalvesAsBits(function);
  return success();
}

/// An embedder's pattern may make these, for which a back end would abort.
static LogicalResult verifyNeedsNoLibrary(Operation *function) {
  using namespace LLVM;
  WalkResult result = function->walk([](Operation *op) -> WalkResult {
    if (!isa<ACosOp, ASinOp, ATan2Op, ATanOp, CoshOp, CosOp, Exp10Op, Exp2Op,
             ExpOp, FRemOp, Log10Op, Log2Op, LogOp, PowIOp, PowOp, SinhOp,
             SinOp, SincosOp, TanhOp, TanOp>(op))
      return success();
    return op->emitError("a pattern gave '")
           << op->getName()
           << "', which needs a maths library; make an op of math that "
              "--vyre-expand-math leaves";
  });
  return failure(result.wasInterrupted());
}

LogicalResult KernelLowering::run(OpBuilder &at) {
  if (failed(verifyReady(program.getBodyRegion())))
    return failure();
  if (program.getLevel() == Level::Work)
    return program.emitOpError("must be distributed before the conversion");
  TargetAttr target = types.getTarget();
  if (failed(verifyAllocated(program, Space::Workgroup,
                             target.getWorkgroupBytes())) ||
      failed(
          verifyAllocated(program, Space::Private, target.getPrivateBytes())))
    return failure();
  simplifyLocations(program);
  outline(at);
  // Control flow goes before the last step, so that buffers are by then only
  // ever arguments of blocks.
  bool isConverted = succeeded(convertForeignOps()) &&
                     succeeded(convertOwnOps()) &&
                     succeeded(flattenControlFlow(function)) &&
                     succeeded(convertUpstreamOps()) &&
                     succeeded(verifyNeedsNoLibrary(function));
  program.erase();
  return success(isConverted);
}
