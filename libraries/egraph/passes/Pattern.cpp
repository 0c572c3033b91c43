//===- Pattern.cpp - A PDL pattern, for an e-graph ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/passes/Pattern.h"

#include "libraries/egraph/passes/Linalg.h"
#include "libraries/egraph/passes/OpGraph.h"

#include "mlir/Dialect/PDL/IR/PDLTypes.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using Step = GraphPattern::Step;

std::string vyre::detail::nameOf(pdl::PatternOp pattern) {
  if (std::optional<StringRef> name = pattern.getSymName())
    return name->str();
  auto place = pattern.getLoc()->findInstanceOf<FileLineColLoc>();
  return place ? llvm::formatv("{0}:{1}",
                               llvm::sys::path::filename(place.getFilename()),
                               place.getLine())
               : std::string("pattern");
}

static bool isRange(Value value) {
  return isa<pdl::RangeType>(value.getType());
}

void vyre::detail::noteCreatedOps(pdl::PatternOp pattern,
                                  Sightings &sightings) {
  pattern.getRewriter().walk([&](pdl::OperationOp op) {
    Sighting &seen =
        sightings[OperationName(op.getOpName().value_or(""), op.getContext())];
    // A range mostly stands for the one result of an op.
    seen.operandCounts.insert(op.getOperandValues().size());
    seen.resultCounts.insert(std::max<size_t>(op.getTypeValues().size(), 1));
  });
}

static std::optional<unsigned> getFixedOperandCount(OperationName name) {
  if (name.hasTrait<OpTrait::ZeroOperands>())
    return 0;
  if (name.hasTrait<OpTrait::OneOperand>())
    return 1;
  if (name.hasTrait<OpTrait::NOperands<2>::Impl>())
    return 2;
  if (name.hasTrait<OpTrait::NOperands<3>::Impl>())
    return 3;
  return std::nullopt;
}

namespace {

/// Turns the ops into steps, which have no variables yet.
class StepCompiler {
public:
  StepCompiler(GraphPattern &pattern, const Sightings &sightings,
               const PDLPatternModule &natives)
      : pattern(pattern), sightings(sightings), natives(natives) {}

  LogicalResult run() {
    pdl::RewriteOp rewrite = pattern.source.getRewriter();
    for (Operation &op :
         pattern.source.getBodyRegion().front().without_terminator())
      if (failed(add(&op, pattern.matcher)))
        return failure();
    if (rewrite.getName()) {
      SmallVector<Value> arguments(rewrite->getOperands());
      return addNative(rewrite, *rewrite.getName(), arguments,
                       pattern.rewriter);
    }
    for (Operation &op : rewrite.getBodyRegion().getOps())
      if (failed(add(&op, pattern.rewriter)))
        return failure();
    if (llvm::none_of(pattern.rewriter, [](const Step &step) {
          return step.kind == Step::Replace || step.kind == Step::Native;
        }))
      return refuse(rewrite, "it replaces nothing");
    return success();
  }

  LogicalResult refuse(Operation *op, const Twine &cause) const {
    InFlightDiagnostic error = emitError(pattern.source->getLoc());
    error << "cannot saturate with the pattern '" << nameOf(pattern.source)
          << "': " << cause;
    if (op != pattern.source)
      error.attachNote(op->getLoc()) << "that is here";
    return error;
  }

private:
  static PDLValue::Kind kindOf(Type type) {
    using enum PDLValue::Kind;
    if (auto range = dyn_cast<pdl::RangeType>(type))
      return isa<pdl::TypeType>(range.getElementType()) ? TypeRange
                                                        : ValueRange;
    return isa<pdl::AttributeType>(type)   ? Attribute
           : isa<pdl::OperationType>(type) ? Operation
           : isa<pdl::TypeType>(type)      ? Type
                                           : Value;
  }

  GraphPattern::Slots slotsOf(ValueRange values) {
    GraphPattern::Slots slots;
    for (Value value : values) {
      auto [place, isNew] = numbers.try_emplace(value, pattern.slots.size());
      if (isNew)
        pattern.slots.push_back({kindOf(value.getType())});
      slots.push_back(place->second);
    }
    return slots;
  }

  LogicalResult add(Operation *op, std::vector<Step> &steps) {
    GraphPattern::Slots results = slotsOf(op->getResults());
    GraphPattern::Slots operands = slotsOf(op->getOperands());
    auto addStep = [&](Step::Kind kind,
                       unsigned number = GraphPattern::noSlot) {
      steps.push_back({kind, op, results, operands});
      steps.back().number = number;
      return success();
    };
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case([&](pdl::AttributeOp attribute) {
          pattern.slots[results[0]].attribute = attribute.getValueAttr();
          if (!operands.empty())
            pattern.slots[results[0]].typeSlot = operands[0];
          return success();
        })
        .Case([&](pdl::TypeOp type) {
          if (std::optional<Type> fixed = type.getConstantType())
            pattern.slots[results[0]].types = {*fixed};
          return success();
        })
        .Case([&](pdl::TypesOp types) {
          if (ArrayAttr fixed = types.getConstantTypesAttr())
            pattern.slots[results[0]].types =
                llvm::to_vector<1>(fixed.getAsValueRange<TypeAttr>());
          return success();
        })
        .Case<pdl::OperandOp, pdl::OperandsOp>(
            [&](auto) { return addStep(Step::Operand); })
        .Case([&](pdl::ResultOp result) {
          return addStep(Step::Result, result.getIndex());
        })
        .Case([&](pdl::ResultsOp group) {
          if (!isRange(group))
            return addStep(Step::Result, group.getIndex().value_or(0));
          return group.getIndex().value_or(0) == 0
                     ? addStep(Step::Result)
                     : refuse(op, "it takes a later group of results; take "
                                  "them one by one");
        })
        .Case([&](pdl::RangeOp) { return addStep(Step::Range); })
        .Case([&](pdl::ReplaceOp) { return addStep(Step::Replace); })
        .Case(
            [&](pdl::OperationOp operation) { return addOp(operation, steps); })
        .Case<pdl::ApplyNativeConstraintOp, pdl::ApplyNativeRewriteOp>(
            [&](auto call) {
              return addNative(call, call.getName(), call.getArgs(), steps);
            })
        .Case([&](pdl::EraseOp) {
          return refuse(op,
                        "it erases an op, which says nothing of what is equal");
        })
        .Default([&](Operation *) {
          return refuse(op, "it has a '" + op->getName().getStringRef() + "'");
        });
  }

  /// Why no op of this name is a node, or null.
  const char *whyNoNode(OperationName name) const {
    if (!name.isRegistered())
      return "is no op of a known dialect";
    if (name.hasTrait<OpTrait::ZeroResults>() ||
        name.hasTrait<OpTrait::IsTerminator>())
      return "has no results, or ends a block";
    if (!name.hasTrait<OpTrait::ZeroRegions>() && !hasImpliedBody(name))
      return "has regions, and so stays in place";
    Sighting seen = sightings.lookup(name);
    if (!name.hasInterface<MemoryEffectOpInterface>() ||
        (seen.hasEffects && !seen.isEverPure &&
         !name.hasInterface<ConditionallySpeculatable>()))
      return "has effects, and so stays in place";
    return nullptr;
  }

  LogicalResult addOp(pdl::OperationOp op, std::vector<Step> &steps) {
    if (!op.getOpName())
      return refuse(op, "it has an op without a name");
    OperationName name(*op.getOpName(), op.getContext());
    if (const char *cause = whyNoNode(name))
      return refuse(op, "'" + name.getStringRef() + "' " + cause);
    if (std::optional<unsigned> count = getFixedOperandCount(name);
        count && *count != op.getOperandValues().size() &&
        llvm::none_of(op.getOperandValues(), isRange))
      return refuse(op, "'" + name.getStringRef() + "' takes " + Twine(*count) +
                            " operands");
    bool matches = &steps == &pattern.matcher;
    auto isOpen = [](Value value) {
      return isRange(value) && !value.getDefiningOp<pdl::ResultsOp>();
    };
    if (matches && (llvm::count_if(op.getOperandValues(), isOpen) > 1 ||
                    llvm::count_if(op.getTypeValues(), isRange) > 1))
      return refuse(op,
                    "it matches two ranges in one list; name their elements");
    auto isComputed = [](Value value) {
      Operation *producer = value.getDefiningOp();
      if (isa<pdl::ResultOp, pdl::ResultsOp>(producer))
        producer = producer->getOperand(0).getDefiningOp();
      return !isa<pdl::OperandOp, pdl::OperandsOp, pdl::OperationOp>(producer);
    };
    if (matches && llvm::any_of(op.getOperandValues(), isComputed))
      return refuse(op, "it matches an operand that native code computes");
    Step step{matches ? Step::Match : Step::Create,
              op,
              slotsOf(op.getOp()),
              slotsOf(op.getOperandValues()),
              slotsOf(op.getAttributeValues()),
              slotsOf(op.getTypeValues())};
    step.name = name;
    llvm::append_range(step.attributeNames,
                       op.getAttributeValueNames().getAsRange<StringAttr>());
    pattern.seesFlags |=
        matches && (llvm::any_of(step.attributeNames, isFlag) ||
                    llvm::any_of(op->getUsers(),
                                 llvm::IsaPred<pdl::ApplyNativeConstraintOp>));
    steps.push_back(std::move(step));
    return success();
  }

  LogicalResult addNative(Operation *op, StringRef name, ValueRange arguments,
                          std::vector<Step> &steps) {
    bool constrains = isa<pdl::ApplyNativeConstraintOp>(op);
    const auto &known = constrains ? natives.getConstraintFunctions()
                                   : natives.getRewriteFunctions();
    auto found = known.find(name);
    if (found == known.end())
      return refuse(op, Twine("the native ") +
                            (constrains ? "constraint" : "rewrite") + " '" +
                            name + "' is not registered");
    steps.push_back({constrains ? Step::Constraint : Step::Native, op,
                     slotsOf(op->getResults()), slotsOf(arguments)});
    steps.back().native = &found->second;
    pattern.inspectsValues |= llvm::any_of(arguments.getTypes(), [](Type type) {
      return !isa<pdl::AttributeType, pdl::TypeType>(
          pdl::getRangeElementTypeOrSelf(type));
    });
    return success();
  }

  GraphPattern &pattern;
  const Sightings &sightings;
  const PDLPatternModule &natives;
  DenseMap<Value, unsigned> numbers;
};

/// A pattern whose matcher has variables up to some step.
struct Draft {
  GraphPattern pattern;
  /// By slot: the variables of a value or range, or the one of an op's class.
  DenseMap<unsigned, GraphPattern::Slots> variables{0};
  unsigned variableCount = 0;
  /// The rule's patterns, with each root after those below it.
  std::vector<std::string> atoms = {};

  void addAtom(unsigned owner, StringRef op, ArrayRef<unsigned> children) {
    std::string text = llvm::formatv("?{0} = (\"{1}\"", owner, op);
    for (unsigned child : children)
      text += " ?" + std::to_string(child);
    atoms.push_back(text + ')');
  }
  GraphPattern::Slots newVariables(size_t count) {
    variableCount += count;
    return llvm::to_vector<3>(
        llvm::seq<unsigned>(variableCount - count, variableCount));
  }
  Step &producerOf(unsigned slot) {
    return *llvm::find_if(pattern.matcher, [&](const Step &step) {
      return llvm::is_contained(step.results, slot);
    });
  }
};

} // namespace

/// Gives a slot of results its variables, in each way that it can have them.
static void addResults(Draft draft, unsigned slot, const Sightings &sightings,
                       std::vector<Draft> &drafts) {
  const Step &step = draft.producerOf(slot);
  Step &parent = draft.producerOf(step.operands[0]);
  unsigned owner = draft.variables[step.operands[0]][0], number = step.number;
  if (standsForResult(parent.name)) {
    draft.variables[slot] = {owner};
    return drafts.push_back(std::move(draft));
  }
  bool isAll = number == GraphPattern::noSlot;
  for (unsigned count :
       isAll ? sightings.lookup(parent.name).resultCounts : std::set{1u}) {
    parent.number = isAll ? count : parent.number;
    Draft &each = drafts.emplace_back(draft);
    each.variables[slot] = each.newVariables(count);
    for (auto [i, variable] : llvm::enumerate(each.variables[slot]))
      each.addAtom(variable, nameOfResult(isAll ? i : number), owner);
  }
}

/// Appends each way in which the draft can match one more op.
static void addMatch(Draft draft, size_t position, const Sightings &sightings,
                     std::vector<Draft> &drafts) {
  Step &step = draft.pattern.matcher[position];
  std::vector<Draft> choices;
  std::optional<unsigned> openRange;
  size_t count = 0;
  for (unsigned slot : step.operands) {
    if (draft.variables.contains(slot))
      count += draft.variables[slot].size();
    else if (draft.producerOf(slot).kind == Step::Result)
      addResults(draft, slot, sightings, choices);
    else if (draft.pattern.slots[slot].kind == PDLValue::Kind::ValueRange)
      openRange = slot;
    else
      count += (draft.variables[slot] = draft.newVariables(1)).size();
    if (!draft.variables.contains(slot) && openRange != slot) {
      for (Draft &choice : choices)
        addMatch(std::move(choice), position, sightings, drafts);
      return;
    }
  }
  std::optional<unsigned> fixed =
      openRange ? getFixedOperandCount(step.name) : count;
  for (unsigned total :
       fixed ? std::set{*fixed} : sightings.lookup(step.name).operandCounts) {
    if (total < count)
      continue;
    Draft &each = drafts.emplace_back(draft);
    if (openRange)
      each.variables[*openRange] = each.newVariables(total - count);
    GraphPattern::Slots &children = each.pattern.matcher[position].variables;
    for (unsigned slot : step.operands)
      children.append(each.variables[slot]);
    children.append(each.newVariables(1));
    each.variables[step.results[0]] = each.newVariables(1);
    each.addAtom(each.variableCount - 1, step.name.getStringRef(), children);
  }
}

LogicalResult
vyre::detail::compilePattern(pdl::PatternOp source, const Sightings &sightings,
                             const PDLPatternModule &natives,
                             std::vector<GraphPattern> &patterns) {
  constexpr size_t maxVariants = 256;
  GraphPattern whole{source};
  StepCompiler compiler(whole, sightings, natives);
  if (failed(compiler.run()))
    return failure();
  std::vector<Draft> drafts{{whole}};
  for (auto [position, step] : llvm::enumerate(whole.matcher)) {
    if (step.kind != Step::Match)
      continue;
    for (Draft &draft : std::exchange(drafts, {}))
      addMatch(std::move(draft), position, sightings, drafts);
    if (drafts.size() > maxVariants)
      return compiler.refuse(
          source, "its ranges can have too many lengths; name their elements");
  }

  for (Draft &draft : drafts) {
    rt::Result<rt::egraph::Rule> rule = rt::egraph::parseLeftSide(
        nameOf(source), llvm::join(llvm::reverse(draft.atoms), ", "));
    if (!rule)
      return compiler.refuse(source, rule.error().message);
    for (Step &step : draft.pattern.matcher) {
      if (step.kind == Step::Operand)
        step.variables = draft.variables[step.results[0]];
      for (unsigned &variable : step.variables)
        variable = rule->variable("?" + std::to_string(variable));
    }
    draft.pattern.rule = {std::move(*rule)};
    patterns.push_back(std::move(draft.pattern));
  }
  return success();
}
