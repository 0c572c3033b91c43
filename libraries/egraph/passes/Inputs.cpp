//===- Inputs.cpp - The patterns and costs of the pass --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/passes/Inputs.h"

#include "io/JsonReader.h"
#include "libraries/egraph/passes/Linalg.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {
/// An amount, or that for each iteration of the op's loops.
struct Price {
  double amount;
  bool isPerIteration;
};
using Prices = DenseMap<OperationName, Price>;
} // namespace

static constexpr std::pair<StringRef, StringRef> builtins[] = {
#include "BuiltinPatterns.inc"
};

/// An integer or a splat of them, with what `change` makes of its value.
static Attribute mapInteger(Attribute constant,
                            function_ref<APInt(APInt)> change) {
  APInt value;
  if (!matchPattern(constant, m_ConstantInt(&value)))
    return {};
  Type type = cast<TypedAttr>(constant).getType();
  if (auto shaped = dyn_cast<ShapedType>(type))
    return DenseElementsAttr::get(shaped, change(value));
  return IntegerAttr::get(type, change(value));
}

/// PDLL cannot write a dialect's attribute, so a flag is asked for by its word.
static LogicalResult hasFlag(PatternRewriter &, Operation *op,
                             Attribute given) {
  auto quoted = dyn_cast<StringAttr>(given);
  StringRef word = quoted ? quoted.getValue() : "";
  for (NamedAttribute each : op->getAttrDictionary()) {
    if (!isFlag(each.getName()))
      continue;
    std::string text;
    llvm::raw_string_ostream(text) << each.getValue();
    SmallVector<StringRef> words{each.getName()};
    llvm::SplitString(StringRef(text).split('<').second, words, ", >");
    if (llvm::is_contained(words, word) ||
        (llvm::is_contained(words, "fast") &&
         arith::symbolizeFastMathFlags(word)))
      return success();
  }
  return failure();
}

static void registerArithNatives(PDLPatternModule &natives) {
  natives.registerConstraintFunction("VyreHasFlag", hasFlag);
  natives.registerConstraintFunction(
      "VyreIsPowerOfTwo", [](PatternRewriter &, Attribute constant) {
        // An index may have only 32 bits.
        APInt value;
        return success(matchPattern(constant, m_ConstantInt(&value)) &&
                       value.isPowerOf2() && value.logBase2() < 32);
      });
  natives.registerRewriteFunction(
      "VyreLog2", [](PatternRewriter &, Attribute constant) {
        return mapInteger(constant, [](const APInt &value) {
          return APInt(value.getBitWidth(), value.logBase2());
        });
      });
  natives.registerRewriteFunction("VyreOneLess", [](PatternRewriter &,
                                                    Attribute constant) {
    return mapInteger(constant, [](const APInt &value) { return value - 1; });
  });
}

static OperationName loadOp(StringRef name, MLIRContext *context) {
  context->getOrLoadDialect(name.split('.').first);
  return {name, context};
}

static OwningOpRef<ModuleOp> readPatterns(const std::string &path,
                                          MLIRContext *context) {
  Location nowhere = UnknownLoc::get(context);
  for (auto [name, text] : builtins)
    if (path == name)
      return parseSourceString<ModuleOp>(text, context, name);
  if (path.starts_with("builtin:")) {
    emitError(nowhere) << path << ": expected builtin:arith or builtin:matmul";
    return nullptr;
  }
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file || StringRef(path).ends_with(".pdll")) {
    emitError(nowhere)
        << path << ": "
        << (file ? "expected PDL; compile this with mlir-pdll -x mlir"
                 : "cannot read the patterns: " + file.getError().message());
    return nullptr;
  }
  OwningOpRef<ModuleOp> module =
      parseSourceString<ModuleOp>((*file)->getBuffer(), context, path);
  if (module &&
      !module->walk([](pdl::PatternOp) { return WalkResult::interrupt(); })
           .wasInterrupted()) {
    emitError(nowhere) << path
                       << ": expected patterns, but there is no 'pdl.pattern'";
    return nullptr;
  }
  return module;
}

static rt::Status readPrices(const std::string &path, MLIRContext *context,
                             Prices &prices) {
  using rt::detail::JsonReader;
  VYRE_LET(json, JsonReader::open(path));
  return json.object([&](std::string_view key) -> rt::Status {
    OperationName name = loadOp(key, context);
    if (!name.isRegistered())
      return json.error("'", key,
                        "' is no op of a known dialect; correct its name, or "
                        "remove its cost");
    Price &price = prices[name] = {-1, false};
    auto readAmount = [&]() -> rt::Status {
      VYRE_LET(amount, json.number());
      price.amount = amount;
      return amount >= 0 ? rt::Status() : json.expected("a cost of at least 0");
    };
    if (json.type() != JsonReader::Type::Object)
      return readAmount();
    price.isPerIteration = true;
    VYRE_TRY(json.object([&](std::string_view inner) -> rt::Status {
      return inner == "per_iteration"
                 ? readAmount()
                 : json.error("expected the key 'per_iteration'");
    }));
    return price.amount >= 0 ? rt::Status()
                             : json.error("expected the key 'per_iteration'");
  });
}

std::shared_ptr<SaturateInputs>
SaturateInputs::load(const SaturateOptions &options, MLIRContext *context) {
  Location nowhere = UnknownLoc::get(context);
  if (options.patterns.empty()) {
    emitError(
        nowhere,
        "vyre-saturate needs patterns=FILE, builtin:arith or builtin:matmul");
    return nullptr;
  }
  context->loadDialect<pdl::PDLDialect>();
  auto inputs = std::make_shared<SaturateInputs>();
  Prices prices;
  for (const std::string &path : options.patterns) {
    if (!inputs->modules.emplace_back(readPatterns(path, context)))
      return nullptr;
    inputs->modules.back()->walk([&](pdl::OperationOp op) {
      loadOp(op.getOpName().value_or(""), context);
    });
    if (path == "builtin:matmul")
      for (StringRef name : {"linalg.matmul", "linalg.fill", "tensor.empty"})
        prices[loadOp(name, context)] = {name == "linalg.matmul" ? 1.0 : 0,
                                         true};
  }
  if (rt::Status read = options.costs.empty()
                            ? rt::Status()
                            : readPrices(options.costs, context, prices);
      !read) {
    emitError(nowhere, read.error().message);
    return nullptr;
  }
  inputs->costOf = [prices](Operation *op) {
    Price price = prices.lookup_or(op->getName(), Price{1, false});
    return price.amount * (price.isPerIteration ? countIterations(op) : 1);
  };
  if (options.costOf && options.costs.empty())
    inputs->costOf = options.costOf;
  registerArithNatives(inputs->natives);
  registerMatmulNatives(inputs->natives);
  if (options.registerNatives)
    options.registerNatives(inputs->natives);
  return inputs;
}
