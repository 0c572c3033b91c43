//===- Interpreter.cpp - Runs PDL patterns on an e-graph ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/passes/Interpreter.h"

#include "libraries/egraph/passes/Linalg.h"

#include "mlir/Interfaces/InferTypeOpInterface.h"

#include <deque>

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using rt::egraph::noId;

Interpreter::Interpreter(ArrayRef<GraphPattern> patterns) {
  for (const GraphPattern &each : patterns) {
    rules.push_back(each.rule.front());
    if (!each.inspectsValues)
      rules.back().once();
    rules.back().then([this, &each](rt::egraph::Matches &batch) -> rt::Status {
      pattern = &each;
      matches = &batch;
      items.resize(std::max(items.size(), each.slots.size()));
      for (size_t i = 0; i < batch.size(); ++i) {
        bool goesOn = !graph->conflict && succeeded(apply(batch[i]));
        graph->dropDrafts();
        if (!goesOn)
          return rt::fail(rt::ErrorKind::BadInput, "");
      }
      return {};
    });
  }
}

std::span<const rt::egraph::Rule> Interpreter::rulesFor(OpGraph &next) {
  graph = &next;
  forms.clear();
  applied.clear();
  hasFailed = false;
  return rules;
}

LogicalResult Interpreter::refuse(const Twine &cause) {
  hasFailed = true;
  pdl::PatternOp source = pattern->source;
  InFlightDiagnostic error = emitError(source.getLoc());
  error << "the pattern '" << nameOf(source) << "' " << cause;
  error.attachNote(graph->builder.getBlock()->getParentOp()->getLoc())
      << "it matched in this op";
  return error;
}

LogicalResult Interpreter::apply(std::span<const ClassId> match) {
  for (auto [slot, item] : llvm::zip(pattern->slots, items)) {
    item.isSet = slot.attribute || slot.types;
    item.attribute = slot.attribute;
    if (slot.types)
      item.types.assign(*slot.types);
  }
  size_t hash = 0;
  if (pattern->inspectsValues) {
    hash = hash_combine(pattern, llvm::hash_combine_range(match)) >> 1;
    if (applied.contains(hash))
      return success();
  }
  // Native code may ask for types and attributes of ops that come after it.
  for (const Step &step : pattern->matcher)
    if (step.kind == Step::Match && !matchesForm(step, match))
      return success();
  graph->part = 0;
  for (const Step &step : pattern->matcher)
    if (step.kind != Step::Constraint && step.kind != Step::Result &&
        !passes(step, match))
      return success();
  for (const Step &step : pattern->matcher)
    if ((step.kind == Step::Constraint || step.kind == Step::Result) &&
        !passes(step, match))
      return failure(hasFailed);
  if (pattern->inspectsValues)
    applied.insert(hash);
  for (const Step &step : pattern->rewriter)
    if (failed(run(step)))
      break;
  return failure(hasFailed);
}

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

bool Interpreter::unify(unsigned slot, Attribute attribute) {
  Item &item = items[slot];
  if (!attribute || std::exchange(item.isSet, true))
    return attribute && item.attribute == attribute;
  item.attribute = attribute;
  unsigned typeSlot = pattern->slots[slot].typeSlot;
  auto typed = dyn_cast<TypedAttr>(attribute);
  return typeSlot == GraphPattern::noSlot ||
         (typed && unify(typeSlot, typed.getType()));
}

/// At most one of the slots is a range.
bool Interpreter::unify(ArrayRef<unsigned> slots, TypeRange types) {
  for (auto [position, slot] : llvm::enumerate(slots)) {
    size_t later = slots.size() - position - 1;
    bool isRange = pattern->slots[slot].kind == PDLValue::Kind::TypeRange;
    size_t count = isRange ? types.size() - std::min(later, types.size()) : 1;
    if (count > types.size())
      return false;
    Item &item = items[slot];
    if (!std::exchange(item.isSet, true))
      item.types.assign(types.begin(), types.begin() + count);
    else if (TypeRange(item.types) != types.take_front(count))
      return false;
    types = types.drop_front(count);
  }
  return types.empty();
}

bool Interpreter::matchesForm(const Step &step,
                              std::span<const ClassId> match) {
  const OpGraph::Form &form =
      graph->formAt(graph->nodeAt(match[step.variables.back()]).number);
  // The op without its flags is a node too, and gets what such a pattern finds.
  if (form.hasFlags && !pattern->seesFlags)
    return false;
  for (auto [name, slot] : llvm::zip(step.attributeNames, step.attributes))
    if (!unify(slot, form.attributes.get(name)))
      return false;
  return (step.number == GraphPattern::noSlot ||
          step.number == form.types.size()) &&
         unify(step.types, form.types);
}

bool Interpreter::takeResults(const Step &step) {
  ClassId node = items[step.operands[0]].ids[0];
  Item &item = items[step.results[0]];
  if (step.number == GraphPattern::noSlot)
    item.ids.assign(resultsOf(node));
  else if (step.number < graph->nodeAt(node).op->getNumResults())
    item.ids.assign({graph->resultOf(node, step.number)});
  else
    return false;
  return true;
}

bool Interpreter::passes(const Step &step, std::span<const ClassId> match) {
  if (step.kind == Step::Result)
    return takeResults(step);
  if (step.kind == Step::Constraint)
    return succeeded(callNative(step)) !=
               cast<pdl::ApplyNativeConstraintOp>(step.source).getIsNegated() &&
           !hasFailed;
  SmallVectorImpl<ClassId> &ids = items[step.results[0]].ids;
  ids.clear();
  for (unsigned variable : step.variables)
    ids.push_back(match[variable]);
  if (step.kind == Step::Operand)
    return step.operands.empty() ||
           unify(step.operands, llvm::map_to_vector<2>(ids, [&](ClassId id) {
                   return graph->valueOf(id).getType();
                 }));
  // Adding it again finds it, and makes it the subject of an explanation.
  uint32_t form = graph->nodeAt(ids.pop_back_val()).number;
  ids.assign({graph->addOp(form, ids)});
  graph->part = std::max(graph->part, graph->nodeAt(ids[0]).part);
  return true;
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

SmallVector<ClassId> Interpreter::idsOf(ArrayRef<unsigned> slots) const {
  SmallVector<ClassId> ids;
  for (unsigned slot : slots)
    ids.append(items[slot].ids);
  return ids;
}

SmallVector<ClassId> Interpreter::resultsOf(ClassId node) {
  SmallVector<ClassId> ids(graph->nodeAt(node).op->getNumResults());
  for (auto [number, id] : llvm::enumerate(ids))
    id = graph->resultOf(node, number);
  return ids;
}

LogicalResult Interpreter::unite(ClassId from, ClassId to) {
  Type before = graph->valueOf(from).getType(),
       after = graph->valueOf(to).getType();
  if (before != after) {
    std::string text;
    llvm::raw_string_ostream(text)
        << "replaces a value of type " << before << " by one of type " << after;
    return refuse(text);
  }
  matches->unite(from, to);
  return success();
}

LogicalResult Interpreter::replace(ClassId node, ArrayRef<ClassId> by) {
  SmallVector<ClassId> results = resultsOf(node);
  if (results.size() != by.size())
    return refuse("replaces " + Twine(results.size()) + " results by " +
                  Twine(by.size()) + " values");
  for (auto [from, to] : llvm::zip(results, by))
    if (failed(unite(from, to)))
      return failure();
  return success();
}

/// Those that are given, or those of the op that this one replaces. Inference
/// comes last, since it trusts operands that nothing has verified.
SmallVector<Type> Interpreter::typesFor(const Step &step,
                                        OperationState &state) {
  SmallVector<Type> types;
  if (!step.types.empty() && llvm::all_of(step.types, [&](unsigned slot) {
        return items[slot].isSet;
      })) {
    for (unsigned slot : step.types)
      types.append(items[slot].types);
    return types;
  }
  for (const Step &other : pattern->rewriter)
    if (other.kind == Step::Replace &&
        other.operands.back() == step.results[0] &&
        !items[other.operands[0]].ids.empty())
      llvm::append_range(
          types,
          graph->nodeAt(items[other.operands[0]].ids[0]).op->getResultTypes());
  if (auto *inference = state.name.getInterface<InferTypeOpInterface>();
      inference && types.empty()) {
    Operation *probe = Operation::create(state);
    (void)inference->inferReturnTypes(state.getContext(), state.location,
                                      state.operands,
                                      probe->getRawDictionaryAttrs(),
                                      probe->getPropertiesStorage(), {}, types);
    probe->destroy();
  }
  return types;
}

LogicalResult Interpreter::create(const Step &step) {
  SmallVector<ClassId> operands = idsOf(step.operands);
  SmallVector<const void *, 8> key{&step};
  for (ClassId id : operands)
    key.push_back(graph->valueOf(id).getType().getAsOpaquePointer());
  // Types that are not given may be those of any op that was matched.
  for (auto [slot, item] : llvm::zip(pattern->slots, items))
    if (item.isSet && slot.kind != PDLValue::Kind::Attribute)
      for (Type type : item.types)
        key.push_back(type.getAsOpaquePointer());
  for (unsigned slot : step.attributes)
    key.push_back(items[slot].attribute.getAsOpaquePointer());

  ClassId node = noId;
  if (auto known = forms.find(key); known != forms.end()) {
    node = graph->addOp(known->second, operands);
  } else {
    OperationState state(step.source->getLoc(), step.name);
    for (ClassId id : operands)
      state.addOperands(graph->valueOf(id));
    for (auto [name, slot] : llvm::zip(step.attributeNames, step.attributes))
      if (items[slot].attribute)
        state.addAttribute(name, items[slot].attribute);
    state.types = typesFor(step, state);
    if (hasImpliedBody(state.name))
      addImpliedBody(state);
    node = graph->nodeOf(graph->builder.create(state));
    if (node == noId)
      return refuse("makes a '" + state.name.getStringRef() +
                    "' that is not valid, or not pure");
    forms[key] = graph->nodeAt(node).number;
  }
  items[step.results[0]].ids.assign({node});
  if (llvm::any_of(step.types,
                   [&](unsigned slot) { return !items[slot].isSet; }))
    unify(step.types, graph->formAt(graph->nodeAt(node).number).types);
  return success();
}

LogicalResult Interpreter::run(const Step &step) {
  switch (step.kind) {
  case Step::Create:
    return create(step);
  case Step::Native:
    return callNative(step);
  case Step::Result:
    return takeResults(step) ? success()
                             : refuse("takes a result that an op lacks");
  case Step::Range: {
    Item &item = items[step.results[0]];
    bool hasValues =
        pattern->slots[step.results[0]].kind == PDLValue::Kind::ValueRange;
    item = {true, {}, {}, {}};
    for (unsigned slot : step.operands)
      hasValues ? item.ids.append(items[slot].ids)
                : item.types.append(items[slot].types);
    return success();
  }
  default: {
    ArrayRef<unsigned> by = ArrayRef(step.operands).drop_front();
    bool isOp =
        !by.empty() && pattern->slots[by[0]].kind == PDLValue::Kind::Operation;
    return replace(items[step.operands[0]].ids[0],
                   isOp ? resultsOf(items[by[0]].ids[0]) : idsOf(by));
  }
  }
}

//===----------------------------------------------------------------------===//
// Native code
//===----------------------------------------------------------------------===//

/// What native code creates is a draft, and what it replaces becomes a union.
class Interpreter::NativeRewriter final : public PatternRewriter {
public:
  explicit NativeRewriter(Interpreter &owner)
      : PatternRewriter(owner.graph->builder), owner(owner) {}

  void replaceOp(Operation *op, ValueRange values) override {
    SmallVector<ClassId> ids = classesOf(values);
    if (ClassId node = check(owner.graph->nodeOf(op)); !owner.hasFailed)
      (void)owner.replace(node, ids);
  }
  void replaceOp(Operation *op, Operation *by) override {
    replaceOp(op, by->getResults());
  }
  void replaceAllUsesWith(Value from, Value to) override {
    if (SmallVector<ClassId> ids = classesOf({from, to}); !owner.hasFailed)
      (void)owner.unite(ids[0], ids[1]);
  }
  void eraseOp(Operation *) override {}
  void startOpModification(Operation *) override {
    (void)owner.refuse(
        "changes an op in place; create another, and replace it");
  }

  SmallVector<ClassId> classesOf(ValueRange values) {
    return llvm::map_to_vector(values, [&](Value value) {
      return check(value ? owner.graph->classOf(value) : noId);
    });
  }
  ClassId check(ClassId id) {
    if (id == noId && !owner.hasFailed)
      (void)owner.refuse(
          "has native code that gives an op that is not valid, or not pure");
    return id;
  }

private:
  Interpreter &owner;
};

namespace {
struct ResultList : PDLResultList {
  explicit ResultList(unsigned size) : PDLResultList(size) {}
  using PDLResultList::results;
};
} // namespace

LogicalResult Interpreter::callNative(const Step &step) {
  using Kind = PDLValue::Kind;
  SmallVector<PDLValue> arguments;
  // Arguments point to their ranges, and those to their elements.
  std::deque<SmallVector<Value>> values;
  std::deque<ValueRange> valueRanges;
  std::deque<TypeRange> typeRanges;
  for (unsigned slot : step.operands) {
    Item &item = items[slot];
    Kind kind = pattern->slots[slot].kind;
    if (kind == Kind::Attribute)
      arguments.push_back(item.attribute);
    else if (kind == Kind::Operation)
      arguments.push_back(graph->nodeAt(item.ids[0]).op);
    else if (kind == Kind::Type)
      arguments.push_back(item.isSet ? item.types[0] : Type());
    else if (kind == Kind::TypeRange)
      arguments.push_back(&typeRanges.emplace_back(item.types));
    else if (kind == Kind::Value)
      arguments.push_back(graph->valueOf(item.ids[0]));
    else
      arguments.push_back(
          &valueRanges.emplace_back(values.emplace_back(llvm::map_range(
              item.ids, [&](ClassId id) { return graph->valueOf(id); }))));
  }
  NativeRewriter rewriter(*this);
  ResultList list(step.results.size());
  if (failed((*step.native)(rewriter, list, arguments)) || hasFailed)
    return failure();
  if (list.results.size() != step.results.size())
    return refuse("expects " + Twine(step.results.size()) +
                  " results of native code, which gave " +
                  Twine(list.results.size()));

  bool fits = true;
  for (auto [slot, result] : llvm::zip(step.results, list.results)) {
    Kind kind = pattern->slots[slot].kind;
    if (!result || result.getKind() != kind)
      return refuse("expects another kind of result than native code gave");
    if (kind == Kind::Attribute)
      fits &= unify(slot, result.cast<Attribute>());
    else if (kind == Kind::Type)
      fits &= unify(slot, result.cast<Type>());
    else if (kind == Kind::TypeRange)
      fits &= unify(slot, result.cast<TypeRange>());
    else if (kind == Kind::Operation)
      items[slot].ids.assign(
          {rewriter.check(graph->nodeOf(result.cast<Operation *>()))});
    else if (kind == Kind::Value)
      items[slot].ids.assign(rewriter.classesOf(result.cast<Value>()));
    else
      items[slot].ids.assign(rewriter.classesOf(result.cast<ValueRange>()));
  }
  return success(fits && !hasFailed);
}
