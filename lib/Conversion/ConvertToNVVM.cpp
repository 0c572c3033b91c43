//===- ConvertToNVVM.cpp - Programs become GPU kernels --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/KernelLowering.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTTONVVMPASS
#include "Vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Each chip with the lowest PTX version that it allows, which the oldest
/// drivers accept. With a lower one, LLVM would abort the process.
constexpr std::pair<unsigned, unsigned> chips[] = {
    {75, 63}, {80, 70},  {86, 71},  {87, 74},  {88, 90},  {89, 78},
    {90, 78}, {100, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

FailureOr<unsigned> vyre::parseChip(StringRef chip, Location loc) {
  SmallVector<std::string> names;
  for (auto [number, version] : chips)
    if (names.emplace_back("sm_" + std::to_string(number)) == chip)
      return number;
  return emitError(loc, "expected a chip among ")
         << llvm::join(names, ", ") << ", found '" << chip << "'";
}

std::string vyre::getChipFor(unsigned number) {
  unsigned best = chips[0].first;
  for (unsigned known : llvm::make_first_range(chips))
    if (known <= number)
      best = known;
  return "sm_" + std::to_string(best);
}

namespace {

class NVVMLowering : public KernelLowering {
public:
  using KernelLowering::KernelLowering;

private:
  unsigned getAddressSpace(Space space) const override {
    constexpr unsigned global = 1, shared = 3, generic = 0;
    return space == Space::Global      ? global
           : space == Space::Workgroup ? shared
                                       : generic;
  }

  StringRef getSyncScope(Scope scope) const override {
    return scope == Scope::Workgroup ? "block"
           : scope == Scope::Device  ? "device"
                                     : "";
  }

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
      function->setAttr(NVVM::NVVMDialect::getMaxntidAttrName(),
                        at.getDenseI32ArrayAttr(maxWorkgroupInvocations));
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
  SmallVector<Value> enter(OpBuilder &b, LLVM::LLVMFuncOp, TypeRange) override {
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
    auto store = LLVM::StoreOp::create(b, loc, site,
                                       addressOf(rt::abi::FaultSiteWord), 4);
    store.setOrdering(LLVM::AtomicOrdering::monotonic);
    store.setSyncscope(getSyncScope(Scope::Device));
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
        /*alignment=*/8, getAddressSpace(Space::Workgroup));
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
      return b.u32(subgroupLanes);
    auto [id, size] = locate(b, Group::Workgroup, std::nullopt);
    return min(size - (id & ~(subgroupLanes - 1)), subgroupLanes);
  }

  template <typename Op>
  Value lowerId(ProgramBuilder &b, Op op) {
    auto [local, width] = locate(b, Group::Workgroup, op.getAxis());
    auto [workgroup, count] = locate(b, Group::Grid, op.getAxis());
    return selectId(op, local, width, workgroup, count);
  }

  //===--------------------------------------------------------------------===//
  // Subgroups and atomics
  //===--------------------------------------------------------------------===//

  /// A `*.sync` instruction waits for every lane in its mask.
  U32 getMembers(ProgramBuilder &b) {
    return ~0u >> (subgroupLanes - getSubgroupSize(b));
  }

  Value lowerShuffle(ProgramBuilder &b, ShuffleOp op) {
    using enum NVVM::ShflKind;
    // In the order of `Shuffle`.
    constexpr NVVM::ShflKind kinds[] = {idx, up, down, bfly};
    U32 last = getSubgroupSize(b) - 1;
    U32 lane = U32(b, op.getLane()) & (subgroupLanes - 1);
    if (op.getKind() == Shuffle::Index && !program.hasWholeSubgroups())
      lane = min(lane, last);
    return b.make<NVVM::ShflOp>(
        b.getI32Type(), getMembers(b), op.getValue(), lane,
        op.getKind() == Shuffle::Up ? b.u32(0) : last,
        kinds[static_cast<size_t>(op.getKind())], UnitAttr());
  }

  Value lowerReduce(ProgramBuilder &b, SubgroupReduceOp op) {
    using enum NVVM::ReduxKind;
    // In the order of `Combiner`.
    constexpr NVVM::ReduxKind kinds[] = {ADD,  AND,  OR,  XOR,
                                         UMIN, UMAX, MIN, MAX};
    return b.make<NVVM::ReduxOp>(b.getI32Type(), op.getValue(),
                                 kinds[static_cast<size_t>(op.getKind())],
                                 getMembers(b));
  }

  /// LLVM drops the ordering and the scope of an `atomicrmw` without a word.
  Value assembleRmw(ProgramBuilder &b, AtomicRmwOp op) {
    // In the orders of `Combiner`, `Ordering` and `Scope`.
    constexpr StringLiteral kinds[] = {"add.u", "and.b", "or.b",
                                       "xor.b", "min.u", "max.u",
                                       "min.s", "max.s", "exch.b"};
    constexpr StringLiteral orderings[] = {"relaxed", "acquire", "release",
                                           "acq_rel", "acq_rel"};
    constexpr StringLiteral scopes[] = {"cta", "gpu", "sys"};
    Type type = op.getType();
    unsigned bits = type.getIntOrFloatBitWidth();
    bool isFloat = isa<FloatType>(type);
    StringRef kind = isFloat && op.getKind() == Combiner::Add
                         ? "add.f"
                         : kinds[static_cast<size_t>(op.getKind())];
    StringRef scope = scopes[static_cast<size_t>(op.getScope())];
    StringRef reg =
        isFloat ? (bits == 32 ? "f" : "d") : (bits == 32 ? "r" : "l");
    // Without a result, the thread need not wait for an answer.
    bool isReduction = op->use_empty() && op.getKind() != Combiner::Exchange &&
                       (op.getOrdering() == Ordering::Relaxed ||
                        op.getOrdering() == Ordering::Release);
    bool isShared = op.getBuffer().getType().getSpace() == Space::Workgroup;

    std::string text = llvm::formatv(
        "{0}.{1}.{2}.{3}.{4}{5} {6};", isReduction ? "red" : "atom",
        orderings[static_cast<size_t>(op.getOrdering())], scope,
        isShared ? "shared" : "global", kind, bits,
        isReduction ? "[$0], $1" : "$0, [$1], $2");
    if (op.getOrdering() == Ordering::SeqCst)
      text = ("fence.sc." + scope + "; " + text).str();
    std::string constraints = llvm::formatv(
        "{0}l,{1},~{{memory}", isReduction ? "" : "=" + reg.str() + ",", reg);
    auto assembly = b.make<LLVM::InlineAsmOp>(
        isReduction ? Type() : type,
        ValueRange{getAddress(b, op.getBuffer(), op.getIndex()), op.getValue()},
        StringRef(text), StringRef(constraints), /*has_side_effects=*/true,
        /*is_align_stack=*/false, LLVM::TailCallKind::None,
        LLVM::AsmDialectAttr(), ArrayAttr());
    return isReduction ? Value(op.getValue()) : assembly.getRes();
  }

  /// In global memory, the instruction that adds `f32` flushes subnormal
  /// numbers. With an addend of 2^-101 or more, those round away in any case.
  Value lowerRmw(ProgramBuilder &b, AtomicRmwOp op) {
    if (!op.getType().isF32() || op.getKind() != Combiner::Add ||
        op.getBuffer().getType().getSpace() != Space::Global)
      return assembleRmw(b, op);
    U32 bits(b, b.make<arith::BitcastOp>(b.getI32Type(), op.getValue()));
    using Values = ProgramBuilder::Values;
    return b.chooseValues(((bits >> 23) & 255) >= 127 - 101,
                          [&] { return Values{assembleRmw(b, op)}; },
                          [&] { return Values{addBySwapping(b, op)}; })[0];
  }

  void lowerSpecific(ProgramBuilder &b, Operation *op) override {
    auto give = [&](Value value) { replace(op, value); };
    TypeSwitch<Operation *>(op)
        .Case<LocalIdOp, WorkgroupIdOp, GlobalIdOp, WorkgroupSizeOp, GridSizeOp,
              GlobalSizeOp>([&](auto id) { give(lowerId(b, id)); })
        .Case([&](IsLeaderOp leader) {
          U32 id = getLocalId(b);
          if (leader.getGroup() == Group::Grid)
            id = id | locate(b, Group::Grid, std::nullopt).first;
          give(id == 0);
        })
        .Case([&](LaneIdOp) { give(getLocalId(b) % subgroupLanes); })
        .Case([&](SubgroupIdOp) { give(getLocalId(b) / subgroupLanes); })
        .Case([&](SubgroupSizeOp) { give(getSubgroupSize(b)); })
        .Case([&](BallotOp ballot) {
          give(b.make<NVVM::VoteSyncOp>(b.getI32Type(), getMembers(b),
                                        ballot.getPredicate(),
                                        NVVM::VoteSyncKind::ballot));
        })
        .Case([&](SubgroupBarrierOp) {
          b.make<NVVM::SyncWarpOp>(Value(getMembers(b)));
          op->erase();
        })
        .Case([&](ShuffleOp shuffle) {
          if (shuffle.getType().isInteger(32))
            give(lowerShuffle(b, shuffle));
        })
        .Case([&](SubgroupReduceOp reduce) {
          if (reduce.getType().isInteger(32))
            give(lowerReduce(b, reduce));
        })
        .Case([&](AtomicRmwOp rmw) { give(lowerRmw(b, rmw)); })
        .Case([&](PauseOp pause) {
          b.make<NVVM::NanosleepOp>(pause.getNanoseconds());
          op->erase();
        })
        .Case([&](PrefetchOp) { op->erase(); })
        .Case([&](BarrierOp barrier) {
          if (barrier.getGroup() == Group::Grid)
            return;
          b.make<NVVM::Barrier0Op>();
          op->erase();
        });
  }

  LLVM::LLVMFuncOp function;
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

    unsigned version = llvm::find_if(chips, [&](auto entry) {
                         return entry.first == *number;
                       })->second;
    OpBuilder b(&getContext());
    Attribute target = NVVM::NVVMTargetAttr::get(
        &getContext(), /*optLevel=*/3, "nvptx64-nvidia-cuda", chip,
        "+ptx" + std::to_string(version));
    auto kernels = gpu::GPUModuleOp::create(
        b, b.getUnknownLoc(), "vyre_kernels", b.getArrayAttr(target));
    SymbolTable(module).insert(kernels);
    b.setInsertionPointToEnd(kernels.getBody());
    llvm::for_each(programs, keepValuesInPhases);
    for (ProgramOp program : programs)
      if (failed(
              verifyAllocated(program, Space::Workgroup, maxWorkgroupBytes)) ||
          failed(NVVMLowering(program).run(b)) ||
          failed(verifyParameterBytes(
              cast<LLVM::LLVMFuncOp>(kernels.getBody()->back()))))
        return signalPassFailure();
  }
};

} // namespace
