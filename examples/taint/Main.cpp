//===- Main.cpp - Writes the taint problem of a C program -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   clang -g -S -emit-llvm a.c -o a.ll
//   vyre-taint a.ll --source getenv --sink system -o a.json --targets a.txt
//   vyre-run ifds solve a.json --targets a.txt
//
//===----------------------------------------------------------------------===//

#include "Translate.h"
#include "Vyre/Runtime/OutputFile.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using vyre::taint::Problem;
namespace rt = vyre::rt;

static cl::OptionCategory category("Options");
static cl::opt<std::string> input(cl::Positional, cl::Required,
                                  cl::desc("FILE.ll|FILE.bc"),
                                  cl::cat(category));
static cl::list<std::string>
    sources("source", cl::OneOrMore, cl::CommaSeparated, cl::value_desc("NAME"),
            cl::desc("A function whose result is tainted"), cl::cat(category));
static cl::list<std::string>
    sinks("sink", cl::OneOrMore, cl::CommaSeparated, cl::value_desc("NAME"),
          cl::desc("A function whose arguments must not be"),
          cl::cat(category));
static cl::opt<std::string> output("o", cl::init("-"), cl::value_desc("FILE"),
                                   cl::desc("Where the problem goes"),
                                   cl::cat(category));
static cl::opt<std::string>
    targets("targets", cl::value_desc("FILE"),
            cl::desc("Where the nodes of the sinks' arguments go"),
            cl::cat(category));
static cl::opt<bool> allowsMissing(
    "allow-missing",
    cl::desc("Accept sources and sinks that the module does not have"),
    cl::cat(category));

static raw_ostream &tell() { return errs() << "vyre-taint: "; }

static json::Value toJson(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}
static json::Value toJson(size_t number) { return number; }
static json::Value toJson(const Problem::Crossing &crossing);
static json::Value toJson(const std::ranges::range auto &elements) {
  json::Array array;
  for (const auto &element : elements)
    array.push_back(toJson(element));
  return array;
}
static json::Value toJson(const Problem::Crossing &crossing) {
  json::Value row = toJson(crossing.fields);
  row.getAsArray()->push_back(toJson(crossing.pairs));
  return row;
}

static json::Value toJson(const Problem &problem) {
  auto ofEach = [&](auto valueOf) {
    json::Array array;
    for (auto [number, proc] : enumerate(problem.procs))
      array.push_back(toJson(valueOf(proc, number)));
    return array;
  };
  // Any function may be called from outside, or through a pointer.
  auto entry = [](auto &, size_t proc) { return std::array{proc, 0ul, 0ul}; };
  return json::Object{
      {"procs", problem.procs.size()},
      {"blocks", ofEach([](auto &proc, size_t) { return proc.blocks.size(); })},
      {"facts", ofEach([](auto &proc, size_t) { return proc.facts.size(); })},
      {"intra", toJson(problem.intra)},
      {"kill", toJson(problem.kill)},
      {"flow", toJson(problem.flow)},
      {"call", toJson(problem.calls)},
      {"return", toJson(problem.returns)},
      {"seeds", ofEach(entry)},
      {"names",
       json::Object{
           {"procs", ofEach([](auto &proc, size_t) { return proc.name; })},
           {"blocks", ofEach([](auto &proc, size_t) { return proc.blocks; })},
           {"facts", ofEach([](auto &proc, size_t) { return proc.facts; })}}}};
}

/// Those of the problem and, if they are wanted, of the targets.
static rt::Result<std::vector<rt::OutputFile>> openOutputs() {
  std::filesystem::path from = input.getValue();
  std::vector<std::filesystem::path> paths = {output.getValue()};
  if (!targets.empty())
    paths.emplace_back(targets.getValue());
  VYRE_TRY(rt::checkOutputs(paths, {&from, 1}));
  std::vector<rt::OutputFile> files;
  for (const std::filesystem::path &path : paths) {
    VYRE_LET(file, rt::OutputFile::create(path));
    files.push_back(std::move(file));
  }
  return files;
}

/// A misspelt name would look like a program without findings, so it fails.
static std::optional<StringSet<>> lookUp(const cl::list<std::string> &names,
                                         const Module &module) {
  StringSet<> found;
  for (const std::string &name : names) {
    // glibc's headers rename scanf and its kin, and what they fortify.
    std::array spellings{name, "__isoc99_" + name, "__isoc23_" + name,
                         "__" + name + "_chk"};
    found.insert_range(spellings);
    auto hasName = [&](const Function &function) {
      return is_contained(spellings, function.getName()) ||
             function.getName().starts_with("llvm." + name + ".p");
    };
    if (allowsMissing || any_of(module, hasName))
      continue;
    tell() << "error: --" << names.ArgStr << ": " << input
           << " has no function '" << name
           << "'; correct the name, or pass --allow-missing\n";
    return std::nullopt;
  }
  return found;
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter(
      [](raw_ostream &stream) { stream << "vyre-taint " VYRE_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Writes the IFDS taint problem of LLVM IR.\n", &errs()))
    return 2;

  rt::Result<std::vector<rt::OutputFile>> files = openOutputs();
  if (!files) {
    tell() << "error: " << files.error().message << '\n';
    return 1;
  }

  LLVMContext llvmContext;
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> ir = parseIRFile(input, diagnostic, llvmContext);
  if (!ir) {
    diagnostic.print("vyre-taint", errs(), /*ShowColors=*/false);
    if (StringRef(input).ends_with(".c"))
      tell() << "note: compile it first, with clang -g -S -emit-llvm\n";
    return 1;
  }
  if (verifyModule(*ir, &errs())) {
    tell() << "error: " << input << " is not valid LLVM IR\n";
    return 1;
  }
  if (all_of(*ir, std::mem_fn(&Function::isDeclaration))) {
    tell() << "error: " << input << " defines no function\n";
    return 1;
  }
  if (ir->debug_compile_units().empty())
    tell() << "warning: " << input << " has no lines; compile it with -g\n";
  std::optional<StringSet<>> sourceNames = lookUp(sources, *ir),
                             sinkNames = lookUp(sinks, *ir);
  if (!sourceNames || !sinkNames)
    return 1;

  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<mlir::DLTIDialect>();
  mlir::registerLLVMDialectImport(context);
  mlir::OwningOpRef<mlir::ModuleOp> module = mlir::translateLLVMIRToModule(
      std::move(ir), &context, /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/true);
  if (!module)
    return 1;

  Problem problem = vyre::taint::translate(*module, *sourceNames, *sinkNames);
  files->front().write(formatv("{0}\n", toJson(problem)).str());
  if (!targets.empty())
    for (auto [proc, block, fact] : problem.targets)
      files->back().write(formatv("{0},{1},{2}\n", proc, block, fact).str());
  rt::Status written = rt::commitAll(*files);
  if (!written)
    tell() << "error: " << written.error().message << '\n';
  return !written;
}
