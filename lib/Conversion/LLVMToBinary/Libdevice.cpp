//===- Libdevice.cpp - NVIDIA's maths library -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/Libdevice.h"
#include "Conversion/VyreToLLVM/Patterns.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace mlir;

/// The path of the file. The error ends a sentence about what needs it.
static llvm::Expected<std::string> findLibdevice() {
  using namespace llvm::sys;
  auto refuse = [](const Twine &why) {
    return llvm::createStringError(
        "needs libdevice on a GPU, " + why +
        "; install the CUDA Toolkit, name its libdevice.10.bc in "
        "VYRE_LIBDEVICE, or compile "
        "for the CPU alone with chip=none");
  };
  if (std::string given = Process::GetEnv("VYRE_LIBDEVICE").value_or("");
      !given.empty()) {
    if (!fs::is_regular_file(given))
      return refuse("and '" + given + "' is no file");
    return given;
  }
  // First the toolkit that assembles the PTX, and last Debian's.
  SmallVector<std::string> folders;
  SmallString<128> ptxas;
  if (auto found = findProgramByName("ptxas");
      found && !fs::real_path(*found, ptxas))
    folders.push_back((path::parent_path(ptxas) + "/../nvvm").str());
  for (StringRef name : {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (std::optional<std::string> toolkit = Process::GetEnv(name))
      folders.push_back(*toolkit + "/nvvm");
  folders.append({"/usr/local/cuda/nvvm", "/usr/lib/nvidia-cuda-toolkit"});
  for (const std::string &folder : folders)
    if (std::string file = folder + "/libdevice/libdevice.10.bc";
        fs::is_regular_file(file))
      return file;
  return refuse("which is not installed");
}

LogicalResult vyre::detail::verifyLibdevice(Operation *root) {
  Operation *first = nullptr;
  root->walk([&](Operation *op) {
    if (!first && !getLibraryFunction(op).empty())
      first = op;
  });
  if (first)
    if (llvm::Error error = findLibdevice().takeError())
      return first->emitOpError(llvm::toString(std::move(error)));
  return success();
}

/// Libdevice counts on a long shift to shift out all bits, as PTX's does, where
/// LLVM has poison. Otherwise `pow` would take some huge exponents for odd.
static void defineLongShifts(llvm::Function &function) {
  for (llvm::Instruction &shift :
       llvm::make_early_inc_range(llvm::instructions(function))) {
    if (!shift.isShift() || llvm::isa<llvm::Constant>(shift.getOperand(1)))
      continue;
    llvm::IRBuilder<> b(&shift);
    llvm::Type *type = shift.getType();
    llvm::Value *last =
        llvm::ConstantInt::get(type, type->getScalarSizeInBits() - 1);
    llvm::Value *fits = b.CreateICmpULE(shift.getOperand(1), last);
    shift.setOperand(1, b.CreateSelect(fits, shift.getOperand(1), last));
    if (shift.isLogicalShift())
      shift.setOperand(0, b.CreateSelect(fits, shift.getOperand(0),
                                         llvm::Constant::getNullValue(type)));
  }
}

LogicalResult vyre::detail::linkLibdevice(llvm::Module &module, Location loc) {
  auto isMissing = [](const llvm::Function &function) {
    return function.isDeclaration() && function.getName().starts_with("__nv_");
  };
  auto first = llvm::find_if(module, isMissing);
  if (first == module.end())
    return success();
  llvm::Expected<std::string> path = findLibdevice();
  if (!path)
    return emitError(loc, "'")
           << first->getName() << "' " << llvm::toString(path.takeError());
  auto refuse = [&](const Twine &why) -> LogicalResult {
    return emitError(loc, "cannot link " + *path + " as libdevice: " + why);
  };
  auto file = llvm::MemoryBuffer::getFile(*path);
  if (!file)
    return refuse(file.getError().message());
  auto library =
      llvm::getOwningLazyBitcodeModule(std::move(*file), module.getContext());
  if (!library)
    return refuse(llvm::toString(library.takeError()));
  for (const llvm::Function &function :
       llvm::make_filter_range(module, isMissing))
    if (llvm::Function *own = (*library)->getFunction(function.getName());
        !own || own->isDeclaration())
      return refuse("it lacks '" + function.getName() + "'");

  // The linker would warn of the library's generic target, and without a
  // handler end the process on an error.
  module.getContext().setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *, void *) {});
  auto adopt = [](llvm::Module &linked, const llvm::StringSet<> &added) {
    for (llvm::GlobalValue &value : linked.global_values()) {
      if (value.isDeclaration() || !added.contains(value.getName()))
        continue;
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
      if (auto *function = llvm::dyn_cast<llvm::Function>(&value))
        defineLongShifts(*function);
    }
  };
  bool hasFailed = llvm::Linker::linkModules(
      module, std::move(*library), llvm::Linker::LinkOnlyNeeded, adopt);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  return hasFailed ? refuse("it is damaged") : success();
}
