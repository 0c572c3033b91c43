//===- Roles.cpp - Sources, sinks and sanitizers, by name -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/taint/Roles.h"
#include "libraries/ifds/passes/Memory.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

StringRef vyre::detail::getWrittenName(Operation *op) {
  if (StringRef name = getIntrinsicName(op); !name.empty())
    return name;
  StringRef name = op->getName().getStringRef();
  return name.consume_front("llvm.intr.") ? name : "";
}

bool vyre::detail::isOptimized(Operation *module) {
  // At -O0, Clang forbids inlining.
  auto stop = [](LLVM::LLVMFuncOp function) {
    return !function.isExternal() && function.getTargetCpu() &&
                   !function.getNoInline() && !function.getAlwaysInline()
               ? WalkResult::interrupt()
               : WalkResult::skip();
  };
  return module->walk<WalkOrder::PreOrder>(stop).wasInterrupted();
}

namespace {
/// A function or an intrinsic of the module.
struct Candidate {
  StringRef symbol;
  std::string written;
  /// Absent if it takes any number.
  std::optional<unsigned> arguments;
  /// The hidden argument for a struct that it returns.
  std::optional<unsigned> hidden;

  bool isCalled(StringRef name) const {
    StringRef plain = PlainName(symbol).name;
    return name == symbol || name == written || name == plain ||
           (plain.consume_back("64") && name == plain) ||
           StringRef(written).ends_with(("::" + name).str());
  }
};
} // namespace

static std::vector<Candidate> findCandidates(Operation *module) {
  std::vector<Candidate> candidates;
  DenseSet<StringRef> intrinsics;
  module->walk([&](Operation *op) {
    if (StringRef name = getWrittenName(op);
        !name.empty() && intrinsics.insert(name).second)
      candidates.push_back({name, name.str(), op->getNumOperands()});
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function)
      return;
    Candidate candidate{function.getName(), demangleName(function.getName())};
    if (auto own = dyn_cast<LLVM::LLVMFuncOp>(op); !own || !own.isVarArg())
      candidate.arguments = function.getNumArguments();
    for (unsigned i = 0; i < function.getNumArguments(); ++i)
      if (function.getArgAttr(i, LLVM::LLVMDialect::getStructRetAttrName()))
        candidate.hidden = i;
    candidates.push_back(candidate);
  });
  return candidates;
}

FailureOr<llvm::StringMap<Roles>>
vyre::detail::assignRoles(Operation *module, const TaintOptions &options) {
  std::vector<Candidate> candidates = findCandidates(module);
  llvm::StringMap<Roles> roles;
  StringRef hint = isOptimized(module)
                       ? "; compile with -O0 if its calls were optimised away"
                       : "";
  auto assign = [&](StringRef flag, ArrayRef<std::string> specs,
                    Role Roles::*member) -> LogicalResult {
    auto refuse = [&] {
      return emitError(UnknownLoc::get(module->getContext())) << flag << ": ";
    };
    if (specs.empty() && member != &Roles::sanitizer)
      return refuse() << "expected at least one name";
    bool matchesAny = false;
    for (StringRef spec : specs) {
      StringRef name = spec = spec.trim();
      std::optional<unsigned> position;
      if (auto [head, tail] = spec.rsplit(':');
          head != spec && !head.ends_with(":")) {
        name = head.trim();
        if (tail.trim().getAsInteger(10, position.emplace()))
          return refuse() << "expected NAME or NAME:K with a number K, found '"
                          << spec << "'";
      }
      if (spec.empty())
        continue;
      bool exists = false, fits = false;
      for (const Candidate &candidate : candidates) {
        if (!candidate.isCalled(name))
          continue;
        exists = true;
        uint64_t place = position.value_or(0);
        if (name != candidate.symbol)
          place = std::max<uint64_t>(
              place, PlainName(candidate.symbol).placeOf(place));
        place += candidate.hidden && place >= *candidate.hidden;
        if (position && place >= candidate.arguments.value_or(~0u))
          continue;
        fits = true;
        Role &role = roles[candidate.symbol].*member;
        role.name = name;
        role.isWhole |= !position;
        if (position)
          role.positions.push_back(place);
      }
      // A `main` without parameters takes no input through them.
      if (exists && !fits && !options.allowsMissing && name != "main")
        return refuse() << "'" << name << "' has no argument " << *position
                        << "; they count from 0";
      if (!exists && !options.allowsMissing)
        return refuse() << options.moduleName << " has no function '" << name
                        << "'; correct the name, or pass --allow-missing"
                        << hint;
      matchesAny |= fits;
    }
    // That would look like a program without findings.
    if (!matchesAny && member != &Roles::sanitizer)
      return refuse() << options.moduleName << " has none of the functions '"
                      << llvm::join(specs, ",") << "'" << hint;
    return success();
  };
  if (failed(assign("--source", options.sources, &Roles::source)) ||
      failed(assign("--sink", options.sinks, &Roles::sink)) ||
      failed(assign("--sanitizer", options.sanitizers, &Roles::sanitizer)))
    return failure();
  return roles;
}
