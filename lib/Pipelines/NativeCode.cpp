//===- NativeCode.cpp - From the LLVM dialect to a library ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Pipelines/NativeCode.h"
#include "Pipelines/Filter.h"

#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace mlir;
using namespace vyre;

static std::unique_ptr<llvm::TargetMachine> createMachine(StringRef cpu,
                                                          Location loc) {
  static const bool hasNoBackend = llvm::InitializeNativeTarget() ||
                                   llvm::InitializeNativeTargetAsmPrinter();
  llvm::Triple triple(llvm::sys::getProcessTriple());
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (hasNoBackend || !target) {
    emitError(loc, "this LLVM cannot compile for the host: ") << error;
    return nullptr;
  }
  llvm::SubtargetFeatures features;
  if (cpu.empty()) {
    cpu = triple.isX86() ? "x86-64-v3" : "generic";
  } else if (cpu == "native") {
    // A virtual machine may lack some of what its processor's name implies.
    cpu = llvm::sys::getHostCPUName();
    for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
      features.AddFeature(name, isPresent);
  }

  // LLVM would only warn of an unknown name, and abort on a 32-bit processor.
  std::unique_ptr<llvm::MCSubtargetInfo> info(
      target->createMCSubtargetInfo(triple, "", ""));
  if (triple.isX86() ? llvm::X86::parseArchX86(cpu, /*Only64Bit=*/true) ==
                           llvm::X86::CK_None
                     : !info->isCPUStringValid(cpu)) {
    emitError(loc, "expected a 64-bit processor that 'llc -mcpu=help' lists, "
                   "'native' or 'none', found '")
        << cpu << "'";
    return nullptr;
  }
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, cpu, features.getString(), {}, llvm::Reloc::PIC_, std::nullopt,
      llvm::CodeGenOptLevel::Aggressive));
}

static FailureOr<std::string> link(StringRef object, Location loc) {
  // An installed package may run where LLVM's tools lie elsewhere.
  llvm::ErrorOr<std::string> linker = llvm::sys::findProgramByName(
      llvm::sys::fs::can_execute(VYRE_LINKER) ? VYRE_LINKER : "ld.lld");
  if (!linker)
    return emitError(loc, "CPU code needs ld.lld, at " VYRE_LINKER
                          " or on the path");

  // `-z defs` makes an import an error here, and not at load time.
  llvm::Expected<std::string> library =
      vyre::detail::runFilter({*linker, "-shared", "-z", "defs", "--strip-all",
                               "/proc/self/fd/0", "-o", "-"},
                              object);
  if (library)
    return std::move(*library);
  std::string problem = llvm::toString(library.takeError());
  if (StringRef missing = StringRef(problem).split("undefined symbol: ").second;
      !missing.empty())
    return emitError(loc, "the processor has no instruction for '")
           << missing.split('\n').first
           << "', and CPU code can call no library; choose a newer processor, "
              "or none";
  return emitError(loc, "cannot link the CPU code with ")
         << *linker << ": " << problem;
}

FailureOr<rt::CpuImage> vyre::detail::buildCpuImage(ModuleOp module,
                                                    StringRef cpu) {
  Location loc = UnknownLoc::get(module.getContext());
  std::unique_ptr<llvm::TargetMachine> machine = createMachine(cpu, loc);
  if (!machine)
    return failure();
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code = translateModuleToLLVMIR(module, context);
  if (!code)
    return failure();
  code->setDataLayout(machine->createDataLayout());
  code->setTargetTriple(machine->getTargetTriple());
  if (llvm::Error error =
          makeOptimizingTransformer(3, 0, machine.get())(code.get()))
    return emitError(loc, llvm::toString(std::move(error)));

  SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr,
                                   llvm::CodeGenFileType::ObjectFile))
    return emitError(loc, "this LLVM cannot write object files for the host");
  passes.run(*code);
  FailureOr<std::string> library = link(object, loc);
  if (failed(library))
    return failure();

  rt::CpuImage image{machine->getTargetTriple().getArchName().str(),
                     machine->getTargetCPU().str(),
                     {},
                     std::move(*library)};
  for (const auto &feature :
       machine->getMCSubtargetInfo()->getEnabledProcessorFeatures())
    image.features.emplace_back(feature.Key);
  return image;
}
