//===- Main.cpp - Compiles programs to artifacts --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Host/Passes.h"
#include "Vyre/Pipelines/Compile.h"
#include "Vyre/Pipelines/Input.h"
#include "Vyre/Primitives/Stock.h"
#include "Vyre/Runtime/OutputFile.h"

#include "mlir/IR/Remarks.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <unistd.h>

using namespace mlir;
using namespace vyre;

namespace {

struct Request {
  std::string input, primitive, output, emit = "artifact", remarks;
  std::vector<std::string> settings;
  bool listPrimitives = false;
  CompileOptions options;

  bool isText() const { return emit == "mlir" || emit == "ptx"; }
};

void declareOptions(CLI::App &app, Request &request) {
  CompileOptions &options = request.options;
  app.set_version_flag("--version", "vyre-compile " VYRE_VERSION);
  auto *what = app.add_option_group("What to compile")->require_option(0, 1);
  what->add_option("file", request.input,
                   "Programs as MLIR text or bytecode; - is standard input");
  auto *primitive =
      what->add_option("--primitive", request.primitive, "A stock primitive");
  what->add_flag("--list-primitives", request.listPrimitives,
                 "Print the names of the stock primitives");
  app.add_option("--set", request.settings,
                 "Fix a size, mask or schedule of the primitive")
      ->type_name("NAME=VALUE")
      ->needs(primitive)
      ->check([](const std::string &text) {
        return StringRef(text).contains('=') ? "" : "expected NAME=VALUE";
      });
  app.add_option("-o,--output", request.output,
                 "By default text goes to standard output, and anything else "
                 "to NAME.vyre or NAME.cubin in the current folder");
  app.add_option("--emit", request.emit, "What to write")
      ->check(CLI::IsMember({"artifact", "mlir", "ptx", "cubin"}))
      ->capture_default_str();
  app.add_option(
         "--chip", options.chips,
         "Chips, from sm_75 to sm_121, or none. By default an artifact runs on "
         "all of them, and --emit=ptx and cubin are for sm_90")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--cpu", options.cpu,
                 "LLVM's name of a processor, native, or none; on x86 the "
                 "default is x86-64-v3");
  app.add_option_function<std::string>(
         "--grid-barrier",
         [&](const std::string &name) {
           options.gridBarrier =
               name == "split" ? GridBarrier::Split : GridBarrier::Cooperative;
         },
         "One cooperative launch, or a launch for each stretch between grid "
         "barriers")
      ->check(CLI::IsMember({"cooperative", "split"}));
  std::vector<std::string> names(getOptimizations().begin(),
                                 getOptimizations().end());
  names.emplace_back("all");
  app.add_option("--disable", options.disabled, "Optimisations to turn off")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names));
  app.add_flag("--check-all-bounds", options.checksAllBounds,
               "Check even the accesses that are marked in_bounds");
  app.add_option("--remarks", request.remarks,
                 "Say what these optimisations did and declined")
      ->check(CLI::IsMember(names));
  app.callback([&, what] {
    // Checked last, so that an unknown flag is named as such.
    if (what->count_all() == 0)
      throw CLI::RequiredError("A file, --primitive or --list-primitives");
    if (request.emit != "ptx" && request.emit != "cubin")
      return;
    if (app.count("--chip") == 0)
      options.chips = {"sm_90"};
    if (options.chips.size() != 1 || options.chips[0] == "none")
      throw CLI::ValidationError("--emit=" + request.emit + " takes one chip");
  });
}

/// MLIR's handler would name the place "<unknown>:0".
LogicalResult printWithoutPlace(Diagnostic &diagnostic) {
  DiagnosticSeverity severity = diagnostic.getSeverity();
  if (!isa<UnknownLoc>(diagnostic.getLocation()) ||
      !diagnostic.getNotes().empty() || severity == DiagnosticSeverity::Remark)
    return failure();
  llvm::errs() << "vyre-compile: "
               << (severity == DiagnosticSeverity::Error ? "error" : "warning")
               << ": " << diagnostic << '\n';
  return success();
}

class Driver {
public:
  explicit Driver(Request request)
      : request(std::move(request)), handler(sources, &context) {
    DialectRegistry registry;
    registerEverything(registry);
    context.appendDialectRegistry(registry);
    context.printOpOnDiagnostic(false);
    context.getDiagEngine().registerHandler(printWithoutPlace);
  }

  LogicalResult run() {
    if (!request.remarks.empty() && failed(enableRemarks()))
      return failure();
    std::filesystem::path input = request.input, path = getOutputPath();
    rt::Result<rt::OutputFile> output =
        rt::checkOutputs({&path, 1}, {&input, 1}).and_then([&] {
          return rt::OutputFile::create(path);
        });
    if (!output)
      return emitError(nowhere, output.error().message);
    OwningOpRef<ModuleOp> module = request.input.empty() ? build() : parse();
    if (!module || failed(buildPrimitives(*module)))
      return failure();
    FailureOr<std::string> bytes = translate(*module);
    if (failed(bytes))
      return failure();
    output->write(*bytes);
    rt::Status written = output->commit();
    return written ? success() : emitError(nowhere, written.error().message);
  }

private:
  LogicalResult enableRemarks() {
    remark::RemarkCategories categories;
    categories.passed = categories.missed =
        request.remarks == "all" ? ".*" : request.remarks;
    return remark::enableOptimizationRemarks(
        context, nullptr, std::make_unique<remark::RemarkEmittingPolicyAll>(),
        categories, /*printAsEmitRemarks=*/true);
  }

  OwningOpRef<ModuleOp> parse() {
    auto file = readInput(request.input);
    if (!file) {
      emitError(nowhere, llvm::toString(file.takeError()));
      return nullptr;
    }
    sources.AddNewSourceBuffer(std::move(*file), SMLoc());
    return parseSourceFile<ModuleOp>(sources, &context);
  }

  OwningOpRef<ModuleOp> build() {
    Settings settings;
    for (StringRef setting : request.settings) {
      auto [name, value] = setting.split('=');
      settings[name.str()] = value.str();
    }
    OwningOpRef<ModuleOp> module = ModuleOp::create(nowhere);
    if (failed(buildStockPrimitive(*module, request.primitive, settings)))
      return nullptr;
    return module;
  }

  FailureOr<std::string> translate(ModuleOp module) {
    if (request.emit == "mlir") {
      std::string text;
      llvm::raw_string_ostream stream(text);
      module.print(stream, OpPrintingFlags().printNameLocAsPrefix());
      return text + '\n';
    }
    CompileOptions options = request.options;
    if (request.emit != "artifact")
      options.cpu = "none";
    if (request.emit == "ptx")
      options.cubins = false;
    else if (request.emit == "cubin")
      options.cubins = true;
    else if (!options.cubins && options.chips.front() != "none")
      emitWarning(nowhere, "ptxas is not on the path, so the artifact has no "
                           "cubins; a GPU's driver will compile its PTX");

    FailureOr<rt::Artifact> artifact = compile(module, options);
    if (failed(artifact))
      return failure();
    if (request.emit == "artifact")
      return artifact->serialize();
    rt::GpuImage &image = artifact->gpuImages.front();
    return request.emit == "ptx" ? image.ptx : image.cubin;
  }

  std::string getOutputPath() const {
    if (!request.output.empty())
      return request.output;
    if (request.isText())
      return "-";
    StringRef name = request.input.empty() ? StringRef(request.primitive)
                     : request.input == "-"
                         ? "out"
                         : llvm::sys::path::stem(request.input);
    return name.str() + (request.emit == "cubin" ? ".cubin" : ".vyre");
  }

  Request request;
  MLIRContext context;
  Location nowhere = UnknownLoc::get(&context);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler;
};

/// There is nothing to remove: the output has no name until it is whole.
void reportInterrupt(int signal) {
  constexpr std::string_view message = "vyre-compile: error: interrupted\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  // A shell stops its script only if the signal itself ends the process.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

int runCommand(int argc, char **argv) {
  Request request;
  CLI::App app("Compiles Vyre programs for GPUs and CPUs", "vyre-compile");
  declareOptions(app, request);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (request.listPrimitives) {
    for (StringRef name : getStockPrimitives())
      std::cout << name.str() << '\n';
    return 0;
  }
  return succeeded(Driver(std::move(request)).run()) ? 0 : 1;
}

} // namespace

int main(int argc, char **argv) {
  if (std::signal(SIGINT, reportInterrupt) == SIG_IGN)
    std::signal(SIGINT, SIG_IGN);
  // A limit on the size of files is then an ordinary error. Ignoring the signal
  // would pass on to ptxas, which would cut its cubin short and succeed.
  std::signal(SIGXFSZ, [](int) {});
  int status = runCommand(argc, argv);
  if (std::cout.flush())
    return status;
  std::cerr << "vyre-compile: error: cannot write to standard output\n";
  return 1;
}
