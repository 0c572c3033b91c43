//===- Remarks.cpp - Says what changed, and why ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/passes/BlockGraph.h"

#include "mlir/IR/Remarks.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using rt::egraph::noId;
using Edge = rt::detail::Proofs::Edge;

static std::string describeLeaf(Value value) {
  if (auto name = dyn_cast<NameLoc>(value.getLoc()))
    return "%" + name.getName().str();
  if (auto argument = dyn_cast<BlockArgument>(value))
    return "%arg" + std::to_string(argument.getArgNumber());
  return value.getDefiningOp()->getName().getStringRef().str() + "(...)";
}

std::string BlockGraph::describe(uint32_t term, unsigned depth) {
  const rt::detail::NodeTable &terms = graph.getProofs().terms();
  std::span<const uint32_t> children = terms.childrenOf(term);
  auto leafOf = [&](uint32_t leaf) {
    return graph.nodeAt(graph.findNode(terms.opOf(leaf), {}));
  };
  if (children.empty())
    return describeLeaf(leafOf(term).leaf);
  StringRef name = *graph.registry.nameOf(terms.opOf(term));
  if (name != "@hidden" && name.consume_front("@"))
    return describe(children[0], depth) +
           (llvm::isDigit(name[0]) && name != "0" ? "#" + name.str() : "");
  const OpGraph::Form &form = graph.formAt(leafOf(children.back()).number);
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (auto value = form.attributes.getAs<TypedAttr>("value");
      isa_and_present<IntegerAttr, FloatAttr>(value) && children.size() == 1) {
    value.print(stream, /*elideType=*/true);
    return text;
  }
  stream << form.prototype->getName() << '(';
  if (depth == 0)
    stream << "...";
  else
    llvm::interleaveComma(
        children.first(children.size() - 1), stream,
        [&](uint32_t child) { stream << describe(child, depth - 1); });
  return text + ')';
}

static bool isRewrite(StringRef reason) { return reason != "definition"; }

void BlockGraph::explainChoices() {
  rt::detail::Proofs &proofs = graph.getProofs();
  std::vector<uint32_t> after(graph.idCount());
  std::vector<bool> done(graph.idCount()), seen;
  auto nameChoice = [&](ClassId root, ClassId node) {
    std::vector<uint32_t> children;
    for (ClassId child : graph.childrenOf(node))
      children.push_back(after[child]);
    after[root] = graph.nameNode(node, children);
  };
  DenseMap<Value, uint32_t> before;
  auto nameOriginal = [&](const Original &each) {
    std::vector<uint32_t> children;
    for (Value operand : each.op->getOperands())
      children.push_back(
          before.lookup_or(operand, graph.termOf(classes[operand].used)));
    children.push_back(graph.termOf(graph.childrenOf(each.node).back()));
    uint32_t term = graph.nameNode(each.node, children);
    for (OpResult result : each.op->getResults()) {
      uint32_t op =
          graph.registry.intern(nameOfResult(result.getResultNumber()));
      before[result] =
          standsForResult(each.op->getName())
              ? term
              : graph.nameNode(graph.findNode(op, {&each.node, 1}), {&term, 1});
    }
  };

  auto options = remark::RemarkOpts::name("rewrite").category("saturate");
  for (const Original &each : originals) {
    nameOriginal(each);
    for (Value result : each.op->getResults()) {
      ClassId root = graph.find(classes[result].used);
      if (chosen[root] == noId)
        continue;
      walk(root, done, nameChoice);
      std::string steps;
      for (Edge edge :
           proofs.rewritesBetween(before[result], after[root], seen))
        if (StringRef reason = *proofs.reasons.nameOf(edge.reason);
            isRewrite(reason))
          steps += llvm::formatv("; {0} = {1} by {2}{3}",
                                 describe(edge.from, 3), describe(edge.to, 3),
                                 reason, edge.isBackward ? ", backward" : "");
      if (!steps.empty())
        remark::passed(each.op->getLoc(), options)
            << StringRef(describe(before[result], 3) + " becomes " +
                         describe(after[root], 3) + ":" + steps.substr(1));
    }
  }
  remark::passed(block.getParentOp()->getLoc(),
                 remark::RemarkOpts::name("cost").category("saturate"))
      << StringRef(
             llvm::formatv("the pure ops of a block cost {0}, down from {1}",
                           llvm::format("%.15g", costAfter),
                           llvm::format("%.15g", costBefore))
                 .str());
}

std::string BlockGraph::blame(rt::egraph::ClassPair nodes) {
  auto termOf = [&](ClassId node) {
    SmallVector<uint32_t, 1> children;
    for (ClassId child : graph.childrenOf(node))
      children.push_back(graph.termOf(child));
    return graph.nameNode(node, {children.data(), children.size()});
  };
  uint32_t one = termOf(nodes.left), other = termOf(nodes.right);
  std::vector<bool> seen;
  llvm::SetVector<StringRef> names;
  for (Edge edge : graph.getProofs().rewritesBetween(one, other, seen))
    if (StringRef reason = *graph.getProofs().reasons.nameOf(edge.reason);
        isRewrite(reason))
      names.insert(reason);
  return "the different constants " + describe(one, 0) + " and " +
         describe(other, 0) + " become equal by '" + llvm::join(names, "', '") +
         "'";
}
