//===- Compile.cpp - From programs to an artifact -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Pipelines/Compile.h"
#include "Pipelines/Describe.h"
#include "Pipelines/Filter.h"
#include "Pipelines/NativeCode.h"
#include "Transforms/Nesting.h"
#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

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
  return pm.run(module);
}

/// Maps the programs of `module` to `target`, and describes their kernels.
static LogicalResult mapPrograms(ModuleOp module, Target target,
                                 const CompileOptions &options,
                                 rt::Artifact &artifact) {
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
    if (target == Target::Gpu) {
      signature.gpu = std::move(*kernel);
      signature.gpu.skippable = true;
      signature.gpu.places = describeRegions(program);
    } else {
      signature.cpu = std::move(*kernel);
    }
  }
  return success();
}

/// Upstream would use temporary files; `runFilter` says why that is worse.
static LogicalResult assemble(rt::GpuImage &image, StringRef chip,
                              MLIRContext *context) {
  Location loc = UnknownLoc::get(context);
  llvm::ErrorOr<std::string> ptxas = llvm::sys::findProgramByName("ptxas");
  if (!ptxas)
    return emitError(loc,
                     "a cubin needs ptxas, from the CUDA Toolkit, on the path");
  llvm::Expected<std::string> cubin =
      runFilter({*ptxas, "-arch", chip, "/proc/self/fd/0", "-o",
                 "/proc/self/fd/1", "--opt-level", "3"},
                image.ptx);
  if (!cubin)
    return emitError(loc, "cannot assemble the PTX with ")
           << *ptxas << ": " << llvm::toString(cubin.takeError());
  image.cubin = std::move(*cubin);
  return success();
}

static LogicalResult compileForGpus(ModuleOp checked,
                                    const CompileOptions &options,
                                    rt::Artifact &artifact) {
  if (options.chips.empty())
    return success();
  OwnedModule mapped = checked.clone();
  if (failed(mapPrograms(*mapped, Target::Gpu, options, artifact)))
    return failure();
  for (const std::string &chip : options.chips) {
    FailureOr<unsigned> number =
        parseChip(chip, UnknownLoc::get(checked.getContext()));
    if (failed(number))
      return failure();
    if (llvm::any_of(artifact.gpuImages,
                     [&](const auto &image) { return image.chip == *number; }))
      continue;
    OwnedModule kernels = mapped->clone();
    if (failed(runPasses(*kernels, [&](OpPassManager &pm) {
          addKernelPasses(pm, chip, options);
        })))
      return failure();

    // All chips save the same values.
    if (artifact.gpuImages.empty()) {
      SymbolTable functions(&kernels->front());
      for (rt::Signature &signature : artifact.programs)
        describeResumption(functions.lookup(signature.gpu.symbol),
                           signature.gpu);
    }
    // A copy lists each block's predecessors in the program's order. LLVM's
    // code depends on that order, and took more registers with the passes' own.
    kernels = kernels->clone();
    rt::GpuImage &image = artifact.gpuImages.emplace_back(*number);
    if (failed(emitBinaries(*kernels, /*cubin=*/false,
                            [&](StringRef ptx) { image.ptx = ptx; })))
      return failure();
    if (options.cubins && failed(assemble(image, chip, checked.getContext())))
      return failure();
  }
  return success();
}

/// Adds to `module` a serial kernel for each work-level program of `checked`,
/// and another for the CPU's branches if it has any.
static LogicalResult addSerialKernels(ModuleOp checked, ModuleOp module,
                                      rt::Artifact &artifact) {
  SymbolTable symbols(module);
  for (Target target : {Target::Gpu, Target::Cpu}) {
    OwnedModule serial = copyPrograms(checked, [&](ProgramOp program) {
      auto stop = [](IsCpuOp) { return WalkResult::interrupt(); };
      return program.getLevel() == Level::Work &&
             (target == Target::Gpu || program.walk(stop).wasInterrupted());
    });
    if (failed(runPasses(
            *serial, [&](OpPassManager &pm) { addSerialPasses(pm, target); })))
      return failure();
    SymbolTable programs(*serial);
    for (rt::Signature &signature : artifact.programs) {
      auto program = programs.lookup<ProgramOp>(signature.name);
      if (!program)
        continue;
      // The table gives it a name of its own.
      program->remove();
      symbols.insert(program);
      FailureOr<rt::Kernel> kernel = describeKernel(program);
      if (failed(kernel))
        return failure();
      signature.serial.push_back(std::move(*kernel));
    }
  }
  return success();
}

static LogicalResult compileForCpu(ModuleOp checked,
                                   const CompileOptions &options,
                                   rt::Artifact &artifact) {
  if (options.cpu == "none") {
    for (rt::Signature &signature : artifact.programs)
      signature.whyNoCpu = "it was compiled with --cpu=none";
    return success();
  }
  OwnedModule module = copyPrograms(checked, [](ProgramOp program) {
    return findCpuObstacle(program).empty();
  });
  if (module->getBody()->empty())
    return success();
  if (failed(mapPrograms(*module, Target::Cpu, options, artifact)))
    return failure();
  auto build = [&](ModuleOp kernels) {
    if (succeeded(runPasses(kernels, [](OpPassManager &pm) {
          pm.addPass(createConvertToCpuPass());
        })))
      artifact.cpuImage = buildCpuImage(kernels, options.cpu);
    return success(artifact.cpuImage.has_value());
  };
  {
    // What a program does only on a GPU may be beyond an old processor. That
    // costs it the serial kernels, which `--check` then says.
    ScopedDiagnosticHandler ignore(checked.getContext(), [](Diagnostic &) {});
    OwnedModule both = module->clone();
    if (succeeded(addSerialKernels(checked, *both, artifact)) &&
        succeeded(build(*both)))
      return success();
  }
  for (rt::Signature &signature : artifact.programs)
    signature.serial.clear();
  return build(*module);
}

/// Refuses what is valid IR, but no input for the whole pipeline.
static LogicalResult verifyInput(Operation *op, ModuleOp module) {
  auto program = dyn_cast<ProgramOp>(op);
  if (program && op->getParentOp() != module)
    return op->emitOpError("must stand in the outermost module");
  if (isa<StatusOp, PauseOp, WatchOp>(op) ||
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
  if (failed(compileForGpus(*checked, options, artifact)) ||
      failed(compileForCpu(*checked, options, artifact)))
    return failure();
  return artifact;
}
