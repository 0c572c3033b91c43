//===- CombinerTest.cpp - Atomics, reductions, scans and subgroups --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Combiners.h"
#include "Semantics/Compiler.h"
#include "Semantics/Edges.h"
#include "Semantics/Emit.h"
#include "Semantics/Fixture.h"
#include "Vyre/Builder/ProgramBuilder.h"

#include <deque>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;
using namespace vyre::test::sorts;

namespace {

/// A program, with what its buffers hold before and after.
struct Sample {
  struct Argument {
    Sort sort;
    Contents before, after;
  };

  Sample(ModuleOp module, const std::string &name, Level level)
      : name(name), b(module, name, level) {}

  AnyBuffer add(Sort sort, Contents before, Contents after,
                Access access = Access::ReadWrite) {
    arguments.push_back({sort, std::move(before), std::move(after)});
    return {b, b.getProgram().addArgument(
                   "a" + std::to_string(arguments.size() - 1),
                   BufferType::get(typeOf(b.getContext(), sort), access),
                   b.getLoc())};
  }
  AnyBuffer input(Sort sort, const Contents &values) {
    return add(sort, values, values, Access::Read);
  }
  AnyBuffer output(Sort sort, const Contents &values) {
    return add(sort, Contents(values.size(), 0x5a), values);
  }

  std::string name;
  ProgramBuilder b;
  std::vector<Argument> arguments;
  std::vector<rt::LaunchOptions> launches{{}};
};

std::vector<Combiner> listKinds(Sort sort) {
  using enum Combiner;
  if (sort.isFloat())
    return {Add, MinF, MaxF};
  return {Add, And, Or, Xor, MinU, MaxU, MinS, MaxS};
}

/// Every pair of edges, and what `kind` makes of it.
struct Pairs {
  Pairs(Combiner kind, Sort sort, const Contents &seconds) {
    for (uint64_t second : seconds) {
      for (uint64_t first : getEdges(sort)) {
        x.push_back(first);
        y.push_back(second);
        combined.push_back(combine(kind, sort, first, second));
      }
    }
  }
  Contents x, y, combined;
};

class Combiners : public Seeded {
protected:
  Sample &start(const std::string &what, Sort sort, Level level = Level::Work) {
    return samples.emplace_back(
        *module,
        what + "_" + sort.name() + "_" + std::to_string(samples.size()), level);
  }
  Sample &start(Combiner kind, Sort sort, Level level = Level::Work) {
    return start(stringifyCombiner(kind).str(), sort, level);
  }

  Sync pickSync() {
    using enum Ordering;
    return {
        random.oneOf<Ordering>({Relaxed, Acquire, Release, AcqRel, SeqCst}),
        random.oneOf<Scope>({Scope::Workgroup, Scope::Device, Scope::System})};
  }

  /// Runs of `length` values whose total is the same in any order. A run of one
  /// edge shows an identity that is none, such as +0.0 for sums of -0.0.
  Contents pickRuns(Sort sort, size_t length) {
    Contents values;
    for (uint64_t edge : llvm::ArrayRef(getEdges(sort)).take_front(chiefEdges))
      values.insert(values.end(), length, edge);
    for (size_t i = 0; i < 8 * length; ++i)
      values.push_back(sort.isHalf() ? sort.fromNumber(random.below(7) - 3.0)
                       : sort.isFloat()
                           ? sort.fromNumber(random.below(4000) / 4.0 - 500)
                           : pickBits(random, sort));
    return values;
  }

  void run(const std::string &chip) {
    std::optional<rt::Artifact> artifact =
        compiler.compile(*module, getTestOptions(chip));
    ASSERT_TRUE(artifact) << compiler.takeErrors();
    for (const Loaded &device : loadEverywhere(*artifact))
      for (auto [sample, signature] : llvm::zip(samples, artifact->programs))
        if (signature.cpu || device.getDeviceName() != "cpu")
          for (const rt::LaunchOptions &launch : sample.launches)
            run(sample, device, launch);
  }

private:
  void run(const Sample &sample, const Loaded &device,
           const rt::LaunchOptions &launch) {
    SCOPED_TRACE(sample.name + " on " + std::string(device.getDeviceName()));
    std::vector<Contents> before;
    before.reserve(sample.arguments.size());
    for (const Sample::Argument &argument : sample.arguments)
      before.push_back(argument.before);
    auto found = device.launch(sample.name, before, launch);
    ASSERT_TRUE(found) << found.error().message;
    for (auto [number, argument, after] :
         llvm::enumerate(sample.arguments, *found))
      for (auto [i, want, got] : llvm::enumerate(argument.after, after))
        ASSERT_TRUE(argument.sort.isSame(want, got))
            << "a" << number << "[" << i << "] went from 0x" << std::hex
            << argument.before[i] << " to 0x" << got << ", not 0x" << want;
  }

  Compiler compiler;
  OwningOpRef<ModuleOp> module = compiler.createModule();
  std::deque<Sample> samples;
};

TEST_F(Combiners, AtomicsAndReductionsOfOneValue) {
  for (Sort sort : {i8, i16, i32, i64, f16, bf16, f32, f64}) {
    std::vector<Combiner> kinds = listKinds(sort);
    kinds.push_back(Combiner::Exchange);
    for (Combiner kind : kinds) {
      Sample &s = start(kind, sort);
      auto addUpdates = [&](const Contents &operands, Sync sync) {
        Pairs pairs(kind, sort, operands);
        AnyBuffer y = s.input(sort, pairs.y), old = s.output(sort, pairs.x);
        auto cells = [&] { return s.add(sort, pairs.x, pairs.combined); };
        AnyBuffer used = cells(), unused = cells();
        AnyBuffer reduced = kind == Combiner::Exchange ? AnyBuffer() : cells();
        s.b.forall(y.size(), [&](U32 i) {
          Value value = operands.size() == 1
                            ? emitConstant(s.b, s.b.getLoc(), sort, operands[0])
                            : y.loadValue(i);
          old.storeValue(i, used.atomicValue(kind, i, value, sync));
          unused.atomicValue(kind, i, value, sync);
          if (reduced.exists())
            reduced.reduceValue(kind, i, value);
        });
      };
      addUpdates(getEdges(sort), {});
      addUpdates(getEdges(sort), pickSync());
      // Updates by some constants change nothing, or always give the same.
      for (size_t i = 0; i < chiefEdges; ++i)
        if (isFull() || sort.isFloat() || random.percent(30))
          addUpdates({getEdges(sort)[i]}, {});
    }
  }
  run("sm_90");
}

TEST_F(Combiners, AtomicsInWorkgroupMemory) {
  for (Sort sort : {i32, i64, f16, bf16, f32, f64}) {
    std::vector<Combiner> kinds = listKinds(sort);
    kinds.push_back(Combiner::Exchange);
    for (Combiner kind : kinds) {
      Sample &s = start(kind, sort, Level::Core);
      s.launches = {{rt::Dim3{1}, rt::Dim3{32}}};
      Pairs pairs(kind, sort, getEdges(sort));
      AnyBuffer y = s.input(sort, pairs.y), old = s.output(sort, pairs.x),
                x = s.add(sort, pairs.x, pairs.combined);
      AnyBuffer cells(
          s.b, s.b.allocValue(Space::Workgroup, x.type().getElementType(), 32));
      U32 own = s.b.id<LocalIdOp>();
      Sync sync{pickSync().ordering, Scope::Workgroup};
      s.b.loop({own, y.size()}, 32, [&](U32 i) {
        cells.storeValue(own, x.loadValue(i));
        old.storeValue(i, cells.atomicValue(kind, own, y.loadValue(i), sync));
        x.storeValue(i, cells.loadValue(own));
      });
    }
  }
  run("sm_75");
}

TEST_F(Combiners, CompareAndSwap) {
  for (Sort sort : {i32, i64}) {
    Sample &s = start("cas", sort);
    Pairs pairs(Combiner::Xor, sort, getEdges(sort));
    Contents values, after;
    for (auto [x, y] : llvm::zip(pairs.x, pairs.y)) {
      values.push_back(pickBits(random, sort));
      after.push_back(x == y ? values.back() : x);
    }
    AnyBuffer expected = s.input(sort, pairs.y), value = s.input(sort, values);
    for (Sync sync : {Sync(), pickSync()}) {
      AnyBuffer cells = s.add(sort, pairs.x, after),
                old = s.output(sort, pairs.x);
      s.b.forall(cells.size(), [&](U32 i) {
        Value wanted = expected.loadValue(i);
        old.storeValue(i, cells.casValue(i, wanted, value.loadValue(i), sync));
      });
    }
  }
  run("sm_90");
}

TEST_F(Combiners, ReductionsOfManyValues) {
  constexpr uint32_t length = 77;
  for (Sort sort : {i8, i16, i32, i64, f16, bf16, f32, f64}) {
    for (Combiner kind : listKinds(sort)) {
      Sample &s = start(kind, sort);
      s.launches = {{rt::Dim3{1}, std::nullopt}};
      Contents values = pickRuns(sort, length), before, after;
      for (auto [i, value] : llvm::enumerate(values)) {
        if (i % length == 0)
          after.push_back(before.emplace_back(value));
        after.back() = combine(kind, sort, after.back(), value);
      }
      AnyBuffer in = s.input(sort, values), totals = s.add(sort, before, after);
      s.b.loop({s.b.u32(0), totals.size()}, [&](U32 run) {
        s.b.forall(s.b.u32(length), [&](U32 i) {
          totals.reduceValue(kind, run, in.loadValue(run * length + i));
        });
      });
    }
  }
  run("sm_75");
  run("sm_90");
}

TEST_F(Combiners, Scans) {
  auto add = [&]<typename Sum>(Sum, Sort sort) {
    Sample &s = start("scan", sort);
    Contents values = pickRuns(sort, 111), sums;
    uint64_t total = 0;
    for (uint64_t value : values)
      sums.push_back(
          std::exchange(total, combine(Combiner::Add, sort, total, value)));
    AnyBuffer in = s.input(sort, values), out = s.output(sort, sums);
    Sum found = s.b.scan(
        in.size(), [&](U32 i) { return Sum(s.b, in.loadValue(i)); },
        [&](U32 i, Sum before, Sum) { out.storeValue(i, before); });
    s.output(sort, {total}).storeValue(0, found);
  };
  add(U32(), i32);
  add(U64(), i64);
  run("sm_75");
  run("sm_90");
}

TEST_F(Combiners, SubgroupOps) {
  for (Sort sort : {i1, i8, i16, i32, i64, f16, bf16, f32, f64}) {
    for (uint32_t lanes : {32, 21}) {
      Sample &s = start("subgroup", sort, Level::Core);
      // A fixed size tells the compiler that no lane is missing.
      if (lanes == 32)
        s.b.getProgram().setWorkgroupSize(ArrayRef<int32_t>{32});
      Contents values = pickRuns(sort, lanes);
      s.launches = {
          {rt::Dim3{uint32_t(values.size() / lanes)}, rt::Dim3{lanes}}};
      Sort stored = sort == i1 ? i8 : sort;
      U32 own = s.b.id<GlobalIdOp>();
      auto load = [&](const Contents &from) {
        return emitResize(s.b, s.b.getLoc(),
                          s.input(stored, from).loadValue(own), sort);
      };
      auto expect = [&](Value result, const Contents &wanted) {
        s.output(stored, wanted)
            .storeValue(own, emitResize(s.b, s.b.getLoc(), result, stored));
      };

      Value value = load(values);
      for (Combiner kind : listKinds(sort)) {
        Contents scanned = values, totals;
        for (size_t i = 0; i < values.size(); ++i) {
          if (i % lanes != 0)
            scanned[i] = combine(kind, sort, scanned[i - 1], values[i]);
          if (i % lanes == lanes - 1)
            totals.resize(i + 1, scanned[i]);
        }
        expect(s.b.make<SubgroupScanOp>(kind, value), scanned);
        expect(s.b.make<SubgroupReduceOp>(kind, value), totals);
      }

      Contents amounts(values.size());
      for (auto [bits, amount] : llvm::zip(values, amounts)) {
        bits = pickBits(random, sort);
        amount = pickBits(random, i32);
      }
      value = load(values);
      Value amount = s.input(i32, amounts).loadValue(own);
      using enum Shuffle;
      for (Shuffle kind : {Index, Up, Down, Xor}) {
        Contents shuffled(values.size());
        for (uint32_t i = 0; i < values.size(); ++i)
          shuffled[i] = values[i - i % lanes +
                               findSource(kind, i % lanes, amounts[i], lanes)];
        expect(s.b.make<ShuffleOp>(kind, value, amount), shuffled);
      }
    }
  }
  run("sm_75");
  run("sm_90");
}

} // namespace
