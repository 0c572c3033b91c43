//===- Gaps.cpp - What taint cannot follow in a module --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Queries.h"
#include "libraries/ifds/passes/taint/Flows.h"

#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Of a string, or of a literal of wide characters.
static std::string getText(LLVM::GlobalOp global) {
  if (auto text = dyn_cast_if_present<StringAttr>(global.getValueOrNull()))
    return text.str();
  std::string narrow;
  if (auto wide =
          dyn_cast_if_present<DenseIntElementsAttr>(global.getValueOrNull());
      wide && global.getName().starts_with(".str"))
    for (const APInt &character : wide)
      narrow += char(character.getLimitedValue(127));
  return narrow;
}

std::vector<TaintGap> TaintFlows::findGaps() {
  std::vector<TaintGap> gaps;
  llvm::StringSet<> said, used;
  auto say = [&](Operation *op, const Twine &message) {
    if (said.insert(message.str()).second)
      gaps.push_back({op, message.str()});
  };
  for (const auto &[call, site] : calls.sites) {
    bool isNamed = false;
    for (FunctionOpInterface target : site.targets) {
      used.insert(target.getName());
      const Model *model = memory.getModel(target);
      if (model && model->hides)
        say(call, "data that goes through a file, a pipe or a stream's buffer "
                  "is not followed");
      if (!target.isExternal() || model)
        continue;
      isNamed = true;
      say(call, "'" + demangleName(target.getName()) +
                    "' has no body and no model; what it keeps, and what it "
                    "does with the module's symbols, is not followed");
    }
    if (!isNamed && (site.isUnknown || site.targets.empty()))
      say(call, "a call in '" + getFunctionName(call) +
                    "' goes through a pointer that the module does not set");
  }
  memory.module->walk([&](LLVM::InlineAsmOp op) {
    if (!op.getAsmString().empty())
      say(op, "assembly in '" + getFunctionName(op) +
                  "' is taken to touch only what its operands lead to");
  });
  memory.module->walk([&](LLVM::CallIntrinsicOp op) {
    if (op.getIntrin() == "llvm.eh.sjlj.longjmp")
      say(op, "'__builtin_longjmp' is not followed");
  });
  llvm::Regex countsText("(^|[^%])(%%)*%([0-9]+\\$)?[hljzt]*n");
  memory.module->walk([&](LLVM::GlobalOp op) {
    if (countsText.match(getText(op)))
      say(op, "what a format's '%n' counts is not followed");
  });
  for (FunctionOpInterface function : getFunctions(memory.module)) {
    auto role = roles.find(function.getName());
    if (role != roles.end() && !function.isExternal() &&
        !used.contains(function.getName()) &&
        (role->second.sink || role->second.source) &&
        function != calls.entries.main)
      say(function, "nothing calls '" + getFunctionName(function) +
                        "'; calls that were inlined are not seen");
  }
  if (isOptimized(memory.module))
    say(memory.module, "the module is optimised; calls that were inlined or "
                       "renamed, as 'printf' to 'puts', are not seen");
  if (calls.concurrency)
    say(calls.concurrency, "threads and signal handlers are taken to run at "
                           "calls that wait or start them, and around 'main'");
  if (!calls.entries.main)
    say(memory.module, "there is no 'main'; aliases that callers outside the "
                       "module make are not followed");
  if (size_t count = cells.fieldsOf(Cells::mixed).size())
    say(memory.module, Twine(count) +
                           " fields are too entangled to tell apart; "
                           "flows through 'mixed memory' may be false");
  return gaps;
}
