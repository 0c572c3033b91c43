//===- Interpreter.cpp - What a program means -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Invocations go in lock step: all that reach an op run it, one after another,
// before any runs the next. So a barrier has nothing to do. Items run in order.
// It knows the ops that the generator makes, and throws on any other.
//
//===----------------------------------------------------------------------===//

#include "RandomPrograms/RandomProgram.h"
#include "Semantics/Combiners.h"
#include "Semantics/Emit.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexAttrs.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <deque>
#include <map>
#include <stdexcept>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

namespace {

struct Fault {
  std::string words;
};

/// A scalar's bits, zero-extended, or a buffer with its length as `bits`.
struct Datum {
  uint64_t bits = 0;
  uint64_t *elements = nullptr;
};

/// A scalar op, looked up once.
struct Computation {
  const Reference *reference;
  Operands operands;
};

Computation lookUp(Operation *op) {
  const Reference *reference = findReference(op->getName().getStringRef());
  if (!reference)
    throw std::logic_error("cannot interpret " +
                           op->getName().getStringRef().str());
  Operands operands;
  if (op->getNumOperands() != 0)
    operands.from = sortOf(op->getOperands().back().getType());
  if (auto integer = op->getAttrOfType<IntegerAttr>("value"))
    operands.x = integer.getValue().getZExtValue();
  if (auto real = op->getAttrOfType<FloatAttr>("value"))
    operands.x = real.getValue().bitcastToAPInt().getZExtValue();
  if (auto predicate = op->getAttrOfType<IntegerAttr>("predicate"))
    operands.variant = predicate.getInt();
  if (auto predicate = op->getAttrOfType<index::IndexCmpPredicateAttr>("pred"))
    operands.variant = static_cast<unsigned>(predicate.getValue());
  return {reference, operands};
}

uint64_t orThrow(Answer answer) {
  if (answer.status == Answer::Known)
    return answer.bits;
  if (answer.fault().empty())
    throw std::logic_error("the program has no specified result");
  throw Fault{std::string(answer.fault())};
}

class Interpreter {
public:
  Interpreter(rt::Dim3 grid, rt::Dim3 workgroup)
      : grid(grid), workgroup(workgroup),
        width(workgroup.x * workgroup.y * workgroup.z),
        invocations(grid.x * grid.y * grid.z * width) {}

  void run(ProgramOp program, std::vector<Contents> &arguments) {
    program->getParentOp()->walk([&](Block *block) {
      for (Value argument : block->getArguments())
        values[argument].resize(invocations);
      for (Operation &op : *block)
        for (Value result : op.getResults())
          values[result].resize(invocations);
    });
    for (auto [argument, contents] :
         llvm::zip_equal(program.getBody()->getArguments(), arguments))
      llvm::fill(values[argument], isa<BufferType>(argument.getType())
                                       ? Datum{contents.size(), contents.data()}
                                       : Datum{contents[0]});
    run(program.getBodyRegion(), llvm::to_vector(llvm::seq(invocations)));
  }

private:
  using Active = ArrayRef<uint32_t>;

  Datum &at(Value value, uint32_t who) {
    return values.find(value)->second[who];
  }
  uint64_t &bits(Value value, uint32_t who = 0) { return at(value, who).bits; }
  uint64_t &element(Value buffer, uint64_t index, uint32_t who) {
    Datum datum = at(buffer, who);
    if (index >= datum.bits)
      throw Fault{"out of bounds"};
    return datum.elements[index];
  }
  Datum allocate(uint64_t length) {
    return {length, memory.emplace_back(length).data()};
  }

  /// All at once, since the two lists may share values.
  void assign(ValueRange to, ValueRange from, Active active) {
    for (uint32_t who : active) {
      SmallVector<Datum, 16> data;
      for (Value value : from)
        data.push_back(at(value, who));
      for (auto [value, datum] : llvm::zip_equal(to, data))
        at(value, who) = datum;
    }
  }
  SmallVector<uint32_t> filter(Active active, Value condition, bool wanted) {
    SmallVector<uint32_t> some;
    llvm::copy_if(active, std::back_inserter(some),
                  [&](uint32_t who) { return bits(condition, who) == wanted; });
    return some;
  }

  /// Gives the operands of the terminator.
  ValueRange run(Block &block, Active active) {
    if (!active.empty())
      for (Operation &op : block.without_terminator())
        run(&op, active);
    return block.back().getOperands();
  }
  ValueRange run(Region &region, Active active) {
    return region.empty() ? ValueRange() : run(region.front(), active);
  }

  void compute(Operation *op, Active active) {
    auto [known, isNew] = computations.try_emplace(op);
    if (isNew)
      known->second = lookUp(op);
    auto [reference, operands] = known->second;
    uint64_t *inputs[] = {&operands.x, &operands.y, &operands.z};
    for (OpResult result : op->getResults()) {
      operands.to = sortOf(result.getType());
      operands.variant += result.getResultNumber();
      for (uint32_t who : active) {
        for (auto [input, value] : llvm::zip(inputs, op->getOperands()))
          *input = bits(value, who);
        bits(result, who) = orThrow((*reference)(operands));
      }
    }
  }

  void run(Operation *op, Active active) {
    if (op->getNumRegions() != 0 || isa<func::CallOp>(op))
      return runControl(op, active);
    // Only an unused buffer is ever poison.
    if (isa<ub::PoisonOp>(op) && isa<BufferType>(op->getResult(0).getType()))
      return;
    if (!isa<VyreDialect>(op->getDialect()) && !isa<arith::SelectOp>(op))
      return compute(op, active);
    auto alloc = dyn_cast<AllocOp>(op);
    if (alloc && alloc.getType().getSpace() == Space::Workgroup) {
      for (uint32_t who : active)
        at(alloc, who) = who % width ? at(alloc, who - 1)
                                     : allocate(*alloc.getType().getLength());
      return;
    }
    for (uint32_t who : active) {
      Datum result = evaluate(op, who);
      if (op->getNumResults() == 0)
        continue;
      if (!isa<BufferType>(op->getResult(0).getType()))
        result.bits &= sortOf(op->getResult(0).getType()).mask();
      at(op->getResult(0), who) = result;
    }
  }

  //===--------------------------------------------------------------------===//
  // Ops with regions
  //===--------------------------------------------------------------------===//

  void runControl(Operation *op, Active active) {
    TypeSwitch<Operation *>(op)
        .Case([&](scf::IfOp branch) {
          for (bool taken : {true, false}) {
            auto some = filter(active, branch.getCondition(), taken);
            assign(op->getResults(), run(op->getRegion(!taken), some), some);
          }
        })
        .Case([&](scf::IndexSwitchOp choice) { runSwitch(choice, active); })
        .Case([&](scf::ExecuteRegionOp) { runBlocks(op, active); })
        .Case([&](func::CallOp call) {
          auto helper = symbols.lookupNearestSymbolFrom<func::FuncOp>(
              op, call.getCalleeAttr());
          assign(helper.getArguments(), op->getOperands(), active);
          assign(op->getResults(), run(helper.getBody(), active), active);
        })
        .Case([&](scf::ForOp loop) { runFor(loop, active); })
        .Case<scf::WhileOp, FixpointOp>(
            [&](Operation *) { runWhile(op, active); })
        .Case([&](SortOp sort) { runSort(sort, active); })
        .Case([&](BucketsOp buckets) { runBuckets(buckets, active); })
        .Case([&](ParallelOpInterface parallel) { runItems(parallel, active); })
        .Default([&](Operation *) {
          assign(op->getResults(), run(op->getRegion(0), active), active);
        });
  }

  void runSwitch(scf::IndexSwitchOp op, Active active) {
    ArrayRef<int64_t> cases = op.getCases();
    for (size_t i = 0; i <= cases.size(); ++i) {
      auto some = llvm::filter_to_vector(active, [&](uint32_t who) {
        return llvm::find(cases, int64_t(bits(op.getArg(), who))) ==
               cases.begin() + i;
      });
      Region &region =
          i < cases.size() ? op.getCaseRegions()[i] : op.getDefaultRegion();
      assign(op.getResults(), run(region, some), some);
    }
  }

  unsigned chooseSuccessor(Operation *jump, uint32_t who) {
    if (auto either = dyn_cast<cf::CondBranchOp>(jump))
      return !bits(either.getCondition(), who);
    if (auto choice = dyn_cast<cf::SwitchOp>(jump))
      for (auto [i, value] :
           llvm::enumerate(choice.getCaseValues()->getValues<APInt>()))
        if (value == bits(choice.getFlag(), who))
          return i + 1;
    return 0;
  }

  /// Invocations that part meet again only at the end, since the generator puts
  /// no barrier between.
  void runBlocks(Operation *op, Active active) {
    llvm::MapVector<Block *, SmallVector<uint32_t>> waiting;
    waiting[&op->getRegion(0).front()].assign(active);
    while (!waiting.empty()) {
      auto [block, some] = waiting.back();
      waiting.pop_back();
      ValueRange given = run(*block, some);
      auto jump = dyn_cast<BranchOpInterface>(block->back());
      if (!jump) {
        assign(op->getResults(), given, some);
        continue;
      }
      for (uint32_t who : some) {
        unsigned number = chooseSuccessor(jump, who);
        Block *next = block->getSuccessor(number);
        assign(next->getArguments(),
               jump.getSuccessorOperands(number).getForwardedOperands(), who);
        waiting[next].push_back(who);
      }
    }
  }

  void runFor(scf::ForOp loop, Active active) {
    Value counter = loop.getInductionVar();
    Sort sort = sortOf(counter.getType());
    assign(counter, Value(loop.getLowerBound()), active);
    assign(loop.getRegionIterArgs(), loop.getInitArgs(), active);
    SmallVector<uint64_t, 1> rounds(invocations);
    for (uint32_t who : active)
      rounds[who] = orThrow(countRounds(
          sort, loop.getUnsignedCmp(), bits(counter, who),
          bits(loop.getUpperBound(), who), bits(loop.getStep(), who)));
    SmallVector<uint32_t> inside(active);
    for (uint64_t round = 0;; ++round) {
      llvm::erase_if(inside,
                     [&](uint32_t who) { return round == rounds[who]; });
      if (inside.empty())
        break;
      assign(loop.getRegionIterArgs(), run(loop.getRegion(), inside), inside);
      for (uint32_t who : inside)
        bits(counter, who) =
            (bits(counter, who) + bits(loop.getStep(), who)) & sort.mask();
    }
    assign(loop.getResults(), loop.getRegionIterArgs(), active);
  }

  void runWhile(Operation *loop, Active active) {
    Region &first = loop->getRegion(0);
    assign(first.getArguments(), loop->getOperands(), active);
    for (SmallVector<uint32_t> inside(active); !inside.empty();) {
      ValueRange next = run(first, inside);
      Value again = next.front();
      next = next.drop_front();
      assign(loop->getResults(), next, inside);
      inside = filter(inside, again, true);
      if (isa<scf::WhileOp>(loop)) {
        assign(loop->getRegion(1).getArguments(), next, inside);
        next = run(loop->getRegion(1), inside);
      }
      assign(first.getArguments(), next, inside);
    }
  }

  bool isSelected(Value mask, uint64_t item) {
    return !mask || (item / 32 < bits(mask) &&
                     (element(mask, item / 32, 0) >> (item % 32) & 1));
  }

  using Numbers = SmallVector<uint64_t>;

  /// Runs a region whose arguments and results are scalars.
  Numbers call(Region &region, ArrayRef<uint64_t> first,
               ArrayRef<uint64_t> rest, Active one) {
    for (auto [argument, number] : llvm::zip_equal(
             region.getArguments(), llvm::concat<const uint64_t>(first, rest)))
      bits(argument) = number;
    return numbersOf(run(region, one));
  }

  Numbers numbersOf(ValueRange scalars) {
    return llvm::map_to_vector(scalars,
                               [&](Value value) { return bits(value); });
  }

  void foldRow(FoldOp op, ValueRange range, Active one) {
    size_t count = op.getKinds().size();
    Numbers results = numbersOf(range.slice(2, count)),
            others = numbersOf(range.drop_front(2 + count));
    for (uint64_t i = bits(range[0]); i < bits(range[1]); ++i)
      for (auto [k, value] :
           llvm::enumerate(call(op.getValueRegion(), i, others, one)))
        results[k] = combine(op.getKind(k), sortOf(range[2 + k].getType()),
                             results[k], value);
    call(op.getBodyRegion(), results, others, one);
  }

  void intersectRows(IntersectOp op, ValueRange range, Active one) {
    Datum own = at(op.getOwnKeys(), 0), other = at(op.getOtherKeys(), 0);
    for (uint64_t partner = bits(range[0]); partner < bits(range[1]);
         ++partner) {
      Numbers row = call(op.getPartnerRegion(), partner,
                         numbersOf(range.drop_front(4)), one);
      for (uint64_t i = bits(range[2]); i < std::min(bits(range[3]), own.bits);
           ++i)
        for (uint64_t j = row[0]; j < std::min(row[1], other.bits); ++j)
          if (own.elements[i] == other.elements[j])
            call(op.getBodyRegion(), {i, j}, ArrayRef(row).drop_front(2), one);
    }
  }

  void runSort(SortOp op, Active one) {
    // Equal keys stay in the order of their insertion.
    std::multimap<uint64_t, Numbers> byKey;
    for (uint64_t item = bits(op.getBegin()); item < bits(op.getEnd()); ++item)
      if (Numbers row = call(op.getKeyRegion(), item, {}, one);
          !op.getBound() || row[0] < bits(op.getBound()))
        byKey.emplace(row[0], row);
    auto rows = llvm::to_vector(llvm::make_second_range(byKey));
    auto keyOf = [](const Numbers &row) { return row[0]; };
    for (auto [place, row] : llvm::enumerate(rows))
      call(op.getBodyRegion(), place, row, one);
    for (uint64_t key = 0; op.getOffsets() && key <= bits(op.getBound()); ++key)
      element(op.getOffsets(), key, 0) =
          std::ranges::lower_bound(rows, key, {}, keyOf) - rows.begin();
    bits(op.getCount()) = rows.size();
  }

  void put(uint64_t item, uint64_t priority) {
    if (priority != ProgramBuilder::notWaiting)
      pending[item] = std::min(pending.emplace(item, ~0u).first->second,
                               std::max(priority, lowest));
  }

  void runBuckets(BucketsOp op, Active one) {
    lowest = 0;
    for (uint64_t item = bits(op.getBegin()); item < bits(op.getEnd()); ++item)
      put(item, call(op.getPriorityRegion(), item, {}, one)[0]);
    while (!pending.empty()) {
      lowest = *llvm::min_element(llvm::make_second_range(pending));
      std::vector<Numbers> rows;
      for (auto [item, priority] : std::exchange(pending, {})) {
        if (priority == lowest)
          rows.push_back(call(op.getRangeRegion(), item, priority, one));
        else
          pending[item] = priority;
      }
      for (ArrayRef<uint64_t> row : rows)
        for (uint64_t i = row[0]; i < row[1]; ++i)
          call(op.getBodyRegion(), i, row.drop_front(2), one);
    }
  }

  void runItems(ParallelOpInterface op, Active one) {
    auto visit = [&](unsigned number, uint64_t first, ValueRange carried) {
      Region &region = op->getRegion(number);
      bits(region.getArgument(0)) = first;
      assign(region.getArguments().drop_front(), carried, one);
      return run(region, one);
    };
    uint64_t sum = 0;
    for (uint64_t item = bits(op.getBegin()); item < bits(op.getEnd());
         ++item) {
      if (!isSelected(op.getMask(), item))
        continue;
      ValueRange given = visit(0, item, {});
      if (auto scan = dyn_cast<ScanOp>(*op)) {
        uint64_t value = bits(given[0]);
        bits(scan.getTotal()) = sum;
        visit(1, item, {Value(scan.getTotal()), given[0]});
        sum = combine(Combiner::Add, sortOf(scan.getType()), sum, value);
      } else if (auto fold = dyn_cast<FoldOp>(*op)) {
        foldRow(fold, given, one);
      } else if (auto rows = dyn_cast<IntersectOp>(*op)) {
        intersectRows(rows, given, one);
      } else if (isa<ExpandOp, FindOp>(op)) {
        for (uint64_t i = bits(given[0]); i < bits(given[1]); ++i) {
          ValueRange matches = visit(1, i, given.drop_front(2));
          if (isa<FindOp>(op) && bits(matches[0])) {
            visit(2, i, given.drop_front(2));
            break;
          }
        }
      }
    }
    if (isa<ScanOp>(op))
      bits(op->getResult(0)) = sum;
  }

  //===--------------------------------------------------------------------===//
  // Other ops, for one invocation
  //===--------------------------------------------------------------------===//

  Datum evaluate(Operation *op, uint32_t who) {
    auto operand = [&](unsigned i) { return bits(op->getOperand(i), who); };
    if (isa<arith::SelectOp>(op))
      return at(op->getOperand(operand(0) ? 1 : 2), who);

    return TypeSwitch<Operation *, Datum>(op)
        .Case(
            [&](AccessOpInterface access) { return Datum{touch(access, who)}; })
        .Case([&](LengthOp) { return Datum{operand(0)}; })
        .Case([&](SliceOp slice) {
          Datum whole = at(slice.getSource(), who);
          uint64_t offset = std::min(operand(1), whole.bits);
          return Datum{std::min(operand(2), whole.bits - offset),
                       whole.elements + offset};
        })
        .Case([&](ScratchOp) { return allocate(operand(0)); })
        .Case([&](AllocOp alloc) {
          return allocate(*alloc.getType().getLength());
        })
        .Case([&](PushOp push) {
          uint64_t slot = element(push.getCounter(), 0, who)++;
          if (slot < bits(push.getQueue(), who))
            element(push.getQueue(), slot, who) = operand(0);
          return Datum();
        })
        .Case([&](ReserveOp reserve) {
          uint64_t &count = element(reserve.getCounter(), 0, who);
          return Datum{std::exchange(count, count + operand(0))};
        })
        .Case([&](PutOp) {
          put(operand(0), operand(1));
          return Datum();
        })
        .Case([&](TrapOp trap) -> Datum {
          throw Fault{"trap: " + trap.getMessage().str()};
        })
        // The generator's requirements hold.
        .Case<BarrierOp, PrefetchOp, RequireOp>(
            [](Operation *) { return Datum(); })
        .Default([&](Operation *) { return Datum{observeLaunch(op, who)}; });
  }

  uint64_t touch(AccessOpInterface op, uint32_t who) {
    uint64_t index = bits(op.getIndex(), who);
    if (isa<BitsetTestOp, BitsetInsertOp, BitsetSetOp>(op)) {
      uint64_t &word = element(op.getBuffer(), index / 32, who);
      bool wasSet = word >> (index % 32) & 1;
      if (isa<BitsetTestOp>(op))
        return wasSet;
      word |= uint64_t(1) << (index % 32);
      return !wasSet;
    }
    uint64_t &cell = element(op.getBuffer(), index, who);
    uint64_t old = cell;
    TypeSwitch<Operation *>(op)
        .Case<StoreOp, AtomicStoreOp>(
            [&](auto store) { cell = bits(store.getValue(), who); })
        .Case<AtomicRmwOp, ReduceOp>([&](auto update) {
          cell = combine(update.getKind(), sortOf(update.getValue().getType()),
                         old, bits(update.getValue(), who));
        })
        .Case([&](AtomicCasOp cas) {
          if (old == bits(cas.getExpected(), who))
            cell = bits(cas.getValue(), who);
        });
    return old;
  }

  /// Ids, sizes and subgroup ops.
  uint64_t observeLaunch(Operation *op, uint32_t who) {
    uint32_t local = who % width, lane = local % 32, first = who - lane;
    uint32_t lanes = std::min(32u, width - (local - lane));
    // An id and a size along an axis, or over all three.
    auto along = [&](uint32_t id, rt::Dim3 size, std::optional<Axis> axis) {
      if (!axis)
        return std::pair(id, size.x * size.y * size.z);
      if (axis == Axis::X)
        return std::pair(id % size.x, size.x);
      return axis == Axis::Y ? std::pair(id / size.x % size.y, size.y)
                             : std::pair(id / size.x / size.y, size.z);
    };
    auto combineLanes = [&](auto op, uint32_t count) {
      uint64_t total = bits(op.getValue(), first);
      for (uint32_t i = 1; i < count; ++i)
        total = combine(op.getKind(), sortOf(op.getType()), total,
                        bits(op.getValue(), first + i));
      return total;
    };
    return TypeSwitch<Operation *, uint64_t>(op)
        .Case<LocalIdOp, WorkgroupIdOp, GlobalIdOp, WorkgroupSizeOp, GridSizeOp,
              GlobalSizeOp>([&](auto id) {
          auto [inner, size] = along(local, workgroup, id.getAxis());
          auto [outer, count] = along(who / width, grid, id.getAxis());
          if (isa<LocalIdOp, WorkgroupSizeOp>(op))
            return isa<LocalIdOp>(op) ? inner : size;
          if (isa<WorkgroupIdOp, GridSizeOp>(op))
            return isa<WorkgroupIdOp>(op) ? outer : count;
          return isa<GlobalIdOp>(op) ? outer * size + inner : count * size;
        })
        .Case([&](IsLeaderOp leader) {
          return (leader.getGroup() == Group::Grid ? who : local) == 0;
        })
        .Case([&](LaneIdOp) { return lane; })
        .Case([&](SubgroupIdOp) { return local / 32; })
        .Case([&](SubgroupSizeOp) { return lanes; })
        .Case([&](SubgroupReduceOp op) { return combineLanes(op, lanes); })
        .Case([&](SubgroupScanOp op) { return combineLanes(op, lane + 1); })
        .Case([&](BallotOp ballot) {
          uint64_t votes = 0;
          for (uint32_t i = 0; i < lanes; ++i)
            votes |= bits(ballot.getPredicate(), first + i) << i;
          return votes;
        })
        .Case([&](ShuffleOp shuffle) {
          return bits(shuffle.getValue(),
                      first + findSource(shuffle.getKind(), lane,
                                         bits(shuffle.getLane(), who), lanes));
        })
        .Default([&](Operation *) -> uint64_t {
          throw std::logic_error("cannot interpret " +
                                 op->getName().getStringRef().str());
        });
  }

  rt::Dim3 grid, workgroup;
  uint32_t width, invocations;
  /// What each value is for each invocation.
  DenseMap<Value, SmallVector<Datum, 1>> values;
  DenseMap<Operation *, Computation> computations;
  SymbolTableCollection symbols;
  std::deque<Contents> memory;
  /// The items of the present buckets, and the priority of their round.
  std::map<uint64_t, uint64_t> pending;
  uint64_t lowest = 0;
};

} // namespace

Outcome vyre::test::interpret(ProgramOp program, ArrayRef<Contents> inputs,
                              rt::Dim3 grid, rt::Dim3 workgroup) {
  std::vector<Contents> arguments = inputs;
  try {
    Interpreter(grid, workgroup).run(program, arguments);
  } catch (const Fault &fault) {
    return {fault.words, {}};
  }
  return {"", std::move(arguments)};
}
