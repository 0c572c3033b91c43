//===- Main.cpp - mlir-opt with the Vyre dialect --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Host/Passes.h"
#include "Vyre/Passes/PointsTo.h"
#include "Vyre/Passes/Saturate.h"
#include "Vyre/Passes/Taint.h"
#include "Vyre/Pipelines/Input.h"
#include "Vyre/Runtime/OutputFile.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace llvm;

static int refuse(const Twine &message) {
  errs() << "vyre-opt: error: " << message << '\n';
  return 1;
}

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllGPUToLLVMIRTranslations(registry);
  mlir::registerAllPasses();
  vyre::registerEverything(registry);
  vyre::registerPrintAliasesPass();
  vyre::registerSaturatePass();
  vyre::registerTaintPass();
  cl::SetVersionPrinter([](raw_ostream &stream) {
    stream << "vyre-opt " VYRE_VERSION " (MLIR " LLVM_VERSION_STRING ")\n";
  });

  // MLIR's own parsing exits with 1 on bad usage, where Vyre's tools give 2.
  cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"),
                                 cl::init("-"));
  cl::opt<std::string> outputPath("o", cl::desc("Output file"),
                                  cl::value_desc("file"), cl::init("-"));
  std::string help =
      mlir::registerCLIOptions("Vyre's optimiser driver", registry);
  // Names are kept in locations, which the printer ignores unless told.
  static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions()["mlir-use-nameloc-as-prefix"])
      ->setInitialValue(true);
  if (!cl::ParseCommandLineOptions(argc, argv, help, &errs()))
    return 2;
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return mlir::asMainReturnCode(
        mlir::MlirOptMain(argc, argv, inputPath, outputPath, registry));

  InitLLVM handlers(argc, argv);
  std::filesystem::path from = inputPath.getValue(), to = outputPath.getValue();
  if (vyre::rt::Status usable = vyre::rt::checkOutputs({&to, 1}, {&from, 1});
      !usable)
    return refuse(usable.error().message);
  auto input = vyre::readInput(inputPath);
  if (!input)
    return refuse(toString(input.takeError()));
  std::string problem;
  std::unique_ptr<ToolOutputFile> output =
      mlir::openOutputFile(outputPath, &problem);
  if (!output)
    return refuse(problem);
  if (failed(
          mlir::MlirOptMain(output->os(), std::move(*input), registry, config)))
    return 1;
  // The stream would end the process with a message of LLVM's.
  output->os().flush();
  if (std::error_code error = output->os().error()) {
    output->os().clear_error();
    return refuse(outputPath + ": " + error.message());
  }
  output->keep();
  return 0;
}
