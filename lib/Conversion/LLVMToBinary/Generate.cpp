//===- Generate.cpp - LLVM's optimiser and back ends ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/Generate.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

/// Many of LLVM's passes look at all that dominates an instruction, and so take
/// time that grows with the square of this length. A function that is longer
/// gets only these passes, which are linear.
constexpr size_t maxPathLength = 3000;
constexpr llvm::StringLiteral linearPasses = "sroa,early-cse,simplifycfg,instsimplify,adce";

/// The most instructions that dominate any one of `function`.
static size_t findLongestPath(llvm::Function &function) {
  llvm::DominatorTree tree(function);
  llvm::DenseMap<const llvm::DomTreeNode *, size_t> lengths;
  size_t longest = 0;
  for (llvm::DomTreeNode *node : llvm::depth_first(&tree)) {
    size_t length = lengths.lookup(node->getIDom()) + node->getBlock()->size();
    longest = std::max(longest, lengths[node] = length);
  }
  return longest;
}

static void optimize(llvm::Module &module, llvm::TargetMachine &machine) {
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skipsLongFunctions(/*DebugLogging=*/false);
  skipsLongFunctions.registerCallbacks(callbacks);
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  llvm::FunctionPassManager linear;
  llvm::cantFail(builder.parsePassPipeline(linear, linearPasses));
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || (findLongestPath(function) <= maxPathLength && !getenv("PATHS")))
      continue;
    linear.run(function, functions);
    if (getenv("PATHS")) llvm::errs() << function.getName() << " " << findLongestPath(function) << "\n";
    if (findLongestPath(function) <= maxPathLength || getenv("PATHS"))
      continue;
    function.addFnAttr(llvm::Attribute::OptimizeNone);
    function.addFnAttr(llvm::Attribute::NoInline);
  }
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3).run(module, modules);
}

mlir::FailureOr<std::string> vyre::detail::generateCode(mlir::Operation *module, llvm::TargetMachine &machine,
                                                        llvm::function_ref<void(llvm::Module &)> mend) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  std::unique_ptr<llvm::Module> code = mlir::translateModuleToLLVMIR(module, context, "LLVMDialectModule", /*disableVerification=*/false);
  if (!code)
    return mlir::failure();
  code->setDataLayout(machine.createDataLayout());
  code->setTargetTriple(machine.getTargetTriple());
  if (machine.getOptLevel() != llvm::CodeGenOptLevel::None)
    optimize(*code, machine);
  if (mend)
    mend(*code);

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr,
          machine.getTargetTriple().isNVPTX() ? llvm::CodeGenFileType::AssemblyFile : llvm::CodeGenFileType::ObjectFile))
    return mlir::emitError(module->getLoc(), "this LLVM cannot write code for ") << machine.getTargetTriple().str();
  passes.run(*code);
  return std::string(bytes);
}
