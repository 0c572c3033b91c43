//===- NativeCode.cpp - From the LLVM dialect to a library ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/NativeCode.h"
#include "Conversion/LLVMToBinary/Filter.h"
#include "Conversion/LLVMToBinary/Generate.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <set>

using namespace mlir;
using namespace vyre;
using vyre::detail::NativeMachine;

std::optional<NativeMachine> NativeMachine::find(StringRef cpu,
                                                 MLIRContext *context) {
  Location loc = UnknownLoc::get(context);
  static const bool hasNoBackend = llvm::InitializeNativeTarget() ||
                                   llvm::InitializeNativeTargetAsmPrinter();
  llvm::Triple triple(llvm::sys::getProcessTriple());
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (hasNoBackend || !target) {
    emitError(loc, "this LLVM cannot compile for the host: ") << error;
    return std::nullopt;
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
    return std::nullopt;
  }
  return NativeMachine(cpu.str(), features.getString(), loc);
}

std::unique_ptr<llvm::TargetMachine>
NativeMachine::createTargetMachine(bool optimizes) const {
  llvm::Triple triple(llvm::sys::getProcessTriple());
  std::string unused;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, cpu, features, {}, llvm::Reloc::PIC_,
                                std::nullopt,
                                optimizes ? llvm::CodeGenOptLevel::Aggressive
                                          : llvm::CodeGenOptLevel::None));
}

/// The back end turns some choices back into branches, which on irregular data
/// are mispredicted. It spares those that are marked, which minima cannot be.
static void keepChoices(llvm::Module &module) {
  llvm::MDNode *mark = llvm::MDNode::get(module.getContext(), {});
  for (llvm::Function &function : module)
    for (llvm::Instruction &op :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      llvm::Instruction *choice = llvm::dyn_cast<llvm::SelectInst>(&op);
      if (auto *extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&op);
          extreme && op.getType()->isIntegerTy()) {
        llvm::Value *lhs = extreme->getLHS(), *rhs = extreme->getRHS();
        auto *test = new llvm::ICmpInst(op.getIterator(),
                                        extreme->getPredicate(), lhs, rhs);
        choice = llvm::SelectInst::Create(test, lhs, rhs, "", op.getIterator());
        op.replaceAllUsesWith(choice);
        op.eraseFromParent();
      }
      if (choice)
        choice->setMetadata(llvm::LLVMContext::MD_unpredictable, mark);
    }
}

FailureOr<std::string> NativeMachine::compile(ModuleOp module,
                                              bool optimizes) const {
  return generateCode(module, *createTargetMachine(optimizes), keepChoices);
}

bool NativeMachine::convertsF16() const {
  std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(true);
  return !machine->getTargetTriple().isX86() ||
         machine->getMCSubtargetInfo()->checkFeatures("+f16c");
}

/// The functions that `objects` call and do not define.
static std::set<std::string> findImports(ArrayRef<StringRef> objects) {
  using llvm::object::SymbolRef;
  std::set<std::string> names;
  for (StringRef object : objects) {
    auto file = llvm::cantFail(
        llvm::object::ObjectFile::createObjectFile({object, ""}));
    for (const SymbolRef &symbol : file->symbols())
      if (llvm::cantFail(symbol.getFlags()) & SymbolRef::SF_Undefined)
        names.insert(llvm::cantFail(symbol.getName()).str());
  }
  return names;
}

/// Defines `name` as a jump through the pointer that the loader sets. A jump
/// leaves the arguments in their registers, and so needs no types.
static void defineJump(llvm::Module &module, StringRef name) {
  using llvm::GlobalValue;
  llvm::IRBuilder<> b(module.getContext());
  auto *pointer = new llvm::GlobalVariable(
      module, b.getPtrTy(), /*isConstant=*/false, GlobalValue::ExternalLinkage,
      llvm::Constant::getNullValue(b.getPtrTy()), "vyre$" + name);
  pointer->setVisibility(GlobalValue::ProtectedVisibility);
  auto *type = llvm::FunctionType::get(b.getVoidTy(), /*isVarArg=*/false);
  auto *jump =
      llvm::Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  jump->setVisibility(GlobalValue::HiddenVisibility);
  jump->setDoesNotThrow();
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", jump));
  b.CreateCall(type, b.CreateLoad(b.getPtrTy(), pointer))
      ->setTailCallKind(llvm::CallInst::TCK_MustTail);
  b.CreateRetVoid();
}

/// An object that leads each of `names` to the loader's function.
static FailureOr<std::string> compileJumps(const std::set<std::string> &names,
                                           llvm::TargetMachine &machine,
                                           Location loc) {
#define VYRE_NAME(F) #F,
  constexpr StringRef provided[] = {VYRE_MATH_FUNCTIONS(VYRE_NAME)};
#undef VYRE_NAME
  llvm::LLVMContext context;
  llvm::Module module("", context);
  module.setDataLayout(machine.createDataLayout());
  module.setTargetTriple(machine.getTargetTriple());
  for (const std::string &name : names) {
    if (llvm::none_of(provided, [&](StringRef each) {
          return name == each || name == each.str() + "f";
        }))
      return emitError(loc, "the processor has no instruction for '")
             << name
             << "', and CPU code can call only maths functions; choose a newer "
                "processor, or none";
    defineJump(module, name);
  }
  return vyre::detail::emitCode(module, machine, loc);
}

std::optional<rt::CpuImage>
NativeMachine::link(ArrayRef<StringRef> objects) const {
  auto refuse = [&](const Twine &why) {
    emitError(loc, why);
    return std::nullopt;
  };
  std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(true);
  FailureOr<std::string> jumps =
      compileJumps(findImports(objects), *machine, loc);
  if (failed(jumps))
    return std::nullopt;
  // The linker reads one stream, so the objects travel as an archive.
  std::vector<llvm::NewArchiveMember> members;
  for (StringRef object : objects)
    members.emplace_back(llvm::MemoryBufferRef(object, "kernels.o"));
  members.emplace_back(llvm::MemoryBufferRef(*jumps, "jumps.o"));
  auto archive = llvm::cantFail(llvm::writeArchiveToBuffer(
      members, llvm::SymtabWritingMode::NoSymtab, llvm::object::Archive::K_GNU,
      /*Deterministic=*/true, /*Thin=*/false));

  // An installed package may run where LLVM's tools lie elsewhere.
  llvm::ErrorOr<std::string> linker = llvm::sys::findProgramByName(
      llvm::sys::fs::can_execute(VYRE_LINKER) ? VYRE_LINKER : "ld.lld");
  if (!linker)
    return refuse("CPU code needs ld.lld, at " VYRE_LINKER " or on the path");
  llvm::Expected<std::string> library =
      runFilter({*linker, "-shared", "--strip-all", "--threads=1",
                 "--whole-archive", "/proc/self/fd/0", "-o", "-"},
                archive->getBuffer());
  if (!library)
    return refuse("cannot link the CPU code with " + *linker + ": " +
                  llvm::toString(library.takeError()));

  rt::CpuImage image{machine->getTargetTriple().getArchName().str(),
                     cpu,
                     {},
                     std::move(*library)};
  for (const auto &feature :
       machine->getMCSubtargetInfo()->getEnabledProcessorFeatures())
    image.features.emplace_back(feature.Key);
  return image;
}
