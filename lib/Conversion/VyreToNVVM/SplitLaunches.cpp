//===- SplitLaunches.cpp - Grid barriers end launches ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   entry:    what can be computed anew; restore memory; switch (resume point)
//   barrier:  save the live values; go to exit with the barrier's number
//   resume:   restore the live values; go on after the barrier
//   exit:     save memory; the leader stores the number, or 0 at the end
//
// The scratch buffer holds the memory of each workgroup, and then each saved
// word for all invocations in turn.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Conversion/Passes.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/Analysis/Liveness.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/Matchers.h"

namespace vyre {
#define GEN_PASS_DEF_SPLITLAUNCHESPASS
#include "Vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

namespace {

class Splitter {
public:
  explicit Splitter(LLVM::LLVMFuncOp function)
      : function(function), b(function.getLoc(), function.getContext()),
        i32(b.getI32Type()), i64(b.getI64Type()) {}

  void run(ArrayRef<BarrierOp> barriers) {
    addParameters();
    Block *entry = &function.front();
    Block *start = entry->splitBlock(entry->begin());
    hoistInto(entry);
    b.setInsertionPointToEnd(entry);
    auto toStart = LLVM::BrOp::create(b, start);
    SmallVector<Block *> continuations;
    for (BarrierOp barrier : barriers) {
      Block *before = barrier->getBlock();
      continuations.push_back(before->splitBlock(barrier->getNextNode()));
      b.setInsertionPointToEnd(before);
      LLVM::BrOp::create(b, continuations.back());
    }
    SmallVector<SmallVector<Value>> live = findLiveValues(continuations);

    b.setInsertionPoint(toStart);
    findMemory();
    locate();
    SmallVector<SmallVector<LLVM::AllocaOp>> slots;
    for (ArrayRef<Value> values : live)
      slots.push_back(llvm::map_to_vector(
          values, [&](Value value) { return demote(value, toStart); }));
    toStart.erase();

    Block *exit = buildExit();
    SmallVector<Block *> resumes;
    SmallVector<int32_t> numbers;
    for (auto [barrier, continuation, saved] :
         llvm::zip(llvm::to_vector(barriers), continuations, slots)) {
      numbers.push_back(numbers.size() + 1);
      Block *block = barrier->getBlock();
      block->getTerminator()->erase();
      barrier.erase();
      b.setInsertionPointToEnd(block);
      transfer(saved, privateWords, Direction::Save);
      LLVM::BrOp::create(b, constant(i32, numbers.back()), exit);

      resumes.push_back(b.createBlock(continuation));
      transfer(saved, privateWords, Direction::Restore);
      LLVM::BrOp::create(b, continuation);
    }

    b.setInsertionPointToEnd(entry);
    transferMemory(Direction::Restore);
    NVVM::Barrier0Op::create(b);
    LLVM::SwitchOp::create(b, function.getArguments().back(), start,
                           ValueRange(), numbers, resumes,
                           SmallVector<ValueRange>(resumes.size()));
    function->setAttr(vyre::detail::savedWordsName,
                      b.getDenseI64ArrayAttr({invocationWords, sharedWords}));
  }

private:
  enum class Direction { Save, Restore };

  /// One more scratch buffer before the status block, and the resume point.
  void addParameters() {
    unsigned statusPosition = function.getNumArguments() - 2;
    Block &entry = function.front();
    Type pointer = entry.getArgument(statusPosition).getType();
    status = entry.getArgument(statusPosition);
    scratch = entry.insertArgument(statusPosition, pointer, b.getLoc());
    entry.insertArgument(statusPosition + 1, i32, b.getLoc());
    entry.addArgument(i32, b.getLoc());
    function.setFunctionType(
        LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                    llvm::to_vector(entry.getArgumentTypes())));
  }

  /// What depends only on parameters and ids need not be saved.
  void hoistInto(Block *entry) {
    function.walk([&](Operation *op) {
      bool isSafe =
          isa<LLVM::AllocaOp>(op) ||
          (isPure(op) && !op->hasTrait<OpTrait::IsTerminator>() &&
           !isa<LLVM::UDivOp, LLVM::SDivOp, LLVM::URemOp, LLVM::SRemOp>(op));
      if (isSafe && llvm::all_of(op->getOperands(), [&](Value operand) {
            return operand.getParentBlock() == entry;
          }))
        op->moveBefore(entry, entry->end());
    });
  }

  SmallVector<SmallVector<Value>> findLiveValues(ArrayRef<Block *> blocks) {
    // In program order, which the sets of the analysis do not keep.
    SmallVector<Value> all;
    for (Block &block : llvm::drop_begin(function.getBody())) {
      llvm::append_range(all, block.getArguments());
      for (Operation &op : block)
        llvm::append_range(all, op.getResults());
    }
    Liveness liveness(function);
    return llvm::map_to_vector(blocks, [&](Block *block) {
      return SmallVector<Value>(llvm::filter_to_vector(all, [&](Value value) {
        return liveness.getLiveIn(block).contains(value);
      }));
    });
  }

  /// Passes `value` through memory, so that it can have a second definition.
  /// LLVM puts it back into registers.
  LLVM::AllocaOp demote(Value value, Operation *endOfEntry) {
    LLVM::AllocaOp &slot = demoted[value];
    if (slot)
      return slot;
    b.setInsertionPoint(endOfEntry);
    slot = LLVM::AllocaOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                  value.getType(), constant(i32, 1), 8);
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      b.setInsertionPoint(use.getOwner());
      use.set(LLVM::LoadOp::create(b, value.getType(), slot));
    }
    b.setInsertionPointAfterValue(value);
    LLVM::StoreOp::create(b, value, slot);
    return slot;
  }

  void findMemory() {
    for (Operation &op : function.front()) {
      if (auto alloca = dyn_cast<LLVM::AllocaOp>(op)) {
        privateMemory.push_back(alloca);
        privateWords += getWords(alloca);
      } else if (auto address = dyn_cast<LLVM::AddressOfOp>(op)) {
        SymbolTableCollection symbols;
        int64_t words =
            cast<LLVM::LLVMArrayType>(address.getGlobal(symbols).getType())
                .getNumElements();
        sharedMemory.emplace_back(address, words);
        sharedWords += words;
      }
    }
  }

  Value constant(Type type, int64_t value) {
    return LLVM::ConstantOp::create(b, type, value);
  }
  Value add(Value x, Value y) { return LLVM::AddOp::create(b, x, y); }
  Value multiply(Value x, Value y) { return LLVM::MulOp::create(b, x, y); }
  Value element(Value base, Type type, Value index) {
    return LLVM::GEPOp::create(b, base.getType(), type, base, index);
  }

  template <typename... Registers>
  std::array<Value, 3> read() {
    return {LLVM::ZExtOp::create(b, i64, Registers::create(b, i32))...};
  }
  std::pair<Value, Value> linearize(std::array<Value, 3> ids,
                                    std::array<Value, 3> sizes) {
    Value row = add(multiply(ids[2], sizes[1]), ids[1]);
    Value id = add(multiply(row, sizes[0]), ids[0]);
    return {id, multiply(multiply(sizes[0], sizes[1]), sizes[2])};
  }
  void locate() {
    using namespace NVVM;
    Value gridSize;
    auto threads = read<ThreadIdXOp, ThreadIdYOp, ThreadIdZOp>();
    std::tie(localId, workgroupSize) =
        linearize(threads, read<BlockDimXOp, BlockDimYOp, BlockDimZOp>());
    auto blocks = read<BlockIdXOp, BlockIdYOp, BlockIdZOp>();
    std::tie(workgroupId, gridSize) =
        linearize(blocks, read<GridDimXOp, GridDimYOp, GridDimZOp>());
    globalId = add(multiply(workgroupId, workgroupSize), localId);
    globalSize = multiply(gridSize, workgroupSize);
    ownWords =
        element(scratch, i64,
                add(multiply(gridSize, constant(i64, sharedWords)), globalId));
  }

  static int64_t getLength(LLVM::AllocaOp alloca) {
    APInt length;
    matchPattern(alloca.getArraySize(), m_ConstantInt(&length));
    return length.getZExtValue();
  }
  /// Calls `visit` with each scalar in `type`, and the indexes that lead to it.
  static void
  forEachScalar(Type type, SmallVector<LLVM::GEPArg> path,
                function_ref<void(Type, ArrayRef<LLVM::GEPArg>)> visit) {
    SmallVector<Type> parts;
    if (auto fields = dyn_cast<LLVM::LLVMStructType>(type))
      parts.assign(fields.getBody());
    else if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
      parts.assign(array.getNumElements(), array.getElementType());
    else if (auto vector = dyn_cast<VectorType>(type))
      parts.assign(vector.getNumElements(), vector.getElementType());
    else
      return visit(type, path);
    path.emplace_back(0);
    for (auto [i, part] : llvm::enumerate(parts)) {
      path.back() = LLVM::GEPArg(int32_t(i));
      forEachScalar(part, path, visit);
    }
  }
  /// One for each scalar.
  static int64_t getWords(LLVM::AllocaOp alloca) {
    int64_t words = 0;
    forEachScalar(alloca.getElemType(), {},
                  [&](Type, auto) { words += getLength(alloca); });
    return words;
  }

  void move(Type type, Value place, Value saved, Direction direction) {
    if (direction == Direction::Restore)
      std::swap(place, saved);
    LLVM::StoreOp::create(b, LLVM::LoadOp::create(b, type, place), saved);
  }

  /// A loop over 64-bit counters, which leaves `b` after it.
  void loop(Value begin, int64_t end, Value step,
            function_ref<void(Value)> body) {
    Block *before = b.getBlock();
    Region::iterator next = std::next(before->getIterator());
    Block *test = b.createBlock(before->getParent(), next, i64, b.getLoc());
    Block *inside = b.createBlock(before->getParent(), next);
    Block *after = b.createBlock(before->getParent(), next);
    Value counter = test->getArgument(0);
    b.setInsertionPointToEnd(before);
    LLVM::BrOp::create(b, begin, test);
    b.setInsertionPointToEnd(test);
    LLVM::CondBrOp::create(b,
                           LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ult,
                                                counter, constant(i64, end)),
                           inside, after);
    b.setInsertionPointToEnd(inside);
    body(counter);
    LLVM::BrOp::create(b, add(counter, step), test);
    b.setInsertionPointToEnd(after);
  }

  /// Moves `allocas` to or from this invocation's words from `first` on.
  void transfer(ArrayRef<LLVM::AllocaOp> allocas, int64_t first,
                Direction direction) {
    for (LLVM::AllocaOp alloca : allocas) {
      int64_t length = getLength(alloca);
      forEachScalar(
          alloca.getElemType(), {0},
          [&](Type type, ArrayRef<LLVM::GEPArg> path) {
            auto moveOne = [&](Value i) {
              Value place = LLVM::GEPOp::create(
                  b, alloca.getType(), alloca.getElemType(),
                  element(alloca, alloca.getElemType(), i), path);
              Value word = multiply(add(constant(i64, first), i), globalSize);
              move(type, place, element(ownWords, i64, word), direction);
            };
            if (length == 1)
              moveOne(constant(i64, 0));
            else
              loop(constant(i64, 0), length, constant(i64, 1), moveOne);
            first += length;
          });
    }
    invocationWords = std::max(invocationWords, first);
  }

  /// The scratch buffer starts as zeros, so the first launch restores too.
  void transferMemory(Direction direction) {
    transfer(privateMemory, 0, direction);
    Value saved = element(scratch, i64,
                          multiply(workgroupId, constant(i64, sharedWords)));
    for (auto [address, words] : sharedMemory) {
      loop(localId, words, workgroupSize, [&](Value i) {
        move(i64, element(address, i64, i), element(saved, i64, i), direction);
      });
      saved = element(saved, i64, constant(i64, words));
    }
  }

  /// Gives the block that takes the next resume point and ends the launch.
  Block *buildExit() {
    SmallVector<LLVM::ReturnOp> returns(function.getOps<LLVM::ReturnOp>());
    Region &body = function.getBody();
    Block *exit = b.createBlock(&body, body.end(), i32, b.getLoc());
    NVVM::Barrier0Op::create(b);
    transferMemory(Direction::Save);
    loop(globalId, 1, globalSize, [&](Value) {
      LLVM::StoreOp::create(
          b, exit->getArgument(0),
          element(status, i32, constant(i64, rt::abi::ResumeWord)));
    });
    LLVM::ReturnOp::create(b, ValueRange());
    for (LLVM::ReturnOp op : returns) {
      b.setInsertionPoint(op);
      LLVM::BrOp::create(b, constant(i32, 0), exit);
      op.erase();
    }
    return exit;
  }

  LLVM::LLVMFuncOp function;
  ImplicitLocOpBuilder b;
  Type i32, i64;
  Value scratch, status, ownWords;
  Value localId, workgroupId, globalId, workgroupSize, globalSize;
  DenseMap<Value, LLVM::AllocaOp> demoted;
  SmallVector<LLVM::AllocaOp> privateMemory;
  SmallVector<std::pair<Value, int64_t>> sharedMemory;
  int64_t privateWords = 0, invocationWords = 0, sharedWords = 0;
};

/// Whether `function` has the parameters and the memory of a converted program.
bool isConvertedProgram(LLVM::LLVMFuncOp function) {
  ArrayRef<Type> types = function.getArgumentTypes();
  if (types.size() < 2 || !isa<LLVM::LLVMPointerType>(types[types.size() - 2]))
    return false;
  SymbolTableCollection symbols;
  auto isKnown = [&](Operation *op) {
    if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
      return WalkResult(
          success(matchPattern(alloca.getArraySize(), m_Constant())));
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op)) {
      LLVM::GlobalOp global = address.getGlobal(symbols);
      return WalkResult(
          success(global && isa<LLVM::LLVMArrayType>(global.getType())));
    }
    return WalkResult::advance();
  };
  return !function.walk(isKnown).wasInterrupted();
}

struct SplitLaunches : vyre::impl::SplitLaunchesPassBase<SplitLaunches> {
  void runOnOperation() override {
    getOperation().walk([&](LLVM::LLVMFuncOp function) {
      SmallVector<BarrierOp> barriers(function.getOps<BarrierOp>());
      if (barriers.empty())
        return;
      if (isConvertedProgram(function))
        return Splitter(function).run(barriers);
      function.emitOpError("must come from --vyre-convert-to-nvvm");
      signalPassFailure();
    });
  }
};

} // namespace
