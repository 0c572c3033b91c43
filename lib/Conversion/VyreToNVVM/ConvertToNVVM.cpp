//===- ConvertToNVVM.cpp - Programs become GPU kernels --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/Libdevice.h"
#include "Conversion/LLVMToBinary/Ptx.h"
#include "Conversion/VyreToLLVM/KernelLowering.h"
#include "Conversion/VyreToNVVM/NVVM.h"
#include "Dialect/Walks.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTTONVVMPASS
#include "Vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {

class NVVMLowering : public KernelLowering {
public:
  explicit NVVMLowering(ProgramOp program)
      : KernelLowering(program, TargetKind::Gpu, F16Support::Arithmetic),
        lanes(types.getTarget().getLanes()) {}

private:
  LLVM::LLVMFuncOp declare(OpBuilder &at, TypeRange parameters) override {
    function = LLVM::LLVMFuncOp::create(
        at, program.getLoc(), getKernelSymbol(program.getSymName()),
        LLVM::LLVMFunctionType::get(at.getType<LLVM::LLVMVoidType>(),
                                    llvm::to_vector(parameters)));
    function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                      at.getUnitAttr());
    function->setAttr(NVVM::NVVMDialect::getKernelFuncAttrName(),
                      at.getUnitAttr());
    // The bound keeps ptxas to 64 registers, so that any workgroup size fits.
    if (program.getWorkgroupSize())
      function->setAttr(NVVM::NVVMDialect::getReqntidAttrName(),
                        program.getWorkgroupSizeAttr());
    else
      function->setAttr(
          NVVM::NVVMDialect::getMaxntidAttrName(),
          at.getDenseI32ArrayAttr(types.getTarget().getInvocations()));
    // Without this, ptxas spills to fit two workgroups of the largest size.
    function->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(),
                      at.getI32IntegerAttr(1));
    // LLVM would move loads of workgroup memory out of the branches that guard
    // them, and the simulator would report those as races. This adds no code.
    function.setPassthroughAttr(at.getStrArrayAttr({"sanitize_thread"}));
    function.addEntryBlock(at);
    return function;
  }

  /// The body runs unless a launch that this one was queued behind has faulted.
  SmallVector<Value> enter(OpBuilder &b, TypeRange) override {
    Location loc = function.getLoc();
    Type word = b.getI32Type();
    Value status = function.getArguments().take_back(2).front();
    auto addressOf = [&](int32_t index) {
      return LLVM::GEPOp::create(b, loc, status.getType(), word, status,
                                 ArrayRef<LLVM::GEPArg>{index});
    };
    Value site =
        LLVM::LoadOp::create(b, loc, word, addressOf(rt::abi::SkipWord));
    Value runs =
        LLVM::ICmpOp::create(b, loc, LLVM::ICmpPredicate::eq, site,
                             LLVM::ConstantOp::create(b, loc, word, 0));
    auto branch = scf::IfOp::create(b, loc, runs, /*withElseRegion=*/true);
    b.setInsertionPointToStart(branch.elseBlock());
    makeAtomic(LLVM::StoreOp::create(b, loc, site,
                                     addressOf(rt::abi::FaultSiteWord), 4),
               Ordering::Relaxed, types.getSyncScope(Scope::Device));
    b.setInsertionPointToStart(branch.thenBlock());
    return SmallVector<Value>(function.getArguments());
  }

  Value allocate(OpBuilder &b, AllocOp op) override {
    BufferType type = op.getType();
    if (type.getSpace() == Space::Private)
      return KernelLowering::allocate(b, op);
    // In whole 64-bit words, which is how a resumable kernel saves it.
    uint64_t words = llvm::divideCeil(
        uint64_t(*type.getLength()) * type.getElementBytes(), 8);
    OpBuilder outside(function);
    auto global = LLVM::GlobalOp::create(
        outside, op.getLoc(), LLVM::LLVMArrayType::get(b.getI64Type(), words),
        /*isConstant=*/false, LLVM::Linkage::Internal,
        (function.getName() + "$shared" + Twine(globals++)).str(), Attribute(),
        /*alignment=*/8,
        types.getPointerType(Space::Workgroup).getAddressSpace());
    return LLVM::AddressOfOp::create(b, op.getLoc(), global);
  }

  //===--------------------------------------------------------------------===//
  // Ids
  //===--------------------------------------------------------------------===//

  template <typename X, typename Y, typename Z>
  static U32 read(ProgramBuilder &b, Axis axis) {
    Type i32 = b.getI32Type();
    if (axis == Axis::X)
      return {b, b.make<X>(i32)};
    return {b, axis == Axis::Y ? Value(b.make<Y>(i32)) : b.make<Z>(i32)};
  }

  /// The position and the size, in the workgroup or of it in the grid.
  std::pair<U32, U32> locate(ProgramBuilder &b, Group in,
                             std::optional<Axis> axis) {
    using namespace NVVM;
    std::optional<ArrayRef<int32_t>> fixed = program.getWorkgroupSize();
    if (!axis && program.getLevel() == Level::Distributed)
      axis = Axis::X;
    if (!axis) {
      U32 id = b.u32(0), size = b.u32(1);
      for (Axis each : {Axis::X, Axis::Y, Axis::Z}) {
        auto [along, length] = locate(b, in, each);
        id = id + along * size;
        size = size * length;
      }
      return {id, size};
    }
    if (in == Group::Grid)
      return {read<BlockIdXOp, BlockIdYOp, BlockIdZOp>(b, *axis),
              read<GridDimXOp, GridDimYOp, GridDimZOp>(b, *axis)};
    auto position = static_cast<size_t>(*axis);
    if (fixed && position >= fixed->size())
      return {b.u32(0), b.u32(1)};
    return {read<ThreadIdXOp, ThreadIdYOp, ThreadIdZOp>(b, *axis),
            fixed ? b.u32((*fixed)[position])
                  : read<BlockDimXOp, BlockDimYOp, BlockDimZOp>(b, *axis)};
  }

  U32 getLocalId(ProgramBuilder &b) {
    return locate(b, Group::Workgroup, std::nullopt).first;
  }

  U32 getSubgroupSize(ProgramBuilder &b) {
    if (program.hasWholeSubgroups())
      return b.u32(lanes);
    auto [id, size] = locate(b, Group::Workgroup, std::nullopt);
    return min(size - (id & ~(lanes - 1)), lanes);
  }

  //===--------------------------------------------------------------------===//
  // Subgroups
  //===--------------------------------------------------------------------===//

  /// A `*.sync` instruction waits for every lane in its mask.
  U32 getMembers(ProgramBuilder &b) {
    return ~0u >> (lanes - getSubgroupSize(b));
  }

  Value lowerShuffle(ProgramBuilder &b, ShuffleOp op,
                     ShuffleOp::Adaptor adaptor) {
    using enum NVVM::ShflKind;
    // In the order of `Shuffle`.
    constexpr NVVM::ShflKind kinds[] = {idx, up, down, bfly};
    U32 last = getSubgroupSize(b) - 1;
    U32 lane = U32(b, adaptor.getLane()) & (lanes - 1);
    if (op.getKind() == Shuffle::Index && !program.hasWholeSubgroups())
      lane = min(lane, last);
    return b.make<NVVM::ShflOp>(
        b.getI32Type(), getMembers(b), adaptor.getValue(), lane,
        op.getKind() == Shuffle::Up ? b.u32(0) : last,
        kinds[static_cast<size_t>(op.getKind())], UnitAttr());
  }

  Value lowerReduce(ProgramBuilder &b, SubgroupReduceOp op, Value value) {
    using enum NVVM::ReduxKind;
    // In the order of `Combiner`.
    constexpr NVVM::ReduxKind kinds[] = {ADD,  AND,  OR,  XOR,
                                         UMIN, UMAX, MIN, MAX};
    return b.make<NVVM::ReduxOp>(b.getI32Type(), value,
                                 kinds[static_cast<size_t>(op.getKind())],
                                 getMembers(b));
  }

  void populate(KernelPatterns &patterns, ConversionTarget &target) override {
    patterns.add<LocalIdOp, WorkgroupIdOp, GlobalIdOp, WorkgroupSizeOp,
                 GridSizeOp, GlobalSizeOp>(
        [&](ProgramBuilder &b, auto op, auto) {
          auto [local, width] = locate(b, Group::Workgroup, op.getAxis());
          auto [workgroup, count] = locate(b, Group::Grid, op.getAxis());
          return selectId(op, local, width, workgroup, count);
        });
    patterns.add<IsLeaderOp>([&](ProgramBuilder &b, IsLeaderOp op, auto) {
      U32 id = getLocalId(b);
      if (op.getGroup() == Group::Grid)
        id = id | locate(b, Group::Grid, std::nullopt).first;
      return id == 0;
    });
    patterns.add<LaneIdOp>(
        [&](ProgramBuilder &b, auto, auto) { return getLocalId(b) % lanes; });
    patterns.add<SubgroupIdOp>(
        [&](ProgramBuilder &b, auto, auto) { return getLocalId(b) / lanes; });
    patterns.add<SubgroupSizeOp>(
        [&](ProgramBuilder &b, auto, auto) { return getSubgroupSize(b); });
    patterns.add<BallotOp>([&](ProgramBuilder &b, auto, auto adaptor) {
      return b.make<NVVM::VoteSyncOp>(b.getI32Type(), getMembers(b),
                                      adaptor.getPredicate(),
                                      NVVM::VoteSyncKind::ballot);
    });
    patterns.add<SubgroupBarrierOp>([&](ProgramBuilder &b, auto, auto) {
      b.make<NVVM::SyncWarpOp>(Value(getMembers(b)));
    });
    patterns.add<ShuffleOp>([&](ProgramBuilder &b, auto op, auto adaptor) {
      return lowerShuffle(b, op, adaptor);
    });
    patterns.add<SubgroupReduceOp>(
        [&](ProgramBuilder &b, auto op, auto adaptor) {
          return lowerReduce(b, op, adaptor.getValue());
        });
    patterns.add<PauseOp>([](ProgramBuilder &b, auto, auto adaptor) {
      b.make<NVVM::NanosleepOp>(adaptor.getNanoseconds());
    });
    patterns.add<BarrierOp>(
        [](ProgramBuilder &b, auto, auto) { b.make<NVVM::Barrier0Op>(); });
    target.addDynamicallyLegalOp<BarrierOp>(
        [](BarrierOp op) { return op.getGroup() == Group::Grid; });
    patterns.erase<PrefetchOp>();
    populateAssemblyPatterns(patterns, holds<FenceOp>(function));
  }

  uint32_t lanes;
  unsigned globals = 0;
};

/// Older drivers and PTX versions allow no more.
LogicalResult verifyParameterBytes(LLVM::LLVMFuncOp kernel) {
  // A resumable kernel adds a buffer and a word.
  constexpr uint64_t limit = 4096 - 24;
  uint64_t bytes = 0;
  for (Type type : kernel.getArgumentTypes()) {
    uint64_t size = type.isIntOrFloat() ? type.getIntOrFloatBitWidth() / 8 : 8;
    bytes = llvm::alignTo(bytes, size) + size;
  }
  if (bytes <= limit)
    return success();
  return emitError(kernel.getLoc(), "expected at most ")
         << limit << " bytes of kernel parameters, found " << bytes
         << "; an argument or a scratch buffer takes up to 16, so slice fewer, "
            "larger buffers";
}

/// A loop with barriers runs whole phases. What LLVM would hoist out of it
/// saves next to nothing, and takes up registers in all the other phases.
void keepValuesInPhases(ProgramOp program) {
  MLIRContext *context = program.getContext();
  BoolAttr yes = BoolAttr::get(context, true);
  auto hints = LLVM::LoopAnnotationAttr::get(
      context, {}, {}, {}, {}, {}, LLVM::LoopLICMAttr::get(context, yes, {}),
      {}, {}, {}, {}, {}, {}, {}, {}, {});
  program.walk([&](BarrierOp barrier) {
    for (Operation *op = barrier; op != program; op = op->getParentOp())
      if (isa<scf::ForOp, scf::WhileOp>(op))
        op->setAttr(loopHintsName, hints);
  });
}

struct ConvertToNVVM : vyre::impl::ConvertToNVVMPassBase<ConvertToNVVM> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<unsigned> number =
        parseChip(chip, UnknownLoc::get(&getContext()));
    if (failed(number))
      return signalPassFailure();
    auto programs = llvm::to_vector(module.getOps<ProgramOp>());
    if (programs.empty())
      return;

    OpBuilder b(&getContext());
    Attribute target = NVVM::NVVMTargetAttr::get(
        &getContext(), /*optLevel=*/3, "nvptx64-nvidia-cuda", chip,
        "+ptx" + std::to_string(getPtxVersion(*number)));
    auto kernels = gpu::GPUModuleOp::create(
        b, b.getUnknownLoc(), "vyre_kernels", b.getArrayAttr(target));
    kernels->setAttr(kernelsName, b.getUnitAttr());
    SymbolTable(module).insert(kernels);
    b.setInsertionPointToEnd(kernels.getBody());
    llvm::for_each(programs, keepValuesInPhases);
    for (ProgramOp program : programs)
      if (failed(verifyLibdevice(program)) ||
          failed(NVVMLowering(program).run(b)) ||
          failed(verifyParameterBytes(
              cast<LLVM::LLVMFuncOp>(kernels.getBody()->back()))))
        return signalPassFailure();
  }
};

} // namespace
