//===- Input.cpp - Reads LLVM IR or MLIR ----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Pipelines/Input.h"
#include "tools/vyre-taint/Tool.h"

#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

static OwningOpRef<ModuleOp> importLLVM(const std::string &path,
                                        MLIRContext &context) {
  Location nowhere = UnknownLoc::get(&context);
  llvm::LLVMContext llvmContext;
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> ir =
      llvm::parseIRFile(path, diagnostic, llvmContext);
  if (!ir) {
    diagnostic.print("vyre-taint", llvm::errs(), /*ShowColors=*/false);
    if (llvm::is_contained({"c", "cc", "cpp", "cxx"},
                           StringRef(path).rsplit('.').second))
      emitRemark(nowhere) << "compile it first, with clang -g -S -emit-llvm";
    return nullptr;
  }
  if (llvm::verifyModule(*ir, &llvm::errs())) {
    emitError(nowhere) << path << " is not valid LLVM IR";
    return nullptr;
  }
  if (ir->debug_compile_units().empty() && !ir->empty())
    emitWarning(nowhere) << path << " has no lines; compile it with -g";
  registerLLVMDialectImport(context);
  // The importer warns of calls through casts, which it translates all the
  // same.
  ScopedDiagnosticHandler quiet(&context, [](Diagnostic &diagnostic) {
    return success(diagnostic.getSeverity() == DiagnosticSeverity::Warning);
  });
  return translateLLVMIRToModule(std::move(ir), &context,
                                 /*emitExpensiveWarnings=*/false,
                                 /*dropDICompositeTypeElements=*/true,
                                 /*loadAllDialects=*/false);
}

OwningOpRef<ModuleOp> vyre::taint::readModule(const std::string &path,
                                              MLIRContext &context) {
  DialectRegistry registry;
  registerAllDialects(registry);
  context.appendDialectRegistry(registry);
  OwningOpRef<ModuleOp> module;
  if (StringRef(path).rsplit('.').second.starts_with_insensitive("mlir")) {
    auto input = readInput(path);
    if (!input) {
      emitError(UnknownLoc::get(&context)) << toString(input.takeError());
      return nullptr;
    }
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(std::move(*input), SMLoc());
    module = parseSourceFile<ModuleOp>(sources, &context);
  } else {
    context.getOrLoadDialect("llvm");
    context.getOrLoadDialect("dlti");
    module = importLLVM(path, context);
  }
  auto stopAtBody = [](FunctionOpInterface function) {
    return function.isExternal() ? WalkResult::advance()
                                 : WalkResult::interrupt();
  };
  if (module && !module->walk(stopAtBody).wasInterrupted()) {
    emitError(UnknownLoc::get(&context)) << path << " defines no function";
    return nullptr;
  }
  return module;
}
