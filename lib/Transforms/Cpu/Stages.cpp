//===- Stages.cpp - Items that take turns, for the CPU --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/Stages.h"
#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// So many items take about as long as a cache miss.
constexpr uint32_t stageLag = 24;
/// For each item of a batch, which leaves most private memory to others.
constexpr unsigned maxKeptBytes = 128;

/// The branch that ends `block`, if it leads to a prefetch.
static scf::IfOp findPrefetchingBranch(Block &block) {
  scf::IfOp branch = findFinalBranch(block);
  return branch && (!branch.thenBlock()->getOps<PrefetchOp>().empty() ||
                    findPrefetchingBranch(*branch.thenBlock()))
             ? branch
             : nullptr;
}

static Values findAccessed(Operation *root) {
  Values buffers;
  root->walk([&](Operation *op) {
    forEachAccess(op, [&](Value buffer, bool) { buffers.push_back(buffer); });
  });
  return buffers;
}

static bool isPrivate(Value buffer) {
  return cast<BufferType>(buffer.getType()).getSpace() == Space::Private;
}

/// Whether a step or two give `value` from one other value of the item, as with
/// the fields of a row. Taking them again costs less than keeping the result.
static bool isCheap(Value value, ForallOp forall) {
  constexpr unsigned steps = 2;
  auto isStep = [&](Operation *op) {
    return isa_and_present<arith::AddIOp, arith::MulIOp, arith::ShLIOp>(op) &&
           forall->isAncestor(op) &&
           isDefinedOutside(op->getOperand(1), forall);
  };
  unsigned taken = 0;
  for (; taken <= steps && isStep(value.getDefiningOp()); ++taken)
    value = value.getDefiningOp()->getOperand(0);
  return taken != 0 && taken <= steps;
}

void Stages::cut(Block &block) {
  scf::IfOp branch = findPrefetchingBranch(block);
  // Earlier passes update a thread's own memory in several ops, such as a push
  // and its flush. No other item may run between those.
  Values awaited, inUse;
  stages.emplace_back();
  for (Operation &op : block.without_terminator()) {
    if (&op == branch) {
      stages.back().condition = branch.getCondition();
      return cut(*branch.thenBlock());
    }
    Values accessed = findAccessed(&op);
    auto accessesAny = [&](ArrayRef<Value> buffers) {
      return std::ranges::find_first_of(accessed, buffers) != accessed.end();
    };
    if (accessesAny(awaited) && !accessesAny(inUse)) {
      awaited.clear();
      inUse.clear();
      stages.emplace_back();
    }
    if (auto prefetch = dyn_cast<PrefetchOp>(op))
      awaited.push_back(prefetch.getBuffer());
    if (op.getNumRegions() == 0)
      llvm::copy_if(accessed, std::back_inserter(inUse), isPrivate);
    stages.back().ops.push_back(&op);
  }
}

Stages::Stages(ForallOp forall) : item(forall.getBodyRegion().getArgument(0)) {
  cut(forall.getBodyRegion().front());
  llvm::SetVector<Value> needed;
  auto need = [&](Value value) {
    if (value && !isDefinedOutside(value, forall))
      needed.insert(value);
  };
  for (Stage &stage : llvm::reverse(stages)) {
    stage.kept.assign(needed.begin(), needed.end());
    need(stage.condition);
    for (Operation *root : llvm::reverse(stage.ops)) {
      root->walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          if (isDefinedOutside(operand, root))
            need(operand);
      });
      for (Value result : root->getResults())
        needed.remove(result);
    }
    for (Value value : llvm::to_vector(needed))
      while (isCheap(value, forall)) {
        stage.ops.insert(stage.ops.begin(), value.getDefiningOp());
        needed.remove(value);
        need(value = value.getDefiningOp()->getOperand(0));
      }
  }
}

bool Stages::reserve(Columns &columns) const {
  Columns wanted;
  DenseSet<Value> seen;
  for (const Stage &stage : stages)
    for (Value value : stage.kept)
      wanted[value.getType()] += seen.insert(value).second;
  for (auto [type, count] : columns)
    wanted[type] = std::max(wanted[type], count);
  unsigned bytes = 0;
  for (auto [type, count] : wanted)
    bytes += count * (type.isIndex()
                          ? 8
                          : llvm::divideCeil(type.getIntOrFloatBitWidth(), 8));
  if (bytes > maxKeptBytes)
    return false;
  columns = std::move(wanted);
  return true;
}

std::optional<Stages> Stages::find(ForallOp forall, Columns &columns) {
  if (Stages(forall).stages.size() == 1)
    return std::nullopt;
  hoistInvariants(forall.getBodyRegion());
  Stages found(forall);
  auto keepsBuffer = [](const Stage &stage) {
    return llvm::any_of(ValueRange(stage.kept).getTypes(),
                        [](Type type) { return !type.isIntOrIndexOrFloat(); });
  };
  if (holds<AllocOp>(forall) || llvm::any_of(found.stages, keepsBuffer)) {
    remarkDeclined(forall, "prefetch", "an item has a buffer of its own");
    return std::nullopt;
  }
  if (!found.reserve(columns)) {
    remarkDeclined(forall, "prefetch", "items keep too many values");
    return std::nullopt;
  }
  remarkDone(forall, "prefetch",
             "a batch of items runs in " + Twine(found.stages.size()) +
                 " stages");
  return found;
}

namespace {
/// The items of a batch that are left, with a row of kept values each.
class Batch {
public:
  Batch(ProgramBuilder &b, Pool &pool)
      : b(b), pool(pool), count(pool.takeWords(b, "batch_count", 1)) {}

  U32 size() const { return count[0]; }
  /// Rows that are appended from now on overwrite the present ones.
  void restart() { count.store(0, 0); }

  void load(U32 row, ValueRange values, IRMapping &mapping) {
    for (Value value : values)
      mapping.map(value, columns[value]->load(row)[0]);
  }
  /// Stores those of `values` that the row does not hold yet.
  void extend(U32 row, ValueRange values, const IRMapping &mapping) {
    for (Value value : values)
      if (!columns.contains(value))
        store(row, value, mapping);
  }
  /// Has no branch.
  void appendIf(Bool condition, ValueRange values, const IRMapping &mapping) {
    U32 row = size();
    for (Value value : values)
      store(row, value, mapping);
    count.store(0, row + condition.to<uint32_t>());
  }

private:
  void store(U32 row, Value value, const IRMapping &mapping) {
    std::unique_ptr<Table> &column = columns[value];
    if (!column)
      column = std::make_unique<Table>(b, value.getType(), pool, "kept",
                                       Stages::batchItems);
    column->store(row, mapping.lookup(value));
  }

  ProgramBuilder &b;
  Pool &pool;
  Words count;
  DenseMap<Value, std::unique_ptr<Table>> columns;
};
} // namespace

void Stages::run(
    ProgramBuilder &b, Pool &pool,
    function_ref<void(function_ref<void(U32)>)> forEachItem) const {
  Batch batch(b, pool);
  auto runStage = [&](const Stage &stage, U32 row, IRMapping &mapping) {
    for (Operation *op : stage.ops)
      b.clone(*op, mapping);
    if (stage.condition)
      batch.appendIf({b, mapping.lookupOrDefault(stage.condition)}, stage.kept,
                     mapping);
    else
      batch.extend(row, stage.kept, mapping);
  };

  // A first stage without a condition joins the next loop, which needs a list.
  bool isFilter = static_cast<bool>(stages.front().condition);
  ValueRange kept = isFilter ? ValueRange(stages.front().kept) : item;
  batch.restart();
  forEachItem([&](U32 number) {
    IRMapping mapping;
    mapping.map(item, Value(number));
    if (isFilter)
      runStage(stages.front(), {}, mapping);
    else
      batch.appendIf(b.boolean(true), item, mapping);
  });

  // Up to the next condition, stages share a loop, each some rows behind the
  // one before. A loop of prefetches alone would see most of them dropped.
  for (auto rest = ArrayRef(stages).drop_front(isFilter); !rest.empty();) {
    size_t unconditional =
        rest.drop_back()
            .take_until([](const Stage &stage) { return !!stage.condition; })
            .size();
    U32 rows = batch.size(), lag = min(rows, stageLag);
    batch.restart();
    b.loop({b.u32(0), rows + lag * unconditional}, [&](U32 row) {
      for (const Stage &stage : rest.take_front(unconditional + 1)) {
        b.when(row < rows, [&] {
          IRMapping mapping;
          batch.load(row, kept, mapping);
          runStage(stage, row, mapping);
        });
        kept = stage.kept;
        row = row - lag;
      }
    });
    rest = rest.drop_front(unconditional + 1);
  }
}
