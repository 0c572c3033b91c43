//===- Analysis.cpp - The default flow functions --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Passes/Dataflow.h"
#include "libraries/ifds/passes/Queries.h"

using namespace mlir;
using namespace vyre::dataflow;
using namespace vyre::detail;

void Analysis::enter(Operation *call, FunctionOpInterface callee, Flow &flow) {
  if (auto site = dyn_cast<CallOpInterface>(call))
    for (auto [argument, parameter] :
         llvm::zip(site.getArgOperands(), callee.getArguments()))
      flow.copy(argument, parameter);
}

void Analysis::leave(Operation *call, FunctionOpInterface callee, Flow &flow) {
  for (OpResult result : call->getResults())
    flow.copy(Fact::result(result.getResultNumber()), result);
}

Callees Analysis::getCallees(CallOpInterface call) {
  Callees callees;
  if (auto function = dyn_cast_if_present<FunctionOpInterface>(
          call.resolveCallableInTable(&symbols)))
    return {{function}};
  if (!addressed) {
    Operation *top = call;
    while (top->getParentOp())
      top = top->getParentOp();
    llvm::SetVector<FunctionOpInterface> named;
    top->walk([&](Operation *op) {
      for (SymbolRefAttr symbol : getNamedSymbols(op))
        if (auto function =
                symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op,
                                                                     symbol))
          named.insert(function);
    });
    addressed.emplace(named.begin(), named.end());
  }
  for (FunctionOpInterface function : *addressed)
    if (function.getNumArguments() == call.getArgOperands().size())
      callees.functions.push_back(function);
  return callees;
}

Entries Analysis::getEntries(Operation *module) {
  return {getFunctions(module)};
}

std::string Analysis::getName(Fact fact) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  if (Value value = fact.getValue()) {
    if (auto named = dyn_cast<NameLoc>(value.getLoc()))
      stream << named.getName().strref();
    else if (auto argument = dyn_cast<BlockArgument>(value))
      stream << "argument " << argument.getArgNumber();
    else
      stream << "the result of " << value.getDefiningOp()->getName();
  } else if (Operation *op = fact.getOp()) {
    stream << op->getName();
  } else if (Attribute attribute = fact.getAttribute()) {
    stream << attribute;
  } else if (std::optional<uint32_t> number = fact.getNumber()) {
    stream << "fact " << *number;
  } else {
    stream << (fact == Fact() ? "-" : "(result)");
  }
  return name;
}
