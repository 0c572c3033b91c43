//===- KernelLowering.cpp - What both conversions share -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/KernelLowering.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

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

void KernelLowering::replace(Operation *op, ValueRange values) {
  op->replaceAllUsesWith(values);
  op->erase();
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

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

LLVM::LLVMPointerType KernelLowering::getPointerType(Space space) {
  return LLVM::LLVMPointerType::get(context, getAddressSpace(space));
}

Type KernelLowering::getDescriptorType(BufferType type) {
  return LLVM::LLVMStructType::getLiteral(
      context,
      {getPointerType(type.getSpace()), IntegerType::get(context, 32)});
}

Value KernelLowering::makeBuffer(OpBuilder &b, Type type, Value address,
                                 Value length) {
  Location loc = address.getLoc();
  Value fields =
      LLVM::PoisonOp::create(b, loc, getDescriptorType(cast<BufferType>(type)));
  for (auto [position, value] : llvm::enumerate(ValueRange{address, length}))
    fields = LLVM::InsertValueOp::create(b, loc, fields, value, position);
  return UnrealizedConversionCastOp::create(b, loc, type, fields).getResult(0);
}

Value KernelLowering::getField(OpBuilder &b, Value buffer, int64_t field) {
  Location loc = buffer.getLoc();
  auto fields = UnrealizedConversionCastOp::create(
      b, loc, getDescriptorType(cast<BufferType>(buffer.getType())), buffer);
  return LLVM::ExtractValueOp::create(b, loc, fields.getResult(0), field);
}

Value KernelLowering::getAddress(OpBuilder &b, Value buffer, Value index) {
  Value base = getField(b, buffer, 0);
  // A 32-bit index would be read as signed.
  Value wide = LLVM::ZExtOp::create(b, base.getLoc(), b.getI64Type(), index);
  return LLVM::GEPOp::create(
      b, base.getLoc(), base.getType(),
      cast<BufferType>(buffer.getType()).getElementType(), base, wide);
}

Value KernelLowering::allocate(OpBuilder &b, AllocOp op) {
  BufferType type = op.getType();
  Value count = LLVM::ConstantOp::create(b, op.getLoc(), b.getI32Type(),
                                         *type.getLength());
  return LLVM::AllocaOp::create(b, op.getLoc(), getPointerType(Space::Private),
                                type.getElementType(), count,
                                type.getElementBytes());
}

static LLVM::AtomicOrdering toLLVM(Ordering ordering) {
  using enum LLVM::AtomicOrdering;
  // In the order of `Ordering`.
  constexpr LLVM::AtomicOrdering orderings[] = {monotonic, acquire, release,
                                                acq_rel, seq_cst};
  return orderings[static_cast<size_t>(ordering)];
}

static LLVM::AtomicBinOp toLLVM(Combiner kind, Type type) {
  using enum LLVM::AtomicBinOp;
  // In the order of `Combiner`.
  constexpr LLVM::AtomicBinOp kinds[] = {add,  _and, _or, _xor, umin,
                                         umax, min,  max, xchg};
  return kind == Combiner::Add && isa<FloatType>(type)
             ? fadd
             : kinds[static_cast<size_t>(kind)];
}

static Ordering withoutRelease(Ordering ordering) {
  if (ordering == Ordering::Release)
    return Ordering::Relaxed;
  return ordering == Ordering::AcqRel ? Ordering::Acquire : ordering;
}

Value KernelLowering::addBySwapping(ProgramBuilder &b, AtomicRmwOp op) {
  Value address = getAddress(b, op.getBuffer(), op.getIndex());
  StringRef scope = getSyncScope(op.getScope());
  Ordering ordering = op.getOrdering();
  // A write of what is there already matters only if it may release.
  bool mustWrite = ordering != Ordering::Relaxed ||
                   program.walk([](FenceOp) { return WalkResult::interrupt(); })
                       .wasInterrupted();
  auto round = [&](U32 seen) {
    Value sum = b.make<arith::AddFOp>(
        b.make<arith::BitcastOp>(op.getType(), seen), op.getValue());
    U32 wanted(b, b.make<arith::BitcastOp>(b.getI32Type(), sum));
    auto swap = [&] {
      Value pair = b.make<LLVM::AtomicCmpXchgOp>(
          address, seen, wanted, toLLVM(ordering),
          LLVM::AtomicOrdering::monotonic, scope, 4);
      return U32(b, b.make<LLVM::ExtractValueOp>(pair, 0));
    };
    U32 old = b.choose(b.boolean(mustWrite) | (wanted != seen), swap,
                       [&] { return seen; });
    return Repeat(old != seen, old);
  };
  U32 first(b, b.make<LLVM::LoadOp>(b.getI32Type(), address, 4, false, false,
                                    false, false,
                                    LLVM::AtomicOrdering::monotonic, scope));
  return b.make<arith::BitcastOp>(op.getType(), b.doWhile(first, round));
}

void KernelLowering::lowerMemory(ProgramBuilder &b, Operation *op) {
  Value address;
  unsigned bytes = 0;
  if (auto access = dyn_cast<AccessOpInterface>(op)) {
    address = getAddress(b, access.getBuffer(), access.getIndex());
    bytes = access.getBuffer().getType().getElementBytes();
  }
  auto ordering = LLVM::AtomicOrdering::not_atomic;
  StringRef scope;
  if (auto scoped = dyn_cast<ScopedOpInterface>(op)) {
    ordering = toLLVM(scoped.getOrdering());
    scope = getSyncScope(scoped.getScope());
  }

  TypeSwitch<Operation *>(op)
      .Case<LoadOp, AtomicLoadOp>([&](auto load) {
        bool isInvariant = isa<LoadOp>(op) && cast<LoadOp>(op).getInvariant();
        replace(op, Value(b.make<LLVM::LoadOp>(load.getType(), address, bytes,
                                               false, false, isInvariant, false,
                                               ordering, scope)));
      })
      .Case<StoreOp, AtomicStoreOp>([&](auto store) {
        b.make<LLVM::StoreOp>(store.getValue(), address, bytes, false, false,
                              false, ordering, scope);
        replace(op);
      })
      .Case([&](AtomicRmwOp rmw) {
        replace(op, Value(b.make<LLVM::AtomicRMWOp>(
                        toLLVM(rmw.getKind(), rmw.getType()), address,
                        rmw.getValue(), ordering, scope, bytes)));
      })
      .Case([&](AtomicCasOp cas) {
        Value pair = b.make<LLVM::AtomicCmpXchgOp>(
            address, cas.getExpected(), cas.getValue(), ordering,
            toLLVM(withoutRelease(cas.getOrdering())), scope, bytes);
        replace(op, Value(b.make<LLVM::ExtractValueOp>(pair, 0)));
      })
      .Case([&](FenceOp) {
        b.make<LLVM::FenceOp>(ordering, scope);
        replace(op);
      })
      .Case([&](LengthOp length) {
        replace(op, getField(b, length.getBuffer(), 1));
      })
      .Case([&](SliceOp slice) {
        U32 whole(b, getField(b, slice.getSource(), 1));
        U32 offset = min(U32(b, slice.getOffset()), whole);
        U32 length = min(U32(b, slice.getLength()), whole - offset);
        replace(op,
                makeBuffer(b, slice.getType(),
                           getAddress(b, slice.getSource(), offset), length));
      })
      // The runtime has dealt with these.
      .Case<RequireOp, DefaultGridOp>([&](Operation *) { replace(op); });
}

//===----------------------------------------------------------------------===//
// Upstream's ops
//===----------------------------------------------------------------------===//

/// The intrinsic that means `op`, where upstream's lowering would give poison
/// for a float that does not fit, or leave the choice of a zero open.
static StringRef getExactIntrinsic(Operation *op) {
  return TypeSwitch<Operation *, StringRef>(op)
      .Case([](arith::FPToSIOp) { return "llvm.fptosi.sat"; })
      .Case([](arith::FPToUIOp) { return "llvm.fptoui.sat"; })
      .Case([](arith::MinNumFOp) { return "llvm.minimumnum"; })
      .Case([](arith::MaxNumFOp) { return "llvm.maximumnum"; })
      .Default(StringRef());
}

void KernelLowering::defineResults(Operation *op) {
  OpBuilder b(op);
  if (StringRef name = getExactIntrinsic(op); !name.empty())
    return replace(op, LLVM::CallIntrinsicOp::create(
                           b, op->getLoc(), op->getResult(0).getType(),
                           b.getStringAttr(name), op->getOperands())
                           .getResults());
  // Such a buffer is empty, so that each access to it faults.
  auto poison = dyn_cast<ub::PoisonOp>(op);
  if (auto type = poison ? dyn_cast<BufferType>(poison.getType()) : nullptr) {
    Value fields =
        LLVM::ZeroOp::create(b, op->getLoc(), getDescriptorType(type));
    replace(op,
            UnrealizedConversionCastOp::create(b, op->getLoc(), type, fields)
                .getResults());
  }
}

LogicalResult KernelLowering::lowerUpstreamOps(LLVM::LLVMFuncOp function) {
  function.walk([&](Operation *op) { defineResults(op); });
  // Control flow goes first, so that buffers are only ever block arguments.
  if (failed(flattenControlFlow(function)))
    return failure();

  LLVMTypeConverter types(context);
  types.addConversion([&](BufferType type) { return getDescriptorType(type); });
  RewritePatternSet patterns(context);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  // These give LLVM's intrinsics. The patterns for NVVM would call libdevice.
  populateMathToLLVMConversionPatterns(types, patterns);
  ConversionTarget target(*context);
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addIllegalDialect<arith::ArithDialect, cf::ControlFlowDialect,
                           math::MathDialect, VyreDialect>();
  target.addLegalOp<BarrierOp>();
  if (failed(applyPartialConversion(
          function, target, std::move(patterns),
          {.foldingMode = DialectConversionFoldingMode::Never})))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  function.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  return success();
}

//===----------------------------------------------------------------------===//
// The whole program
//===----------------------------------------------------------------------===//

LogicalResult KernelLowering::verifyReady() {
  WalkResult result = program.getBody()->walk([](Operation *op) {
    auto access = dyn_cast<AccessOpInterface>(op);
    if ((!access || access.getInBounds()) &&
        !isa<ParallelOpInterface, FixpointOp, RegionOp, TrapOp, PushOp,
             ReserveOp, ReduceOp, BitsetTestOp, BitsetInsertOp, BitsetSetOp,
             SubgroupScanOp>(op))
      return WalkResult::advance();
    op->emitOpError("must be lowered before the conversion; "
                    "--vyre-lower-to-cubin and --vyre-lower-to-cpu run all the "
                    "passes");
    return WalkResult::interrupt();
  });
  if (result.wasInterrupted())
    return failure();
  if (program.getLevel() == Level::Work)
    return program.emitOpError("must be distributed before the conversion");
  return success();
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

LogicalResult KernelLowering::run(OpBuilder &at) {
  if (failed(verifyReady()))
    return failure();
  simplifyLocations(program);

  // All that comes from parameters, in their order, and all that is allocated.
  SmallVector<Value> given(program.getBody()->getArguments());
  SmallVector<StatusOp> statusOps;
  SmallVector<AllocOp> allocs;
  program.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case([&](ScratchOp scratch) { given.push_back(scratch); })
        .Case([&](StatusOp status) { statusOps.push_back(status); })
        .Case([&](AllocOp alloc) { allocs.push_back(alloc); });
  });
  OpBuilder b = OpBuilder::atBlockBegin(program.getBody());
  given.push_back(StatusOp::create(b, program.getLoc()));
  for (StatusOp status : statusOps)
    replace(status, given.back());

  SmallVector<Type> parameters;
  for (Value value : given) {
    if (isa<BufferType>(value.getType()))
      parameters.append({getPointerType(Space::Global), b.getI32Type()});
    else
      parameters.push_back(value.getType());
  }

  LLVM::LLVMFuncOp function = declare(at, parameters);
  b.setInsertionPointToStart(&function.front());
  LLVM::ReturnOp::create(b, program.getLoc(), ValueRange());
  b.setInsertionPointToStart(&function.front());
  SmallVector<std::pair<Value, Value>> replacements;
  for (AllocOp alloc : allocs) {
    Value length = LLVM::ConstantOp::create(b, alloc.getLoc(), b.getI32Type(),
                                            *alloc.getType().getLength());
    replacements.emplace_back(
        alloc, makeBuffer(b, alloc.getType(), allocate(b, alloc), length));
  }
  SmallVector<Value> values = enter(b, function, parameters);
  const Value *next = values.begin();
  for (Value value : given) {
    Value first = *next++;
    replacements.emplace_back(
        value, isa<BufferType>(value.getType())
                   ? makeBuffer(b, value.getType(), first, *next++)
                   : first);
  }

  for (auto lower :
       {&KernelLowering::lowerSpecific, &KernelLowering::lowerMemory})
    program.getBody()->walk([&](Operation *op) {
      if (!isa_and_present<VyreDialect>(op->getDialect()))
        return;
      ProgramBuilder here(op);
      (this->*lower)(here, op);
    });
  for (auto [old, now] : replacements) {
    old.replaceAllUsesWith(now);
    if (Operation *op = old.getDefiningOp())
      op->erase();
  }
  Block *body = program.getBody();
  b.getBlock()->getOperations().splice(b.getInsertionPoint(),
                                       body->getOperations(), body->begin(),
                                       std::prev(body->end()));
  program.erase();
  return lowerUpstreamOps(function);
}
