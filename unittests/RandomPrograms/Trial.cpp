//===- Trial.cpp - Compiles and runs the programs of some seeds -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/Trial.h"
#include "RandomPrograms/RandomProgram.h"
#include "Semantics/Compiler.h"
#include "Support/Testing.h"

#include "mlir/IR/Remarks.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

namespace {

struct RemarkLog : remark::detail::MLIRRemarkStreamerBase {
  explicit RemarkLog(Tally &fired) : fired(fired) {}
  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    ++fired[remark.getCategoryName()];
  }
  Tally &fired;
};

/// Leaves of each queue what is specified: its values, unless it overflowed.
void normalizeQueues(const RandomProgram &sample,
                     std::vector<Contents> &arguments) {
  for (RandomProgram::Queue queue : sample.queues) {
    Contents &slots = arguments[queue.slots];
    uint64_t count = arguments[queue.counter][0];
    slots.resize(count <= slots.size() ? count : 0);
    llvm::sort(slots);
  }
}

/// How `found` differs from `expected`, or empty.
std::string compare(const RandomProgram &sample, Outcome expected,
                    rt::Result<std::vector<Contents>> found) {
  if (!expected.fault.empty()) {
    if (!found && found.error().kind == rt::ErrorKind::Fault &&
        StringRef(found.error().message).contains(expected.fault))
      return "";
    return "expected '" + expected.fault + "', found " + messageOf(found);
  }
  if (!found)
    return found.error().message;
  normalizeQueues(sample, expected.arguments);
  normalizeQueues(sample, *found);
  for (auto [position, want, got] :
       llvm::enumerate(expected.arguments, *found)) {
    if (want == got)
      continue;
    std::ostringstream text;
    text << "'" << ProgramOp(sample.program).getArgumentName(position).str()
         << "' ";
    auto [first, second] = std::ranges::mismatch(want, got);
    if (want.size() != got.size())
      text << "has " << got.size() << " values, not " << want.size();
    else
      text << "has " << *second << " at " << first - want.begin() << ", not "
           << *first;
    return text.str();
  }
  return "";
}

/// Half the batches have every optimisation, and a quarter take turns to leave
/// out one each.
std::vector<std::string> pickDisabled(uint64_t batch, Random &random) {
  ArrayRef<StringLiteral> all = getOptimizations();
  if (batch % 2 == 0)
    return {};
  if (batch % 4 == 1)
    return {all[batch / 4 % all.size()].str()};
  if (random.percent(40))
    return {"all"};
  std::vector<std::string> some;
  for (StringRef name : all)
    if (random.percent(50))
      some.push_back(name.str());
  return some;
}

/// The program of one seed.
struct Subject {
  Subject(Compiler &compiler, uint64_t seed)
      : seed(seed), random(~seed), isWork(seed % 4 != 3),
        sample(generateProgram(compiler.getContext(),
                               isWork ? Level::Work : Level::Core, seed)) {
    auto require = [&](bool isValid) {
      if (!isValid)
        throw std::logic_error("seed " + std::to_string(seed) +
                               " is invalid: " + compiler.takeErrors());
    };
    require(sample.program);
    if (random.percent(50))
      outlineHelpers(sample.program, random);
    require(succeeded(verify(*sample.module)));
    if (random.percent(20) && removeDeadValues(sample))
      passes = " --remove-dead-values";
    if (random.percent(50))
      scatterLocations(*sample.module, random);
    input = sample.module->clone();
    if (random.percent(25)) {
      FailureOr<std::string> flags = runUpstreamPasses(*input, random);
      require(succeeded(flags));
      passes += *flags;
    }
  }

  uint64_t seed;
  Random random;
  bool isWork;
  /// What the interpreter gets.
  RandomProgram sample;
  /// What the compiler gets.
  OwningOpRef<ModuleOp> input;
  std::string passes;
  std::optional<Outcome> meaning;
};

class Trial {
public:
  Trial(uint64_t batch, Tally &fired) {
    remark::RemarkCategories categories;
    categories.passed = ".*";
    EXPECT_TRUE(succeeded(remark::enableOptimizationRemarks(
        compiler.getContext(), std::make_unique<RemarkLog>(fired),
        std::make_unique<remark::RemarkEmittingPolicyAll>(), categories)));
    Random random(batch ^ 0x5eed0000);
    options = getTestOptions(random.percent(30) ? "sm_75" : "sm_90");
    options.disabled = pickDisabled(batch, random);
    if (random.percent(30))
      options.gridBarrier = GridBarrier::Split;

    devices[0].kind = rt::DeviceKind::Sim;
    devices[0].sim.seed = random.below(1000);
    devices[0].sim.check = true;
    devices[1].kind = devices[2].kind = rt::DeviceKind::Cpu;
    devices[1].threads = 1;
    devices[2].threads = 2 + random.below(2);
  }

  void run(uint64_t first, uint64_t end) {
    std::vector<Subject> subjects;
    subjects.reserve(end - first);
    for (uint64_t seed = first; seed < end; ++seed)
      subjects.emplace_back(compiler, seed);
    run(subjects);
  }

private:
  void run(MutableArrayRef<Subject> subjects) {
    OwningOpRef<ModuleOp> module = compiler.createModule();
    for (const Subject &subject : subjects)
      for (Operation &op : *subject.input.get().getBody())
        module->push_back(op.clone());
    std::optional<rt::Artifact> artifact = compiler.compile(*module, options);
    if (!artifact)
      return blame(subjects, compiler.takeErrors());

    for (const rt::DeviceOptions &device : devices) {
      if (device.kind == rt::DeviceKind::Cpu && !artifact->cpuImage)
        continue;
      std::optional<Loaded> loaded;
      try {
        loaded.emplace(*artifact, device);
      } catch (const std::runtime_error &error) {
        return blame(subjects, error.what());
      }
      for (auto [subject, signature] : llvm::zip(subjects, artifact->programs))
        launch(subject, signature, *loaded, device);
    }
  }

  /// Finds the programs that an error of their module belongs to.
  void blame(MutableArrayRef<Subject> subjects, const std::string &error) {
    unsigned before = failures;
    if (subjects.size() > 1)
      for (Subject &subject : subjects)
        run(subject);
    if (failures == before)
      fail(subjects[0], "", error);
  }

  rt::LaunchOptions pickSimShape(Subject &subject) {
    Random &random = subject.random;
    if (subject.isWork) {
      // This grid is more than can be resident.
      bool isHuge =
          options.gridBarrier == GridBarrier::Split && random.percent(10);
      return {rt::Dim3{isHuge ? 17 : 1 + random.below(4)},
              rt::Dim3{random.oneOf({32, 32, 64, 64, 96, 256})}};
    }
    rt::LaunchOptions shape{
        random.oneOf<rt::Dim3>({{1}, {2}, {5}, {2, 3}, {1, 2, 2}}),
        random.oneOf<rt::Dim3>({{1}, {7, 3}, {32}, {40}, {4, 4, 5}, {128}})};
    if (auto fixed = subject.sample.program.getFixedInvocations())
      shape.workgroup = {*fixed};
    return shape;
  }

  static rt::LaunchOptions getCpuShape(const Subject &subject,
                                       const rt::Kernel &kernel,
                                       unsigned threads) {
    if (subject.isWork || kernel.hasGridBarriers)
      return {rt::Dim3{threads}, rt::Dim3{1}};
    return {rt::Dim3{threads, 2},
            kernel.hasWorkgroupBarriers ? rt::Dim3{1} : rt::Dim3{5, 3}};
  }

  void launch(Subject &subject, const rt::Signature &signature,
              const Loaded &loaded, const rt::DeviceOptions &device) {
    RandomProgram &sample = subject.sample;
    bool isCpu = device.kind == rt::DeviceKind::Cpu;
    if (isCpu && (!signature.cpu || sample.program.getFixedInvocations()))
      return;
    rt::LaunchOptions shape =
        isCpu ? getCpuShape(subject, *signature.cpu, device.threads)
              : pickSimShape(subject);
    if (!subject.isWork)
      subject.meaning = interpret(sample.program, sample.inputs, *shape.grid,
                                  *shape.workgroup);
    else if (!subject.meaning)
      subject.meaning = interpret(sample.program, sample.inputs);
    std::string difference =
        compare(sample, *subject.meaning,
                loaded.launch(signature.name, sample.inputs, shape));
    if (difference.empty())
      return;

    std::ostringstream where;
    if (isCpu)
      where << " on cpu with " << device.threads << " threads";
    else
      where << " on sim with seed " << device.sim.seed;
    for (auto [name, size] : {std::pair(", grid ", *shape.grid),
                              std::pair(", workgroup ", *shape.workgroup)})
      where << name << size.x << 'x' << size.y << 'x' << size.z;
    fail(subject, where.str(), difference);
  }

  void fail(const Subject &subject, const std::string &where,
            const std::string &what) {
    ++failures;
    ADD_FAILURE() << "seed " << subject.seed
                  << (subject.passes.empty() ? "" : " after") << subject.passes
                  << ", --chip=" << options.chips[0] << " --grid-barrier="
                  << (options.gridBarrier == GridBarrier::Split ? "split"
                                                                : "cooperative")
                  << " --disable=" << llvm::join(options.disabled, ",") << where
                  << ": " << what << '\n'
                  << print(subject.input.get(),
                           /*withLocations=*/where.empty());
  }

  Compiler compiler;
  CompileOptions options;
  rt::DeviceOptions devices[3];
  unsigned failures = 0;
};

} // namespace

void vyre::test::expectSameMeaning(uint64_t first, uint64_t count,
                                   Tally &fired) {
  for (uint64_t end = first + count; first < end;) {
    uint64_t batch = first / seedsInBatch;
    uint64_t next = std::min(end, (batch + 1) * seedsInBatch);
    // After a crash, or a hang that the alarm ends, this line names the
    // suspects.
    std::cout << "seeds " << first << " to " << next - 1 << '\n' << std::flush;
    alarm(300);
    Trial(batch, fired).run(first, next);
    alarm(0);
    first = next;
  }
}
