//===- ConvertToCpu.cpp - Programs become CPU entries ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/VyreToLLVM/KernelLowering.h"
#include "Dialect/Walks.h"
#include "Vyre/Runtime/WatchAbi.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTTOCPUPASS
#include "Vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using rt::abi::CpuContext;
using rt::abi::WatchContext;

StringRef vyre::findCpuObstacle(ProgramOp program) {
  StringRef obstacle;
  if (program.getLevel() != Level::Core)
    return obstacle;
  program.walk([&](Operation *op) {
    auto alloc = dyn_cast<AllocOp>(op);
    auto barrier = dyn_cast<BarrierOp>(op);
    if (alloc && alloc.getType().getSpace() == Space::Workgroup)
      obstacle = "it uses workgroup memory";
    else if (op->hasTrait<SubgroupWide>() ||
             isa<LaneIdOp, SubgroupIdOp, SubgroupSizeOp>(op))
      obstacle = "it uses subgroups";
    else if (barrier && barrier.getGroup() == Group::Workgroup &&
             program.getFixedInvocations().value_or(1) > 1)
      obstacle = "it has workgroup barriers at a fixed workgroup size";
    return obstacle.empty() ? WalkResult::advance() : WalkResult::interrupt();
  });
  return obstacle;
}

namespace {

/// A fault is rare, so its callers keep their values in registers.
constexpr auto recorderConvention = LLVM::CConv::PreserveMost;

/// The function that does what `vyre.fault` means, in the module of `kernel`.
/// A copy at each check would make LLVM's time grow with their square.
LLVM::LLVMFuncOp getRecorder(LLVM::LLVMFuncOp kernel) {
  constexpr StringLiteral name = "vyre$record_fault";
  Block *module = kernel->getBlock();
  if (auto known = dyn_cast<LLVM::LLVMFuncOp>(module->front());
      known && known.getName() == name)
    return known;
  ProgramBuilder b(OpBuilder::atBlockBegin(module),
                   UnknownLoc::get(kernel.getContext()));
  Type word = b.getI32Type(), pointer = b.getType<LLVM::LLVMPointerType>();
  auto recorder = b.make<LLVM::LLVMFuncOp>(
      name,
      LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                  {pointer, word, word, word}),
      LLVM::Linkage::Internal, /*dsoLocal=*/true, recorderConvention);
  recorder.setPassthroughAttr(b.getStrArrayAttr({"cold"}));
  recorder.setNoInline(true);
  recorder.setNoUnwind(true);
  Block *entry = recorder.addEntryBlock(b);
  Block *first = b.createBlock(&recorder.getBody(), recorder.end()),
        *exit = b.createBlock(&recorder.getBody(), recorder.end());
  b.make<LLVM::ReturnOp>(ValueRange());

  auto wordAt = [&](int32_t index) -> Value {
    return b.make<LLVM::GEPOp>(pointer, word, entry->getArgument(0),
                               ArrayRef<LLVM::GEPArg>{index});
  };
  b.setInsertionPointToEnd(entry);
  Value site = wordAt(rt::abi::FaultSiteWord);
  Value pair = b.make<LLVM::AtomicCmpXchgOp>(
      site, b.make<LLVM::ConstantOp>(word, 0), entry->getArgument(1),
      LLVM::AtomicOrdering::monotonic, LLVM::AtomicOrdering::monotonic);
  b.make<LLVM::CondBrOp>(b.make<LLVM::ExtractValueOp>(pair, 1), first, exit);
  b.setInsertionPointToEnd(first);
  b.make<LLVM::StoreOp>(entry->getArgument(2), wordAt(rt::abi::FaultIndexWord));
  b.make<LLVM::StoreOp>(entry->getArgument(3),
                        wordAt(rt::abi::FaultLengthWord));
  b.make<LLVM::BrOp>(exit);
  return recorder;
}

class CpuLowering : public KernelLowering {
public:
  CpuLowering(ProgramOp program, bool convertsF16)
      : KernelLowering(program, TargetKind::Cpu,
                       convertsF16 ? F16Support::Conversions
                                   : F16Support::None) {
    // They are numbered in the order of a walk, as `Kernel::places` has them.
    for (WatchOp op : collect<WatchOp>(program))
      sites.try_emplace(op, sites.size());
  }

private:
  /// An invocation's place in its workgroup, or that one's in the grid.
  struct Position {
    Value id, size;
    std::array<Value, 3> sizes;
  };

  LLVM::LLVMFuncOp declare(OpBuilder &at, TypeRange) override {
    Type pointer = types.getPointerType(Space::Global);
    function = LLVM::LLVMFuncOp::create(
        at, program.getLoc(), getKernelSymbol(program.getSymName()),
        LLVM::LLVMFunctionType::get(at.getType<LLVM::LLVMVoidType>(),
                                    {pointer, pointer}));
    // The shared object has no imports, so no loop may become a `memset`.
    function.setPassthroughAttr(at.getStrArrayAttr({"no-builtins"}));
    function.setNoUnwind(true);
    function.addEntryBlock(at);
    return function;
  }

  template <typename Op, typename... Arguments>
  Value make(OpBuilder &b, Arguments... arguments) {
    return b.createOrFold<Op>(program.getLoc(), arguments...);
  }
  Value constant(OpBuilder &b, int32_t value) {
    return make<arith::ConstantOp>(b, b.getI32IntegerAttr(value));
  }
  Value loadAt(OpBuilder &b, Type type, Value base, size_t offset) {
    Value address =
        LLVM::GEPOp::create(b, program.getLoc(), base.getType(), b.getI8Type(),
                            base, ArrayRef<LLVM::GEPArg>{int32_t(offset)});
    return LLVM::LoadOp::create(b, program.getLoc(), type, address);
  }

  Position loadSizes(OpBuilder &b, Value context, size_t offset) {
    Position position;
    position.size = constant(b, 1);
    for (auto [axis, size] : llvm::enumerate(position.sizes)) {
      size = loadAt(b, b.getI32Type(), context, offset + 4 * axis);
      position.size = make<arith::MulIOp>(b, position.size, size);
    }
    return position;
  }

  /// Goes on inside a loop from `begin` to `end`, and gives its counter.
  Value enterLoop(OpBuilder &b, Value begin, Value end) {
    auto loop = scf::ForOp::create(b, program.getLoc(), begin, end,
                                   constant(b, 1), ValueRange(), nullptr,
                                   /*unsignedCmp=*/true);
    b.setInsertionPointToStart(loop.getBody());
    return loop.getInductionVar();
  }

  /// Each thread runs a contiguous share of all invocations.
  void enterShare(OpBuilder &b, Value thread, Value threads) {
    using namespace arith;
    auto widen = [&](Value x) { return make<ExtUIOp>(b, b.getI64Type(), x); };
    Value total = widen(make<MulIOp>(b, inGrid.size, inWorkgroup.size));
    auto startOf = [&](Value index) {
      Value scaled = make<MulIOp>(b, total, widen(index));
      return make<TruncIOp>(b, b.getI32Type(),
                            make<DivUIOp>(b, scaled, widen(threads)));
    };
    Value begin = startOf(thread);
    Value end = startOf(make<AddIOp>(b, thread, constant(b, 1)));
    Value width = inWorkgroup.size;
    Value firstWorkgroup = make<DivUIOp>(b, begin, width);
    inGrid.id = enterLoop(b, firstWorkgroup, make<CeilDivUIOp>(b, end, width));
    Value base = make<MulIOp>(b, inGrid.id, width);
    Value first = make<SubIOp>(b, make<MaxUIOp>(b, begin, base), base);
    inWorkgroup.id = enterLoop(
        b, first, make<MinUIOp>(b, make<SubIOp>(b, end, base), width));
  }

  SmallVector<Value> enter(OpBuilder &b, TypeRange parameters) override {
    Value slots = function.getArgument(0), launch = function.getArgument(1);
    SmallVector<Value> values;
    for (auto [i, type] : llvm::enumerate(parameters))
      values.push_back(loadAt(b, type, slots, 8 * i));
    auto field = [&](Type type, size_t offset) {
      return loadAt(b, type, launch, offset);
    };
    barrier = field(launch.getType(), offsetof(CpuContext, barrier));
    barrierState = field(launch.getType(), offsetof(CpuContext, barrierState));
    if (!sites.empty()) {
      watcher = field(launch.getType(), offsetof(WatchContext, watch));
      watcherState = field(launch.getType(), offsetof(WatchContext, state));
    }
    Value thread = field(b.getI32Type(), offsetof(CpuContext, thread));
    Value threads = field(b.getI32Type(), offsetof(CpuContext, threadCount));

    if (program.getLevel() == Level::Distributed) {
      Value one = constant(b, 1);
      inGrid = {thread, threads, {threads, one, one}};
      inWorkgroup = {constant(b, 0), one, {one, one, one}};
      return values;
    }
    inGrid = loadSizes(b, launch, offsetof(CpuContext, grid));
    inWorkgroup = loadSizes(b, launch, offsetof(CpuContext, workgroup));
    enterShare(b, thread, threads);
    return values;
  }

  static std::pair<U32, U32> locate(ProgramBuilder &b, const Position &position,
                                    std::optional<Axis> axis) {
    U32 id(b, position.id);
    if (!axis)
      return {id, {b, position.size}};
    for (size_t lower = 0; lower < static_cast<size_t>(*axis); ++lower)
      id = id / U32(b, position.sizes[lower]);
    U32 size(b, position.sizes[static_cast<size_t>(*axis)]);
    // Most launches have one axis, and need no division.
    return {b.choose(
                id < size, [&] { return id; }, [&] { return id % size; }),
            size};
  }

  void lowerWatch(ProgramBuilder &b, WatchOp op, WatchOp::Adaptor adaptor) {
    U32 number(b, adaptor.getNumber());
    U64 value = number.to<uint64_t>();
    if (op.getBuffer()) {
      BufferDescriptor buffer(adaptor.getBuffer(), op.getBuffer());
      U64 address(
          b, b.make<LLVM::PtrToIntOp>(
                 b.getI64Type(), buffer.getAddress(b, b.getLoc(), number)));
      value = b.select(number < U32(b, buffer.getLength(b, b.getLoc())),
                       address, b.u64(0));
    }
    call(b, watcher,
         {watcherState, adaptor.getEvent(), b.u32(sites[op]), value});
  }

  static void call(ProgramBuilder &b, Value function, ValueRange arguments) {
    SmallVector<Value> operands{function};
    llvm::append_range(operands, arguments);
    b.make<LLVM::CallOp>(
        LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                    llvm::to_vector(arguments.getTypes())),
        operands);
  }

  void populate(KernelPatterns &patterns, ConversionTarget &) override {
    patterns.add<LocalIdOp, WorkgroupIdOp, GlobalIdOp, WorkgroupSizeOp,
                 GridSizeOp, GlobalSizeOp>(
        [&](ProgramBuilder &b, auto op, auto) {
          auto [local, width] = locate(b, inWorkgroup, op.getAxis());
          auto [workgroup, count] = locate(b, inGrid, op.getAxis());
          return selectId(op, local, width, workgroup, count);
        });
    patterns.add<IsLeaderOp>([&](ProgramBuilder &b, IsLeaderOp op, auto) {
      U32 id(b, inWorkgroup.id);
      return (op.getGroup() == Group::Grid ? id | U32(b, inGrid.id) : id) == 0;
    });
    patterns.add<PrefetchOp>(
        [](ProgramBuilder &b, PrefetchOp op, auto adaptor) {
          b.make<LLVM::Prefetch>(addressOf(b, op, adaptor), /*rw=*/0,
                                 /*hint=*/3, /*cache=*/1);
        });
    // The runtime allows workgroup barriers only in workgroups of one.
    patterns.add<BarrierOp>([&](ProgramBuilder &b, BarrierOp op, auto) {
      if (op.getGroup() == Group::Grid)
        call(b, barrier, barrierState);
    });
    patterns.add<WatchOp>([&](ProgramBuilder &b, WatchOp op, auto adaptor) {
      lowerWatch(b, op, adaptor);
    });
    if (holds<FaultOp>(function))
      patterns.add<FaultOp>([recorder = getRecorder(function)](
                                ProgramBuilder &b, FaultOp op, auto adaptor) {
        Value status = BufferDescriptor(adaptor.getStatus(), op.getStatus())
                           .getAddress(b, b.getLoc(), b.u32(0));
        b.make<LLVM::CallOp>(recorder, ValueRange{status, b.u32(op.getSite()),
                                                  adaptor.getIndex(),
                                                  adaptor.getLength()})
            .setCConv(recorderConvention);
      });
    patterns.erase<PauseOp>();
  }

  Position inWorkgroup, inGrid;
  Value barrier, barrierState, watcher, watcherState;
  DenseMap<Operation *, uint32_t> sites;
};

struct ConvertToCpu : vyre::impl::ConvertToCpuPassBase<ConvertToCpu> {
  using Base::Base;

  void runOnOperation() override {
    OpBuilder b = OpBuilder::atBlockEnd(getOperation().getBody());
    for (ProgramOp program :
         llvm::to_vector(getOperation().getOps<ProgramOp>())) {
      if (StringRef obstacle = findCpuObstacle(program); !obstacle.empty()) {
        program.emitOpError("cannot run on the CPU, since ")
            << obstacle << "; the simulator runs it without a GPU";
        return signalPassFailure();
      }
      if (failed(CpuLowering(program, convertsF16).run(b)))
        return signalPassFailure();
    }
  }
};

} // namespace
