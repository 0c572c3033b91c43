//===- Main.cpp - Finds flows from sources to sinks -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   clang -g -S -emit-llvm a.c -o a.ll
//   vyre-taint a.ll --source getenv --sink system --solve
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/OutputFile.h"
#include "tools/vyre-taint/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;

static cl::OptionCategory category("Options");
static cl::opt<std::string> input(cl::Positional, cl::Required,
                                  cl::desc("FILE.ll|FILE.bc|FILE.mlir"),
                                  cl::cat(category));
static cl::list<std::string>
    sources("source", cl::OneOrMore, cl::CommaSeparated,
            cl::value_desc("NAME[:K]"),
            cl::desc("A function whose result, or argument K, is tainted"),
            cl::cat(category));
static cl::list<std::string>
    sinks("sink", cl::OneOrMore, cl::CommaSeparated, cl::value_desc("NAME[:K]"),
          cl::desc("A function whose arguments, or argument K, must not be"),
          cl::cat(category));
static cl::list<std::string>
    sanitizers("sanitizer", cl::CommaSeparated, cl::value_desc("NAME[:K]"),
               cl::desc("A function whose result, or argument K, is clean"),
               cl::cat(category));
static cl::list<std::string>
    libraries("library", cl::value_desc("FILE"),
              cl::desc("Models of functions, beside those of the C library"),
              cl::cat(category));
static cl::opt<bool>
    allowsMissing("allow-missing",
                  cl::desc("Accept some names that the module does not have"),
                  cl::cat(category));
static cl::opt<bool> solves("solve",
                            cl::desc("Report the flows, not the problem"),
                            cl::cat(category));
static cl::opt<bool> writesJson("json", cl::desc("Report them as JSON"),
                                cl::cat(category));
static cl::opt<std::string> sarif("sarif", cl::value_desc("FILE"),
                                  cl::desc("Also write them as SARIF"),
                                  cl::cat(category));
static cl::opt<std::string>
    output("o", cl::init("-"), cl::value_desc("FILE"),
           cl::desc("Where the problem or the report goes"), cl::cat(category));
static cl::opt<std::string>
    targets("targets", cl::value_desc("FILE"),
            cl::desc("Where the nodes of the sinks' arguments go"),
            cl::cat(category));
static cl::opt<rt::DeviceKind>
    device("device", cl::desc("Where the solvers run"),
           cl::init(rt::DeviceKind::Auto),
           cl::values(clEnumValN(rt::DeviceKind::Auto, "auto",
                                 "a GPU if there is one"),
                      clEnumValN(rt::DeviceKind::Cuda, "cuda", "a GPU"),
                      clEnumValN(rt::DeviceKind::Cpu, "cpu", "the CPU"),
                      clEnumValN(rt::DeviceKind::Sim, "sim", "the simulator")),
           cl::cat(category));

static raw_ostream &tell() { return errs() << "vyre-taint: "; }

static void print(mlir::Diagnostic &diagnostic) {
  using enum mlir::DiagnosticSeverity;
  mlir::DiagnosticSeverity severity = diagnostic.getSeverity();
  tell() << (severity == Error     ? "error: "
             : severity == Warning ? "warning: "
                                   : "note: ")
         << taint::getPrefix(diagnostic.getLocation()) << diagnostic << '\n';
}

/// That of `-o`, and then that of the targets or of SARIF, if it is wanted.
static rt::Result<std::vector<rt::OutputFile>> openOutputs() {
  std::vector<std::filesystem::path> from(libraries.begin(), libraries.end()),
      paths;
  from.emplace_back(input.getValue());
  if (sarif != "-" || output != "-" || writesJson)
    paths.emplace_back(output.getValue());
  if (const std::string &second = solves ? sarif : targets; !second.empty())
    paths.emplace_back(second);
  VYRE_TRY(rt::checkOutputs(paths, from));
  std::vector<rt::OutputFile> files;
  for (const std::filesystem::path &path : paths) {
    VYRE_LET(file, rt::OutputFile::create(path));
    files.push_back(std::move(file));
  }
  return files;
}

static LogicalResult report(TaintAnalysis &analysis,
                            std::vector<rt::OutputFile> &files) {
  FailureOr<std::vector<TaintFlow>> flows = analysis.solve();
  if (failed(flows))
    return failure();
  taint::Findings findings{*flows, analysis.getGaps(), analysis.getSinkCount()};
  if (sarif.empty() || files.size() > 1)
    files.front().write(writesJson
                            ? formatv("{0}\n", taint::toJson(findings)).str()
                            : taint::toText(findings));
  if (!sarif.empty())
    files.back().write(formatv("{0}\n", taint::toSarif(findings, input)).str());
  return success();
}

static LogicalResult writeProblem(TaintAnalysis &analysis,
                                  std::vector<rt::OutputFile> &files) {
  FailureOr<dataflow::Export> exported = analysis.exportProblem();
  if (failed(exported))
    return failure();
  files.front().write(taint::toJson(exported->problem));
  if (!targets.empty())
    for (auto [proc, block, fact] : exported->watched)
      files.back().write(formatv("{0},{1},{2}\n", proc, block, fact).str());
  for (const TaintGap &gap : analysis.getGaps())
    mlir::emitRemark(gap.op->getLoc()) << gap.message;
  return success();
}

int main(int argc, char **argv) {
  // LLVM has an option of this name for itself.
  if (cl::Option *own = cl::getRegisteredOptions().lookup("threads"))
    own->removeArgument();
  cl::opt<unsigned> threads("threads", cl::value_desc("N"),
                            cl::desc("On the CPU; 0 is one for each core"),
                            cl::cat(category));
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter(
      [](raw_ostream &stream) { stream << "vyre-taint " VYRE_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Finds flows from sources to sinks in LLVM IR or MLIR.\n",
          &errs()))
    return 2;
  if (solves ? !targets.empty() : writesJson || !sarif.empty()) {
    tell() << (solves ? "error: --targets does not go with --solve\n"
                      : "error: --json and --sarif need --solve\n");
    return 2;
  }

  rt::Result<std::vector<rt::OutputFile>> files = openOutputs();
  if (!files) {
    tell() << "error: " << files.error().message << '\n';
    return 1;
  }
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  mlir::ScopedDiagnosticHandler handler(&context, print);
  mlir::OwningOpRef<mlir::ModuleOp> module = taint::readModule(input, context);
  if (!module)
    return 1;
  FailureOr<TaintAnalysis> analysis =
      TaintAnalysis::prepare(*module, {sources,
                                       sinks,
                                       sanitizers,
                                       libraries,
                                       allowsMissing,
                                       {device, threads},
                                       input});
  if (failed(analysis) || failed(solves ? report(*analysis, *files)
                                        : writeProblem(*analysis, *files)))
    return 1;
  rt::Status written = rt::commitAll(*files);
  if (!written)
    tell() << "error: " << written.error().message << '\n';
  return !written;
}
