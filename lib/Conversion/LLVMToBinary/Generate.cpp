//===- Generate.cpp - LLVM's optimiser and back ends ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/Generate.h"
#include "Conversion/LLVMToBinary/Libdevice.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"

/// Many of LLVM's passes look at all that dominates an instruction, and so take
/// time that grows with the square of a function's length. One that is longer
/// than this, in all or between the starts of two loops, gets only these
/// passes.
constexpr size_t maxLength = 20000, maxStretch = 3000;
constexpr llvm::StringLiteral linearPasses =
    "sroa,early-cse,simplifycfg,instsimplify,adce";

/// Lengths count the instructions on a path of the dominator tree.
static bool isTooLong(llvm::Function &function) {
  llvm::DominatorTree tree(function);
  llvm::LoopInfo loops(tree);
  llvm::DenseMap<const llvm::DomTreeNode *, std::pair<size_t, size_t>> known;
  for (llvm::DomTreeNode *node : llvm::depth_first(&tree)) {
    llvm::BasicBlock *block = node->getBlock();
    auto [length, stretch] = known.lookup(node->getIDom());
    length += block->size();
    stretch = block->size() + (loops.isLoopHeader(block) ? 0 : stretch);
    if (length > maxLength || stretch > maxStretch)
      return true;
    known[node] = {length, stretch};
  }
  return false;
}

/// The SLP vectoriser's time grows with the cube of a block's arguments.
static bool isAffordable(llvm::StringRef pass, llvm::Any unit) {
  auto *function = llvm::any_cast<const llvm::Function *>(&unit);
  return pass != "SLPVectorizerPass" ||
         llvm::all_of(**function, [](const llvm::BasicBlock &block) {
           return llvm::hasNItemsOrLess(block.phis(), 64);
         });
}

static void optimize(llvm::Module &module, llvm::TargetMachine &machine) {
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skipsLongFunctions(/*DebugLogging=*/false);
  skipsLongFunctions.registerCallbacks(callbacks);
  callbacks.registerShouldRunOptionalPassCallback(isAffordable);
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  // Unrolling in part doubles the time to compile for the CPU, and gains
  // nothing there. Short loops are still unrolled whole, so that their private
  // arrays become registers.
  tuning.LoopUnrolling = machine.getTargetTriple().isNVPTX();
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  if (!tuning.LoopUnrolling)
    builder.registerLoopOptimizerEndEPCallback(
        [](llvm::LoopPassManager &passes, llvm::OptimizationLevel level) {
          passes.addPass(llvm::LoopFullUnrollPass(level.getSpeedupLevel()));
        });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  llvm::FunctionPassManager linear;
  llvm::cantFail(builder.parsePassPipeline(linear, linearPasses));
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || !isTooLong(function))
      continue;
    linear.run(function, functions);
    if (isTooLong(function)) {
      function.addFnAttr(llvm::Attribute::OptimizeNone);
      function.addFnAttr(llvm::Attribute::NoInline);
    }
  }
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3)
      .run(module, modules);
}

mlir::FailureOr<std::string>
vyre::detail::generateCode(mlir::Operation *module,
                           llvm::TargetMachine &machine,
                           llvm::function_ref<void(llvm::Module &)> mend) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  std::unique_ptr<llvm::Module> code =
      mlir::translateModuleToLLVMIR(module, context);
  if (!code)
    return mlir::failure();
  code->setDataLayout(machine.createDataLayout());
  code->setTargetTriple(machine.getTargetTriple());
  if (machine.getTargetTriple().isNVPTX() &&
      failed(linkLibdevice(*code, module->getLoc())))
    return mlir::failure();
  if (machine.getOptLevel() != llvm::CodeGenOptLevel::None)
    optimize(*code, machine);
  if (mend)
    mend(*code);
  return emitCode(*code, machine, module->getLoc());
}

mlir::FailureOr<std::string>
vyre::detail::emitCode(llvm::Module &module, llvm::TargetMachine &machine,
                       mlir::Location loc) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr,
                                  machine.getTargetTriple().isNVPTX()
                                      ? llvm::CodeGenFileType::AssemblyFile
                                      : llvm::CodeGenFileType::ObjectFile))
    return mlir::emitError(loc, "this LLVM cannot write code for ")
           << machine.getTargetTriple().str();
  passes.run(module);
  return std::string(bytes);
}
