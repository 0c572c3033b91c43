//===- Calls.cpp - The call graph that the pointers give ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/taint/Calls.h"
#include "libraries/ifds/passes/Queries.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace vyre::detail;

template <>
struct llvm::GraphTraits<Calls::Function *> {
  using NodeRef = Calls::Function *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static ChildIteratorType child_begin(NodeRef node) {
    return node->callees.begin();
  }
  static ChildIteratorType child_end(NodeRef node) {
    return node->callees.end();
  }
  // NOLINTEND(readability-identifier-naming)
};

void Calls::addSite(Memory &memory, CallOpInterface call, Function &caller) {
  Memory::Targets targets = memory.getTargets(call);
  Site &site = sites[call] = {targets.functions, targets.mayBeOutside};
  for (FunctionOpInterface target : targets.functions) {
    const Model *model = memory.getModel(target);
    if (memory.isEntered(target))
      site.callees.functions.push_back(target);
    site.isUnknown |= !model && target.isExternal();
    site.callees.repeat |= model && model->calls;
    if (model && model->lands)
      caller.landings.push_back(call);
    if (!concurrency && !callbacks.empty() &&
        llvm::is_contained({"pthread_create", "thrd_create", "signal",
                            "sigaction", "std::thread::_M_start_thread"},
                           demangleName(target.getName())))
      concurrency = call;
  }
  if (!memory.callees.contains(call) && !site.callees.functions.empty())
    site.wrapped = memory.getModelOfCalls(targets.functions.front());
  site.callees.repeat |= site.isUnknown;
  if (site.callees.repeat)
    for (FunctionOpInterface callback : callbacks)
      if (!llvm::is_contained(targets.functions, callback))
        site.callees.functions.push_back(callback);
  caller.calls.push_back(call);
  for (FunctionOpInterface callee : site.callees.functions) {
    caller.callees.push_back(&functions[callee]);
    functions[callee].callers.push_back(call);
  }
  hasExceptions |= isa<LLVM::InvokeOp>(call);
  hasJumps |= !caller.landings.empty();
}

void Calls::findEntries(Memory &memory) {
  for (auto &[op, function] : functions)
    if (function.op.getName() == "main")
      entries.main = function.op;
  llvm::df_iterator_default_set<Function *> reached;
  auto reach = [&](Function &function) {
    for (Function *each : llvm::depth_first_ext(&function, reached))
      (void)each;
  };
  if (entries.main)
    reach(functions[entries.main]);
  auto add = [&](auto isEntry) {
    for (auto &[op, function] : functions)
      if (function.op != entries.main && memory.isEntered(function.op) &&
          isEntry(function)) {
        entries.repeated.push_back(function.op);
        reach(function);
      }
  };
  add([&](Function &function) {
    return function.callers.empty() || callbacks.contains(function.op) ||
           (!entries.main && isVisibleOutside(function.op));
  });
  add([&](Function &function) { return !reached.contains(&function); });
}

Calls::Calls(Memory &memory) {
  for (FunctionOpInterface function : getFunctions(memory.module))
    if (!function.isExternal())
      functions.insert({function, {function}});
  for (uint32_t object : memory.hasEscaped.set_bits())
    if (memory.constraints.objects[object].kind == pt::Object::Function)
      if (auto function = cast<FunctionOpInterface>(memory.sites[object]);
          memory.isEntered(function))
        callbacks.insert(function);
  memory.module->walk([&](CallOpInterface call) {
    if (auto caller = call->getParentOfType<FunctionOpInterface>())
      addSite(memory, call, functions[caller]);
  });
  findEntries(memory);

  Function root;
  for (auto &[op, function] : functions)
    root.callees.push_back(&function);
  for (auto cycle = llvm::scc_begin(&root); !cycle.isAtEnd(); ++cycle) {
    bool isRecursive = cycle.hasCycle();
    for (Function *function : *cycle) {
      function->isRecursive = isRecursive;
      if (function != &root)
        bottomUp.push_back(function);
    }
  }
}

bool Calls::runsOnce(Operation *op) const {
  for (;; op = functionOf(op).callers.front()) {
    if (!isa_and_nonnull<FunctionOpInterface>(op->getParentOp()))
      return false;
    const Function &function = functionOf(op);
    if (function.isRecursive || !function.landings.empty() ||
        op->getBlock()->isReachable(op->getBlock()))
      return false;
    if (function.callers.empty())
      return true;
    if (function.callers.size() > 1 || callbacks.contains(function.op))
      return false;
  }
}
