//===- ProgramBuilder.h - Builds programs -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   ProgramBuilder b(module, "square");
//   Words data = b.buffer<uint32_t>("data", Access::ReadWrite);
//   b.forall(data.size(), [&](U32 i) { data.store(i, data[i] * data[i]); });
//   mlir::FailureOr<ProgramOp> program = b.finish();
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BUILDER_PROGRAMBUILDER_H
#define VYRE_BUILDER_PROGRAMBUILDER_H

#include "Vyre/Builder/Buffer.h"

#include <tuple>

namespace vyre {

namespace detail {
/// Callbacks give and take one typed value, a tuple of them, or an aggregate
/// whose `fields()` is such a tuple.
template <typename T>
concept HasFields = requires(T value) { value.fields(); };

template <typename... Ts>
std::tuple<Ts...> asTuple(std::tuple<Ts...> values) {
  return values;
}
template <typename T>
std::tuple<T> asTuple(T value) {
  return {value};
}

template <size_t N, typename... Ts>
auto dropFront(const std::tuple<Ts...> &values) {
  return [&]<size_t... Is>(std::index_sequence<Is...>) {
    return std::make_tuple(std::get<N + Is>(values)...);
  }(std::make_index_sequence<sizeof...(Ts) - N>());
}

template <typename T>
llvm::SmallVector<mlir::Value> flatten(const T &state) {
  if constexpr (HasFields<T>)
    return flatten(state.fields());
  else
    return std::apply(
        [](auto... each) {
          return llvm::SmallVector<mlir::Value>{mlir::Value(each)...};
        },
        asTuple(state));
}

/// `values`, typed as `like` is.
template <typename... Ts>
std::tuple<Ts...> retype(const std::tuple<Ts...> &like,
                         [[maybe_unused]] mlir::ValueRange values) {
  return [&]<size_t... Is>(std::index_sequence<Is...>) {
    return std::tuple<Ts...>{std::get<Is>(like).with(values[Is])...};
  }(std::index_sequence_for<Ts...>());
}
template <typename T>
T retype(const T &like, mlir::ValueRange values) {
  if constexpr (HasFields<T>)
    return std::apply([](auto... each) { return T{each...}; },
                      retype(like.fields(), values));
  else
    return like.with(values[0]);
}
} // namespace detail

template <typename... Carried>
struct CarryingSpan;

/// The numbers from `begin` up to, but without, `end`.
struct Span {
  U32 begin, end;

  auto fields() const { return std::tuple(begin, end); }
  U32 size() const { return saturatingSub(end, begin); }
  /// With values for whoever visits the numbers.
  template <typename... Ts>
  CarryingSpan<Ts...> carrying(Ts... values) const {
    return {*this, {values...}};
  }
};

template <typename... Carried>
struct CarryingSpan : Span {
  std::tuple<Carried...> carried;
};

/// What a parallel op runs over: a count, or a range, or those of either that
/// are in a bitset.
struct Items {
  using Place = std::source_location;
  Items(U32 count, Bitset mask = {}, Place place = Place::current())
      : Items(Span{U32::constant(count.builder(), 0), count}, mask, place) {}
  Items(Span range, Bitset mask = {}, Place place = Place::current())
      : range(range), mask(mask), place(place) {}

  /// Whether the mask, if there is one, selects `item`.
  Bool includes(U32 item) const;

  Span range;
  Bitset mask;
  Place place;
};

/// How a round of a loop ends: whether there is another, and the new state.
template <typename... State>
struct Repeat {
  Repeat(Bool again, State... state) : again(again), state(state...) {}
  Bool again;
  std::tuple<State...> state;
};

/// What a sort knows of its keys and its items. Each may be left out.
struct SortKeys {
  /// Items whose key is not below this are left out.
  U32 bound = {};
  /// Gets the first place of each key, and the number of places.
  Words offsets = {};
  /// The most items, if their number is not known before the launch.
  U32 capacity = {};
};

/// The buffers whose rows are intersected, and perhaps a bound of their keys.
struct RowKeys {
  Words own, other;
  U32 bound = {};
};

/// An `OpBuilder` with a bound location and a verb for each of Vyre's control
/// ops. Each callback runs at most once, while its op is built. Ops get the
/// bound location, or without one the C++ line that made them.
class ProgramBuilder : public mlir::OpBuilder {
public:
  using Values = llvm::SmallVector<mlir::Value>;
  using Place = std::source_location;
  template <typename Signature>
  using Callback = llvm::function_ref<Signature>;

  /// Starts a program at the end of `module`.
  ProgramBuilder(mlir::ModuleOp module, llvm::StringRef name,
                 Level level = Level::Work,
                 std::optional<mlir::Location> loc = std::nullopt,
                 Place place = Place::current());
  /// Goes on in a program, where `at` inserts.
  ProgramBuilder(const mlir::OpBuilder &at, mlir::Location bound);
  /// Goes on in front of `op`, with its location.
  explicit ProgramBuilder(mlir::Operation *op);
  /// Typed values point to their builder.
  ProgramBuilder(const ProgramBuilder &) = delete;
  ProgramBuilder &operator=(const ProgramBuilder &) = delete;

  ProgramOp getProgram() const { return program; }
  /// Who would share the items of a parallel op that was built now.
  Group getGroup() const;
  /// The program, if no requirement failed and it verifies.
  mlir::FailureOr<ProgramOp> finish();

  mlir::Location getLoc() const { return loc; }
  mlir::Location getLoc(Place place) const;
  template <typename Op, typename... Arguments>
  Op make(Arguments &&...arguments) {
    return Op::create(*this, loc, std::forward<Arguments>(arguments)...);
  }

  //===--------------------------------------------------------------------===//
  // Values
  //===--------------------------------------------------------------------===//

  template <typename T>
  Scalar<T> argument(llvm::StringRef name) {
    return {*this, program.addArgument(name, detail::typeOf<T>(*this), loc)};
  }
  template <typename T = uint32_t>
  Buffer<T> buffer(llvm::StringRef name, Access access) {
    auto type = BufferType::get(detail::typeOf<T>(*this), access);
    return {*this, program.addArgument(name, type, loc)};
  }
  /// Zeroed.
  template <typename T = uint32_t>
  Buffer<T> scratch(llvm::StringRef name, Index length) {
    return {*this, scratchValue(name, detail::typeOf<T>(*this),
                                length.get(*this), /*uninitialized=*/false)};
  }
  template <typename T = uint32_t>
  Buffer<T> uninitializedScratch(llvm::StringRef name, Index length) {
    return {*this, scratchValue(name, detail::typeOf<T>(*this),
                                length.get(*this), /*uninitialized=*/true)};
  }
  mlir::Value scratchValue(llvm::StringRef name, mlir::Type element,
                           mlir::Value length, bool uninitialized);
  template <typename T = uint32_t>
  Buffer<T> alloc(Space space, uint32_t length) {
    return {*this, allocValue(space, detail::typeOf<T>(*this), length)};
  }
  mlir::Value allocValue(Space space, mlir::Type element, uint32_t length);

  /// Constants stand once, at the start of the program.
  mlir::Value constant(mlir::TypedAttr value);
  Bool boolean(bool value) { return Bool::constant(*this, value); }
  U32 u32(uint32_t value) { return U32::constant(*this, value); }
  U64 u64(uint64_t value) { return U64::constant(*this, value); }

  /// An id or a size of the core level, such as `id<LocalIdOp>(Axis::X)`.
  template <typename Op, typename... Axis>
  U32 id(Axis... axis) {
    return {*this, make<Op>(axis...)};
  }

  /// See `vyre.is_cpu`.
  Bool isCpu() { return {*this, make<IsCpuOp>()}; }

  mlir::Value selectValue(Bool condition, mlir::Value ifTrue,
                          mlir::Value ifFalse);
  template <typename T>
  T select(Bool condition, T ifTrue, T ifFalse) {
    return ifTrue.with(selectValue(condition, ifTrue, ifFalse));
  }

  /// See `vyre.require`. A condition that is false by now is reported at once.
  void require(Bool condition, llvm::StringRef message,
               llvm::ArrayRef<mlir::Value> values = {},
               Place place = Place::current());
  void trap(llvm::StringRef message, Place place = Place::current());
  void barrier(Group group) { make<BarrierOp>(group); }

  //===--------------------------------------------------------------------===//
  // Sequential control flow
  //===--------------------------------------------------------------------===//

  /// Names what `body` builds, and gives its result.
  template <typename Body>
  auto region(llvm::StringRef name, Body body, Place place = Place::current()) {
    return withResults(body, [&](Callback<Values()> untyped) {
      return regionValues(name, untyped, place);
    });
  }

  /// A constant condition builds only the branch that is taken.
  void when(Bool condition, Callback<void()> then,
            Callback<void()> otherwise = nullptr);
  /// `when` for branches that give values.
  template <typename Then, typename Otherwise>
  auto choose(Bool condition, Then then, Otherwise otherwise) {
    decltype(then()) like;
    Values results = chooseValues(
        condition, [&] { return detail::flatten(like = then()); },
        [&] { return detail::flatten(like = otherwise()); });
    return detail::retype(like, results);
  }
  /// `condition && then()`, with `then` run only if needed.
  Bool andThen(Bool condition, Callback<Bool()> then) {
    return choose(condition, then, [&] { return boolean(false); });
  }

  /// A sequential loop. The counter never wraps, and `step` is not 0.
  void loop(Span range, Index step, Callback<void(U32)> body);
  void loop(Span range, Callback<void(U32)> body) { loop(range, 1, body); }
  /// A sequential loop whose `body(i, state...)` gives the next state.
  template <typename State, typename Body>
  State fold(Span range, Index step, State initial, Body body) {
    auto untyped = [&](U32 i, mlir::ValueRange state) {
      return detail::flatten(
          std::apply([&](auto... each) { return body(i, each...); },
                     detail::asTuple(detail::retype(initial, state))));
    };
    return detail::retype(
        initial, foldValues(range, step, detail::flatten(initial), untyped));
  }
  /// Runs `body(state...)`, which gives a `Repeat`, at least once.
  template <typename State, typename Body>
  State doWhile(State initial, Body body) {
    return detail::retype(initial, doWhileValues(detail::flatten(initial),
                                                 untypedRound(initial, body)));
  }

  //===--------------------------------------------------------------------===//
  // The work level; the ops of the same names say what these mean
  //===--------------------------------------------------------------------===//

  void forall(Items items, Callback<void(U32)> body);
  void tasks(Items items, Callback<void(U32)> body);

  /// `rangeOf(item)` gives a `Span`, or `range.carrying(values...)`, and
  /// `body(element, values...)` visits it.
  template <typename RangeOf, typename Body>
  void expand(Items items, RangeOf rangeOf, Body body,
              Schedule schedule = Schedule::Balanced) {
    auto op = ExpandOp::create(*this, getLoc(items.place), items.range.begin,
                               items.range.end, items.mask, schedule);
    auto carried = buildRange(op.getRangeRegion(), rangeOf);
    buildVisitor(op.getBodyRegion(), carried, body);
  }
  template <typename RangeOf, typename Predicate, typename Body>
  void find(Items items, RangeOf rangeOf, Predicate predicate, Body body) {
    auto op = FindOp::create(*this, getLoc(items.place), items.range.begin,
                             items.range.end, items.mask);
    auto carried = buildRange(op.getRangeRegion(), rangeOf);
    buildVisitor(op.getPredicateRegion(), carried, predicate);
    buildVisitor(op.getBodyRegion(), carried, body);
  }

  /// `vyre.fold`. `rangeOf(item)` gives `range.carrying(starts..., values...)`,
  /// with a start for each kind. `valueOf(element, values...)` gives a value or
  /// a tuple, and `body` and `until` take `(results..., values...)`.
  template <size_t N, typename RangeOf, typename ValueOf, typename Body,
            typename Until = std::nullptr_t>
  void foldRows(Items items, const Combiner (&kinds)[N], RangeOf rangeOf,
                ValueOf valueOf, Body body, Until until = {}) {
    FoldOp op = startFold(items, kinds);
    auto row = buildRange(op.getRangeRegion(), rangeOf);
    auto results = detail::dropFront<1>(row);
    buildVisitor(op.getValueRegion(),
                 std::tuple_cat(std::tuple(items.range.begin),
                                detail::dropFront<N>(results)),
                 valueOf);
    if constexpr (!std::is_null_pointer_v<Until>)
      buildVisitor(op.getUntilRegion(), results, until);
    buildVisitor(op.getBodyRegion(), results, body);
  }

  /// `keyOf(item)` gives a `U32`, or a tuple of that and further values. Calls
  /// `body(place, key, values...)`, and gives the number of places.
  template <typename KeyOf, typename Body>
  U32 sort(Items items, SortKeys keys, KeyOf keyOf, Body body) {
    SortOp op = startSort(items, keys);
    decltype(keyOf(U32())) row;
    std::tuple word(items.range.begin);
    buildVisitor(op.getKeyRegion(), word,
                 [&](U32 item) { return row = keyOf(item); });
    buildVisitor(op.getBodyRegion(), std::tuple_cat(word, detail::asTuple(row)),
                 body);
    return {*this, op.getCount()};
  }

  /// The priority of an item that is not waiting.
  static constexpr uint32_t notWaiting = ~0u;

  /// `priorityOf(item)` is an item's first priority. `rangeOf(item, priority)`
  /// and `body` are as for `expand`, and `body` may call `put`.
  template <typename RangeOf, typename Body>
  void buckets(Items items, Callback<U32(U32)> priorityOf, RangeOf rangeOf,
               Body body) {
    BucketsOp op = startBuckets(items, priorityOf);
    std::tuple taken(items.range.begin, items.range.begin);
    buildVisitor(op.getBodyRegion(),
                 buildRange(op.getRangeRegion(), taken, rangeOf), body);
  }
  void put(Index item, Index priority);

  /// `rangeOf(item)` gives `partners.carrying(own.begin, own.end, values...)`,
  /// and `rowOf(partner, values...)` a `Span` that may carry others. Calls
  /// `body(ownPlace, otherPlace, others...)`.
  template <typename RangeOf, typename RowOf, typename Body>
  void intersect(Items items, RowKeys keys, RangeOf rangeOf, RowOf rowOf,
                 Body body) {
    IntersectOp op = startIntersect(items, keys);
    auto partner =
        detail::dropFront<2>(buildRange(op.getRangeRegion(), rangeOf));
    auto row = buildRange(op.getPartnerRegion(), partner, rowOf);
    buildVisitor(op.getBodyRegion(),
                 std::tuple_cat(std::tuple(items.range.begin), row), body);
  }

  /// Calls `body(item, sumBefore, value)`, and gives the total.
  template <typename ValueOf, typename Body>
  auto scan(Items items, ValueOf valueOf, Body body) {
    using Sum = decltype(valueOf(U32()));
    mlir::Value total =
        scanValue(items, Sum::type(*this), valueOf,
                  [&](U32 item, mlir::Value before, mlir::Value value) {
                    body(item, Sum(*this, before), Sum(*this, value));
                  });
    return Sum(*this, total);
  }

  /// Like `doWhile`. `work` is the position in the state of a `U32` that
  /// estimates the size of the next round.
  template <typename State, typename Body>
  State fixpoint(State initial, Body body,
                 std::optional<unsigned> work = std::nullopt,
                 Place place = Place::current()) {
    return detail::retype(initial, fixpointValues(detail::flatten(initial),
                                                  untypedRound(initial, body),
                                                  work, place));
  }

  //===--------------------------------------------------------------------===//
  // The same for lists of values whose types are not known statically
  //===--------------------------------------------------------------------===//

  /// Gives whether to go on, and then the next state.
  using Round = Callback<Values(mlir::ValueRange)>;

  Values chooseValues(Bool condition, Callback<Values()> then,
                      Callback<Values()> otherwise);
  Values foldValues(Span range, Index step, mlir::ValueRange initial,
                    Callback<Values(U32, mlir::ValueRange)> body);
  Values doWhileValues(mlir::ValueRange initial, Round round);
  Values fixpointValues(mlir::ValueRange initial, Round round,
                        std::optional<unsigned> work = std::nullopt,
                        Place place = Place::current());

private:
  Values regionValues(llvm::StringRef name, Callback<Values()> body,
                      Place place);
  mlir::Value scanValue(Items items, mlir::Type type,
                        Callback<mlir::Value(U32)> valueOf,
                        Callback<void(U32, mlir::Value, mlir::Value)> body);
  FoldOp startFold(const Items &items, llvm::ArrayRef<Combiner> kinds);
  SortOp startSort(const Items &items, const SortKeys &keys);
  BucketsOp startBuckets(const Items &items, Callback<U32(U32)> priorityOf);
  IntersectOp startIntersect(const Items &items, const RowKeys &keys);
  /// For an op that takes no mask.
  void refuseMask(const Items &items);

  /// Gives `region` a block, which `body` fills and ends.
  void buildBlock(mlir::Region &region, mlir::TypeRange types,
                  Callback<void(mlir::ValueRange)> body);

  /// Has `build` run `body`, whose result may be void, and types the results.
  template <typename Body, typename Build>
  static auto withResults(Body body, Build build) {
    if constexpr (std::is_void_v<decltype(body())>) {
      build([&] {
        body();
        return Values();
      });
    } else {
      decltype(body()) like;
      Values results = build([&] { return detail::flatten(like = body()); });
      return detail::retype(like, results);
    }
  }

  template <typename State, typename Body>
  static auto untypedRound(const State &like, Body &body) {
    return [&](mlir::ValueRange state) {
      auto repeat =
          std::apply(body, detail::asTuple(detail::retype(like, state)));
      Values values{repeat.again};
      std::apply(
          [&](auto... each) { (values.append(detail::flatten(each)), ...); },
          repeat.state);
      return values;
    };
  }

  /// Gives a tuple like the arguments of the regions that visit the range.
  template <typename Like, typename RangeOf>
  auto buildRange(mlir::Region &region, const Like &like, RangeOf rangeOf) {
    auto carrying = [&](const Like &arguments) {
      auto range = std::apply(rangeOf, arguments);
      if constexpr (std::is_same_v<decltype(range), Span>)
        return range.carrying();
      else
        return range;
    };
    decltype(carrying(like)) range;
    Values values = detail::flatten(like);
    buildBlock(region, mlir::ValueRange(values).getTypes(),
               [&](mlir::ValueRange arguments) {
                 range = carrying(detail::retype(like, arguments));
                 make<RangeOp>(range.begin, range.end,
                               detail::flatten(range.carried));
               });
    return std::tuple_cat(std::tuple(range.begin), range.carried);
  }
  template <typename RangeOf>
  auto buildRange(mlir::Region &region, RangeOf rangeOf) {
    return buildRange(region, std::tuple(u32(0)), rangeOf);
  }

  template <typename Like, typename Body>
  void buildVisitor(mlir::Region &region, const Like &like, Body body) {
    Values values = detail::flatten(like);
    buildBlock(
        region, mlir::ValueRange(values).getTypes(),
        [&](mlir::ValueRange arguments) {
          withResults(
              [&] { return std::apply(body, detail::retype(like, arguments)); },
              [&](Callback<Values()> untyped) {
                Values yielded = untyped();
                make<YieldOp>(yielded);
                return yielded;
              });
        });
  }

  ProgramOp program;
  mlir::Location loc;
  bool usesCallSites = false;
  bool hasFailed = false;
  llvm::DenseMap<mlir::Attribute, mlir::Value> constants;
};

} // namespace vyre

#endif // VYRE_BUILDER_PROGRAMBUILDER_H
