//===- Generator.h - Builds a random program --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Programs are free of races by construction, whatever their data. A scope
// lists arrays that do not overlap, each with a right. Code that runs in
// parallel gets narrower rights than the sequential code around it, under which
// any two of its accesses commute.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_UNITTESTS_RANDOMPROGRAMS_GENERATOR_H
#define VYRE_UNITTESTS_RANDOMPROGRAMS_GENERATOR_H

#include "RandomPrograms/RandomProgram.h"
#include "Semantics/TermMaker.h"
#include "Vyre/Builder/ProgramBuilder.h"

namespace vyre::test {

enum class Right {
  /// Anything.
  Free,
  Read,
  /// Anything, on the element at the scope's key.
  Own,
  /// Updates of one commutative kind, whose results are not used.
  Combine,
  /// Kept for the one op that asks who was first, or for its winner.
  Claim,
};

struct Array {
  AnyBuffer buffer;
  Right right = Right::Free;
  Combiner kind = Combiner::Add;
  /// It has at least this many elements.
  uint32_t leastLength = 0;

  mlir::Type element() const { return buffer.type().getElementType(); }
  bool allowsAtomics() const {
    return buffer.type().getElementBytes() >= 4 &&
           buffer.type().getSpace() != Space::Private;
  }
  bool holdsBits() const { return allowsAtomics() && element().isInteger(32); }
  Bitset bits() const { return {Words(buffer.builder(), buffer)}; }
};

struct AnyQueue {
  AnyBuffer slots;
  Words counter;
  /// Nobody else pushes meanwhile.
  bool isExclusive = true;
};

/// A number that is at most `limit`.
struct Count {
  U32 value;
  uint32_t limit;
};

/// What a branch or a loop hands on: scalars, and then arrays of one type.
struct Carried {
  llvm::SmallVector<mlir::Type> types;
  /// Positions in the context.
  llvm::SmallVector<size_t> arrays;
  uint32_t leastLength = ~0u;
};

/// What the code at one place may use.
struct Context {
  /// None depends on the order of items.
  std::vector<U32> values;
  /// How many of the first values all the items of a parallel op agree on.
  size_t sharedValues = 0;
  std::vector<Array> arrays;
  std::vector<AnyQueue> queues;
  /// A number that no other item has.
  std::optional<U32> key;
  /// The number of items that the enclosing fixpoint carries.
  std::optional<Count> roundSize;
  /// How often the code may run, which keeps programs quick.
  uint64_t runs = 1;
  unsigned depth = 0;
  bool allowsParallelOps = false;
  bool isItem = false;
  bool isWriteFree = false;
};

class Generator {
public:
  Generator(RandomProgram &result, Level level, uint64_t seed);
  void run();

private:
  using Values = ProgramBuilder::Values;
  using Types = llvm::SmallVector<mlir::Type>;
  using AtIndex = llvm::function_ref<void(U32)>;
  using Body = llvm::function_ref<void(Context &)>;
  /// Builds nothing and gives false where the context does not allow it.
  using Maker = bool (Generator::*)(Context &);
  struct Choice {
    unsigned weight;
    Maker make;
  };

  // Generator.cpp: arguments, values and rights.
  void makeOneOf(Context &context, llvm::ArrayRef<Choice> choices);
  U32 addScalar(uint32_t value);
  Array addArray(mlir::Type element, uint32_t length,
                 Access access = Access::ReadWrite);
  AnyQueue addQueue();
  mlir::Type pickElementType();
  /// Of those that Vyre's own ops can carry.
  Types pickTypes(unsigned most);
  Sort pickIntegerSort();
  Combiner pickCombiner(mlir::Type type);
  U32 pick(const Context &context);
  Values pickValues(const Context &context, mlir::TypeRange types);
  mlir::Value pickValue(const Context &context, mlir::Type type);
  U32 pickBelow(const Context &context, uint32_t bound);
  Bool pickCondition(const Context &context);
  std::optional<Array> pickArray(const Context &context,
                                 llvm::function_ref<bool(const Array &)> suits);
  void remember(Context &context, mlir::ValueRange values);
  /// From 1 to `most`.
  unsigned pickLength(unsigned most);
  /// Lowers `limit` so that code that runs so often stays within the budget.
  uint32_t afford(const Context &context, uint32_t limit);
  Count pickCount(const Context &context, uint32_t limit);
  Context nest(const Context &context, uint64_t runs = 1);
  Context enterItems(const Context &context, uint64_t items);
  /// For task or workgroup `number`, which has a part of some arrays to itself.
  Context enterGroup(const Context &context, U32 number, uint64_t groups);

  // Statements.cpp: sequential code.
  void makeStatements(Context &context, unsigned most);
  void makeBody(Context &context, unsigned most);
  void withIndex(const Array &array, U32 index, AtIndex body);
  void withBit(const Array &array, U32 bit, AtIndex body);
  /// Remembers what `body` gives, or zero if it does not run.
  void withElement(Context &context, const Array &array,
                   llvm::function_ref<mlir::Value(U32)> body);
  bool makeArithmetic(Context &context);
  bool makeOddArithmetic(Context &context);
  bool makeLoad(Context &context);
  bool makeStore(Context &context);
  bool makeAtomic(Context &context);
  bool makeCombine(Context &context);
  bool makeBitTest(Context &context);
  bool makeBitUpdate(Context &context);
  bool makeOwnBit(Context &context);
  bool makeClaim(Context &context);
  bool makePush(Context &context);
  bool makeQueueControl(Context &context);
  bool makePrivate(Context &context);
  bool makeViews(Context &context);
  bool makeObservation(Context &context);

  // ControlFlow.cpp: branches and loops, in all their forms.
  using Arm = llvm::function_ref<Values()>;
  using Round = llvm::function_ref<Values(U32, mlir::ValueRange)>;
  Carried pickCarried(const Context &context);
  Values getArrays(const Context &context, const Carried &carried);
  /// New scalars, and `arrays` in their order or rotated.
  Values send(const Context &from, const Carried &carried,
              mlir::ValueRange arrays);
  void receive(Context &into, const Carried &carried, mlir::ValueRange state);
  mlir::Block *addBlock(mlir::Region &region, mlir::TypeRange types = {});
  /// Runs one of several arms.
  Values branch(const Context &context, mlir::TypeRange types, Arm arm);
  Values branchBySwitch(const Context &context, mlir::TypeRange types, Arm arm);
  Values branchByBlocks(const Context &context, mlir::TypeRange types, Arm arm);
  /// Runs at most `rounds.limit + 1` rounds.
  Values repeat(const Context &context, Count rounds, mlir::ValueRange state,
                Round round);
  Values repeatByCounter(const Context &context, Count rounds,
                         mlir::ValueRange state, Round round);
  Values repeatByBlocks(const Context &context, Count rounds,
                        mlir::ValueRange state, Round round);
  bool makeBranch(Context &context);
  bool makeLoop(Context &context);
  bool makeWhile(Context &context);
  bool makeForwardingWhile(Context &context);

  // Faults.cpp
  bool makeFault(Context &context);
  uint32_t pickFaultyRound();
  void makeFaultOp(Context &context);

  // WorkLevel.cpp
  struct ItemSet;
  struct Rows;
  ItemSet pickItems(const Context &context, uint32_t limit);
  Rows pickRows(const Context &context, const ItemSet &items, bool isWriteFree);
  Context enterRegion(mlir::Region &region, const Rows &rows);
  void makeWork(Context &context, unsigned most);
  bool makeParallelOp(Context &context);
  bool makeForall(Context &context);
  void makeStages(Context &context, unsigned stages);
  bool makeExpand(Context &context);
  bool makeFind(Context &context);
  bool makeScan(Context &context);
  bool makeTasks(Context &context);
  bool makeFixpoint(Context &context);
  bool makeScratch(Context &context);
  bool makeQueueVisit(Context &context);
  bool makeRacyBranch(Context &context);

  // Composites.cpp: folds, sorts, buckets, intersections, and rows to raise.
  Types pickFolded(llvm::SmallVectorImpl<Combiner> &kinds);
  mlir::Value pickTerm(const Context &context, mlir::Type type, bool isExact);
  void rememberBits(Context &context, mlir::ValueRange values);
  Words addWords(uint32_t length,
                 llvm::function_ref<uint32_t(uint32_t)> wordAt);
  bool makeFold(Context &context);
  bool makeRowSums(Context &context);
  bool makeRowLoop(Context &context);
  void makeRow(Context &item, Words offsets, uint32_t edges, unsigned branches);
  bool makeSort(Context &context);
  bool makeBuckets(Context &context);
  bool makeIntersect(Context &context);

  // CoreLevel.cpp
  void makeCore(Context &context);
  void makePhases(Context &context, Group group, U32 &own, unsigned most);
  void makePhase(const Context &context, Group group, U32 &own);
  void makeWorkgroupPart(const Context &context, U32 &own);
  void makeSubgroupOp(Context &context);
  template <typename Op>
  U32 pickId();

  RandomProgram &result;
  Random random;
  ProgramBuilder b;
  TermMaker terms;
  /// No statement runs more often than this.
  uint64_t maxRuns;
  /// Arguments, whose values the compiler cannot know.
  U32 zero, small;
  /// Arrays with `Right::Claim` that the current items have put to use.
  llvm::DenseSet<mlir::Value> claimed;
  /// Statements that may still hold others.
  int nestingLeft;
  /// Once these are spent, each body gets only what it must have.
  int statementsLeft;
  bool wantsFault;
  /// At the core level, whether to use what only GPUs have.
  bool needsGpu = false;
};

struct Generator::ItemSet {
  Items items;
  uint32_t limit;
  /// The context of an item, as yet without its number.
  Context inner;
  /// What is taken from an item to give its key.
  uint32_t base = 0;

  Context enter(U32 item) const {
    Context context = inner;
    context.key = item - base;
    context.values.push_back(*context.key);
    return context;
  }
};

/// The first region of an op over rows. It carries the item, then the
/// start of its range, then random values.
struct Generator::Rows {
  std::unique_ptr<mlir::Region> region;
  Types arguments;
  /// The context of an element, as yet without its values.
  Context inner;
  /// All elements are below this.
  uint32_t bound = 0;
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_RANDOMPROGRAMS_GENERATOR_H
