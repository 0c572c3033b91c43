//===- Compile.cpp - From programs to an artifact -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Pipelines/Compile.h"
#include "Analysis/Nesting.h"
#include "Conversion/LLVMToBinary/Libdevice.h"
#include "Conversion/LLVMToBinary/NativeCode.h"
#include "Conversion/LLVMToBinary/Ptx.h"
#include "Dialect/Walks.h"
#include "Pipelines/Describe.h"
#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Threading.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using OwnedModule = OwningOpRef<ModuleOp>;

/// A copy of the programs of `module` that `keep` accepts, and nothing else.
static OwnedModule copyPrograms(ModuleOp module,
                                function_ref<bool(ProgramOp)> keep) {
  OwnedModule copy = ModuleOp::create(module.getLoc());
  for (ProgramOp program : module.getOps<ProgramOp>())
    if (keep(program))
      copy->push_back(program.clone());
  return copy;
}

/// A copy of the programs of `module` that has the bodies of their helpers.
static OwnedModule copyDeviceCode(ModuleOp module) {
  OwnedModule copy = copyPrograms(module, [](ProgramOp) { return true; });
  SymbolTable symbols(module);
  llvm::SetVector<Operation *> helpers;
  auto addCallees = [&](Operation *caller) {
    caller->walk([&](func::CallOp call) {
      if (Operation *callee = symbols.lookup(call.getCallee()))
        helpers.insert(callee);
    });
  };
  addCallees(*copy);
  for (size_t i = 0; i < helpers.size(); ++i) {
    addCallees(helpers[i]);
    copy->push_back(helpers[i]->clone());
    // So that it goes once it is inlined.
    SymbolTable::setSymbolVisibility(&copy->getBody()->back(),
                                     SymbolTable::Visibility::Private);
  }
  return copy;
}

static LogicalResult runPasses(ModuleOp module,
                               function_ref<void(OpPassManager &)> add) {
  PassManager pm(module.getContext());
  add(pm);
  // Verifying after each pass would take as long as the passes.
  pm.enableVerifier(false);
  return success(succeeded(pm.run(module)) && succeeded(verify(module)));
}

static LogicalResult assign(std::string &to, FailureOr<std::string> code) {
  if (succeeded(code))
    to = std::move(*code);
  return code;
}

namespace {

/// Compiles checked programs. The code for each chip, for the CPU and for each
/// serial kernel is a job of its own, and jobs share the context's threads.
class Compilation {
public:
  Compilation(ModuleOp checked, const CompileOptions &options,
              rt::Artifact &artifact)
      : checked(checked), context(checked.getContext()), options(options),
        artifact(artifact) {}

  LogicalResult run() {
    // The longest job starts first.
    if (failed(addCpuJob()) || failed(addGpuJobs()))
      return failure();
    if (machine)
      addSerialJobs();
    auto runJob = [](const Job &job) { return job(); };
    // The engine of remarks takes one thread.
    if (context->getRemarkEngine()
            ? !llvm::all_of(jobs,
                            [](const Job &job) { return succeeded(job()); })
            : failed(failableParallelForEach(context, jobs, runJob)))
      return failure();
    return machine ? link() : success();
  }

private:
  using Job = std::function<LogicalResult()>;
  struct Serial {
    rt::Signature &signature;
    rt::Kernel kernel;
    std::string object;
  };

  /// Maps the programs of `module` to `target`, and describes their kernels.
  LogicalResult map(ModuleOp module, TargetKind target) {
    if (failed(runPasses(module, [&](OpPassManager &pm) {
          addMappingPasses(pm, target, options);
        })))
      return failure();
    SymbolTable programs(module);
    for (rt::Signature &signature : artifact.programs) {
      auto program = programs.lookup<ProgramOp>(signature.name);
      if (!program)
        continue;
      FailureOr<rt::Kernel> kernel = describeKernel(program);
      if (failed(kernel))
        return failure();
      if (target == TargetKind::Gpu) {
        signature.gpu = std::move(*kernel);
        signature.gpu.skippable = true;
        signature.gpu.places = describeRegions(program);
      } else {
        signature.cpu = std::move(*kernel);
      }
    }
    return success();
  }

  LogicalResult compileForChip(rt::GpuImage &image) {
    std::string chip = getChipFor(image.chip);
    OwnedModule kernels = forGpu->clone();
    if (failed(runPasses(*kernels, [&](OpPassManager &pm) {
          addKernelPasses(pm, chip, options);
        })))
      return failure();
    // All chips save the same values.
    if (&image == &findPtxSource(artifact.gpuImages.front())) {
      SymbolTable functions(&kernels->front());
      for (rt::Signature &signature : artifact.programs)
        describeResumption(functions.lookup(signature.gpu.symbol),
                           signature.gpu);
    }
    // A copy lists each block's predecessors in the program's order. LLVM's
    // code depends on that order, and took more registers with the passes' own.
    kernels = kernels->clone();
    if (failed(assign(image.ptx, generatePtx(&kernels->front()))))
      return failure();
    for (rt::GpuImage &each : artifact.gpuImages) {
      if (&findPtxSource(each) != &image)
        continue;
      each.ptx = image.ptx;
      if (options.cubins &&
          failed(assign(each.cubin,
                        assemble(each.ptx, getChipFor(each.chip), context))))
        return failure();
    }
    return success();
  }

  /// The image whose PTX `image` has. From sm_80 to sm_90, LLVM's differs only
  /// in its heading.
  rt::GpuImage &findPtxSource(rt::GpuImage &image) {
    auto oldest =
        std::ranges::find(artifact.gpuImages, 80, &rt::GpuImage::chip);
    return oldest != artifact.gpuImages.end() && image.chip >= 80 &&
                   image.chip <= 90
               ? *oldest
               : image;
  }

  LogicalResult addGpuJobs() {
    if (options.chips == std::vector<std::string>{"none"})
      return machine
                 ? success()
                 : emitError(UnknownLoc::get(context),
                             "expected a chip, since no program gets CPU code");
    for (const std::string &chip : options.chips) {
      FailureOr<unsigned> number = parseChip(chip, UnknownLoc::get(context));
      if (failed(number))
        return failure();
      if (llvm::none_of(artifact.gpuImages, [&](const auto &image) {
            return image.chip == *number;
          }))
        artifact.gpuImages.emplace_back(*number);
    }
    if (artifact.gpuImages.empty())
      return success();
    for (rt::GpuImage &image : llvm::reverse(artifact.gpuImages))
      if (&findPtxSource(image) == &image)
        jobs.emplace_back([&] { return compileForChip(image); });
    forGpu = checked.clone();
    // Each chip's job would say the same.
    return success(succeeded(map(*forGpu, TargetKind::Gpu)) &&
                   succeeded(verifyLibdevice(*forGpu)));
  }

  LogicalResult compileForCpu(ModuleOp module, bool optimizes,
                              std::string &object) {
    if (failed(runPasses(module, [&](OpPassManager &pm) {
          pm.addPass(createConvertToCpuPass({machine->convertsF16()}));
        })))
      return failure();
    return assign(object, machine->compile(module, optimizes));
  }

  LogicalResult addCpuJob() {
    if (options.cpu == "none") {
      for (rt::Signature &signature : artifact.programs)
        signature.whyNoCpu = "it was compiled with --cpu=none";
      return success();
    }
    forCpu = copyPrograms(checked, [](ProgramOp program) {
      return findCpuObstacle(program).empty();
    });
    if (forCpu->getBody()->empty())
      return success();
    machine = NativeMachine::find(options.cpu, context);
    jobs.emplace_back([&] {
      return success(
          succeeded(map(*forCpu, TargetKind::Cpu)) &&
          succeeded(compileForCpu(*forCpu, /*optimizes=*/true, cpuObject)));
    });
    return success(machine.has_value());
  }

  LogicalResult compileSerial(ProgramOp original, StringRef name,
                              TargetKind target, Serial &serial) {
    OwnedModule module = ModuleOp::create(checked.getLoc());
    ProgramOp program = original.clone();
    module->push_back(program);
    program.setSymName(name);
    if (failed(runPasses(
            *module, [&](OpPassManager &pm) { addSerialPasses(pm, target); })))
      return failure();
    FailureOr<rt::Kernel> kernel = describeKernel(program);
    if (failed(kernel))
      return failure();
    serial.kernel = std::move(*kernel);
    // A serial kernel spends its time in the checker.
    return compileForCpu(*module, /*optimizes=*/false, serial.object);
  }

  /// One for each work-level program, and another for the CPU's branches if it
  /// has any.
  void addSerialJobs() {
    llvm::StringSet<> names;
    for (const rt::Signature &signature : artifact.programs)
      names.insert(signature.name);
    for (auto [program, signature] :
         llvm::zip(checked.getOps<ProgramOp>(), artifact.programs)) {
      for (TargetKind target : {TargetKind::Gpu, TargetKind::Cpu}) {
        if (program.getLevel() != Level::Work ||
            (target == TargetKind::Cpu && !holds<IsCpuOp>(program)))
          continue;
        std::string name = signature.name;
        while (!names.insert(name).second)
          name += "_serial";
        jobs.emplace_back([=, this, &serial = serials.emplace_back(signature)] {
          return compileSerial(program, name, target, serial);
        });
      }
    }
  }

  LogicalResult link() {
    SmallVector<StringRef> objects{cpuObject};
    for (Serial &serial : serials) {
      objects.push_back(serial.object);
      serial.signature.serial.push_back(std::move(serial.kernel));
    }
    artifact.cpuImage = machine->link(objects);
    return success(artifact.cpuImage.has_value());
  }

  ModuleOp checked;
  MLIRContext *context;
  const CompileOptions &options;
  rt::Artifact &artifact;
  OwnedModule forGpu, forCpu;
  std::optional<NativeMachine> machine;
  std::string cpuObject;
  std::deque<Serial> serials;
  std::vector<Job> jobs;
};

} // namespace

/// Refuses what is valid IR, but no input for the whole pipeline.
static LogicalResult verifyInput(Operation *op, ModuleOp module) {
  auto program = dyn_cast<ProgramOp>(op);
  if (program && op->getParentOp() != module)
    return op->emitOpError("must stand in the outermost module");
  if (isa<StatusOp, FaultOp, PauseOp, WatchOp>(op) ||
      (program && program.getLevel() == Level::Distributed))
    return op->emitOpError("is in a form that only passes may make");
  if (isa<PrimitiveOp>(op))
    return op->emitOpError("must be built first, by --vyre-build-primitives");
  if (!program && isa_and_present<VyreDialect>(op->getDialect()) &&
      !op->getParentOfType<ProgramOp>() &&
      !op->getParentOfType<func::FuncOp>() && !op->hasTrait<OnHost>())
    return op->emitOpError("must stand in a 'vyre.program'");
  return success();
}

FailureOr<rt::Artifact> vyre::compile(ModuleOp module,
                                      const CompileOptions &options) {
  MLIRContext *context = module.getContext();
  for (const std::string &name : options.disabled)
    if (name != "all" && !llvm::is_contained(getOptimizations(), name))
      return emitError(UnknownLoc::get(context), "expected all or one of ")
             << llvm::join(getOptimizations(), ", ") << " to disable, found '"
             << name << "'";
  DialectRegistry registry;
  registerDialects(registry);
  context->appendDialectRegistry(registry);
  // The jobs may not load any.
  for (StringRef name : registry.getDialectNames())
    context->getOrLoadDialect(name);

  if (failed(verifyNesting(module, module)))
    return failure();
  WalkResult input = module.getBody()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { return WalkResult(verifyInput(op, module)); });
  if (input.wasInterrupted())
    return failure();
  OwnedModule checked = copyDeviceCode(module);
  if (checked->getBody()->empty())
    return emitError(module.getLoc(), "expected at least one 'vyre.program'");
  if (failed(verify(*checked)) || failed(runPasses(*checked, addCheckPasses)))
    return failure();

  rt::Artifact artifact;
  for (ProgramOp program : checked->getOps<ProgramOp>()) {
    FailureOr<rt::Signature> signature = describeProgram(program);
    if (failed(signature))
      return failure();
    artifact.programs.push_back(std::move(*signature));
  }
  if (failed(Compilation(*checked, options, artifact).run()))
    return failure();
  return artifact;
}
