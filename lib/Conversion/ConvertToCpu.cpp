//===- ConvertToCpu.cpp - Programs become CPU entries ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/KernelLowering.h"
#include "Vyre/Runtime/WatchAbi.h"

#include "llvm/ADT/TypeSwitch.h"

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

class CpuLowering : public KernelLowering {
public:
  using KernelLowering::KernelLowering;

private:
  /// An invocation's place in its workgroup, or that one's in the grid.
  struct Position {
    Value id, size;
    std::array<Value, 3> sizes;
  };

  unsigned getAddressSpace(Space) const override { return 0; }
  StringRef getSyncScope(Scope) const override { return ""; }

  LLVM::LLVMFuncOp declare(OpBuilder &at, TypeRange) override {
    Type pointer = getPointerType(Space::Global);
    auto function = LLVM::LLVMFuncOp::create(
        at, program.getLoc(), getKernelSymbol(program.getSymName()),
        LLVM::LLVMFunctionType::get(at.getType<LLVM::LLVMVoidType>(),
                                    {pointer, pointer}));
    // The shared object has no imports, so no loop may become a `memset`.
    function.setPassthroughAttr(at.getStrArrayAttr({"no-builtins"}));
    function.setNoUnwind(true);
    // A serial kernel spends its time in the checker.
    isSerial = program.walk([](WatchOp) { return WalkResult::interrupt(); })
                   .wasInterrupted();
    function.setOptimizeNone(isSerial);
    function.setNoInline(isSerial);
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

  SmallVector<Value> enter(OpBuilder &b, LLVM::LLVMFuncOp function,
                           TypeRange parameters) override {
    Value slots = function.getArgument(0), launch = function.getArgument(1);
    SmallVector<Value> values;
    for (auto [i, type] : llvm::enumerate(parameters))
      values.push_back(loadAt(b, type, slots, 8 * i));
    auto field = [&](Type type, size_t offset) {
      return loadAt(b, type, launch, offset);
    };
    barrier = field(launch.getType(), offsetof(CpuContext, barrier));
    barrierState = field(launch.getType(), offsetof(CpuContext, barrierState));
    if (isSerial) {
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

  /// Sites are numbered in the order of a walk, as `Kernel::places` has them.
  void lowerWatch(ProgramBuilder &b, WatchOp op) {
    U32 number(b, op.getNumber());
    U64 value = number.to<uint64_t>();
    if (Value buffer = op.getBuffer()) {
      U64 address(b, b.make<LLVM::PtrToIntOp>(b.getI64Type(),
                                              getAddress(b, buffer, number)));
      value = b.select(number < AnyBuffer(b, buffer).size(), address, b.u64(0));
    }
    call(b, watcher, {watcherState, op.getEvent(), b.u32(sites++), value});
    op.erase();
  }

  static void call(ProgramBuilder &b, Value function, ValueRange arguments) {
    SmallVector<Value> operands{function};
    llvm::append_range(operands, arguments);
    b.make<LLVM::CallOp>(
        LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                    llvm::to_vector(arguments.getTypes())),
        operands);
  }

  void lowerSpecific(ProgramBuilder &b, Operation *op) override {
    TypeSwitch<Operation *>(op)
        .Case<LocalIdOp, WorkgroupIdOp, GlobalIdOp, WorkgroupSizeOp, GridSizeOp,
              GlobalSizeOp>([&](auto id) {
          auto [local, width] = locate(b, inWorkgroup, id.getAxis());
          auto [workgroup, count] = locate(b, inGrid, id.getAxis());
          replace(op, selectId(op, local, width, workgroup, count));
        })
        .Case([&](IsLeaderOp leader) {
          U32 id(b, inWorkgroup.id);
          if (leader.getGroup() == Group::Grid)
            id = id | U32(b, inGrid.id);
          replace(op, Value(id == 0));
        })
        .Case([&](PrefetchOp prefetch) {
          b.make<LLVM::Prefetch>(
              getAddress(b, prefetch.getBuffer(), prefetch.getIndex()),
              /*rw=*/0, /*hint=*/3, /*cache=*/1);
          op->erase();
        })
        .Case([&](PauseOp) { op->erase(); })
        .Case([&](WatchOp watch) { lowerWatch(b, watch); })
        .Case([&](BarrierOp wait) {
          // The runtime allows workgroup barriers only in workgroups of one.
          if (wait.getGroup() == Group::Grid)
            call(b, barrier, barrierState);
          op->erase();
        });
  }

  Position inWorkgroup, inGrid;
  Value barrier, barrierState, watcher, watcherState;
  bool isSerial = false;
  uint32_t sites = 0;
};

struct ConvertToCpu : vyre::impl::ConvertToCpuPassBase<ConvertToCpu> {
  void runOnOperation() override {
    OpBuilder b = OpBuilder::atBlockEnd(getOperation().getBody());
    for (ProgramOp program :
         llvm::to_vector(getOperation().getOps<ProgramOp>())) {
      if (StringRef obstacle = findCpuObstacle(program); !obstacle.empty()) {
        program.emitOpError("cannot run on the CPU, since ")
            << obstacle << "; the simulator runs it without a GPU";
        return signalPassFailure();
      }
      if (failed(verifyAllocated(program, Space::Private,
                                 rt::abi::maxPrivateBytes)) ||
          failed(CpuLowering(program).run(b)))
        return signalPassFailure();
    }
  }
};

} // namespace
