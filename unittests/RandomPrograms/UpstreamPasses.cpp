//===- UpstreamPasses.cpp - What a user may have run before ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/RandomProgram.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

static LogicalResult runPass(ModuleOp module, std::unique_ptr<Pass> pass) {
  PassManager pm(module.getContext());
  pm.addPass(std::move(pass));
  return pm.run(module);
}

static std::unique_ptr<Pass> pickPass(Random &random) {
  switch (random.below(4)) {
  case 0:
    return createCSEPass();
  case 1:
    return createLoopInvariantCodeMotionPass();
  case 2:
    return createControlFlowSinkPass();
  default:
    // By default it runs the canonicaliser, which does not keep the semantics.
    return createInlinerPass({}, [](OpPassManager &) {});
  }
}

FailureOr<std::string> vyre::test::runUpstreamPasses(ModuleOp module,
                                                     Random &random) {
  std::string flags;
  for (unsigned left = 1 + random.below(3); left; --left) {
    std::unique_ptr<Pass> pass = pickPass(random);
    flags += " --" + pass->getArgument().str();
    if (failed(runPass(module, std::move(pass))))
      return failure();
  }
  return flags;
}

/// Writes the new module to `file`, if it still means the same.
static bool tryRemoval(RandomProgram &sample, int file) noexcept {
  llvm::sys::Process::PreventCoreFiles();
  alarm(20);
  // The C library would report the pass's corruption of the heap.
  close(STDERR_FILENO);
  bool isWork = sample.program.getLevel() == Level::Work;
  auto getMeaning = [&] {
    return interpret(sample.program, sample.inputs, {isWork ? 1u : 2u},
                     {isWork ? 1u : 40u});
  };
  Outcome before = getMeaning();
  if (failed(runPass(*sample.module, createRemoveDeadValuesPass())) ||
      getMeaning() != before)
    return false;
  llvm::raw_fd_ostream stream(file, /*shouldClose=*/false);
  sample.module->print(stream);
  return true;
}

/// MLIR 22's pass crashes on about a third of these programs, and changes the
/// meaning of a few, so it runs in a process of its own.
bool vyre::test::removeDeadValues(RandomProgram &sample) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  pid_t child = fork();
  if (child == 0)
    _exit(tryRemoval(sample, ends[1]) ? 0 : 1);
  close(ends[1]);
  SmallString<0> text;
  llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(ends[0], text));
  close(ends[0]);
  int status = 1;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
    return false;
  auto module =
      parseSourceString<ModuleOp>(text.c_str(), sample.module->getContext());
  if (!module)
    return false;
  sample.program = *module->getOps<ProgramOp>().begin();
  sample.module = std::move(module);
  return true;
}
