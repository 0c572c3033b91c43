//===- Constant.cpp - Numbers and truth values ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Constant.h"

#include "Vyre/Runtime/Support.h"
#include "io/Text.h"

namespace vyre::rt::egraph {
using namespace detail;

static Constant makeNumber(bool isNegative, std::string digits,
                           int64_t exponent) {
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty())
    return {UnitTag, 0};
  for (; digits.back() == '0'; digits.pop_back())
    ++exponent;
  if (isNegative)
    digits.insert(0, "-");
  std::optional<int64_t> value = parseWhole<int64_t>(digits);
  if (value && *value != INT64_MIN && std::abs(exponent) <= maxExponent)
    return {uint32_t(UnitTag + exponent), uint64_t(*value)};
  return {LongNumberTag,
          std::hash<std::string>()(digits + 'e' + std::to_string(exponent))};
}

static bool takeSign(std::string_view &text) {
  bool isNegative = text.starts_with('-');
  text.remove_prefix(isNegative || text.starts_with('+'));
  return isNegative;
}

Constant parseConstant(std::string_view name) {
  if (equalsLower(name, "true") || equalsLower(name, "false"))
    return {TruthTag, name.size() == 4};
  bool isNegative = takeSign(name);
  if (name.empty() || !(isDigit(name[0]) || name[0] == '.'))
    return {};
  if (equalsLower(name.substr(0, 2), "0x")) {
    std::optional<uint64_t> value = parseWhole<uint64_t>(name.substr(2), 16);
    return value ? makeNumber(isNegative, std::to_string(*value), 0)
                 : Constant();
  }
  int64_t exponent = 0;
  if (size_t mark = name.find_first_of("eE"); mark != name.npos) {
    std::string_view text = name.substr(mark + 1);
    bool isSmall = takeSign(text);
    std::optional<uint32_t> size = parseWhole<uint32_t>(text);
    if (!size)
      return {};
    exponent = isSmall ? -int64_t{*size} : *size;
    name = name.substr(0, mark);
  }
  std::string digits(name);
  if (size_t point = digits.find('.'); point != digits.npos) {
    digits.erase(point, 1);
    exponent -= int64_t(digits.size() - point);
  }
  if (digits.empty() || !std::ranges::all_of(digits, isDigit))
    return {};
  return makeNumber(isNegative, std::move(digits), exponent);
}

std::string formatConstant(Constant constant) {
  if (constant.tag == TruthTag)
    return constant.bits ? "true" : "false";
  auto value = int64_t(constant.bits);
  std::string text = std::to_string(std::abs(value));
  int exponent = int(constant.tag) - int(UnitTag);
  if (std::abs(exponent) > 20) {
    text += 'e' + std::to_string(exponent);
  } else if (exponent >= 0) {
    text.append(exponent, '0');
  } else {
    size_t places = -exponent;
    text.insert(0, places + 1 - std::min(text.size(), places + 1), '0');
    text.insert(text.size() - places, ".");
  }
  return value < 0 ? '-' + text : text;
}

std::optional<FoldOp> findFoldOp(std::string_view name) {
  using enum FoldOp;
  static constexpr std::pair<std::string_view, FoldOp> ops[] = {
      {"+", Add},          {"-", Subtract},
      {"*", Multiply},     {"/", Divide},
      {"pow", Power},      {"**", Power},
      {"%", Remainder},    {"mod", Remainder},
      {"min", Minimum},    {"max", Maximum},
      {"neg", Negate},     {"abs", Absolute},
      {"<", Less},         {"<=", LessOrEqual},
      {">", Greater},      {">=", GreaterOrEqual},
      {"=", Equal},        {"==", Equal},
      {"!=", NotEqual},    {"and", And},
      {"&", And},          {"&&", And},
      {"or", Or},          {"|", Or},
      {"||", Or},          {"xor", Xor},
      {"not", Not},        {"!", Not},
      {"~", Complement},   {"->", Implies},
      {"implies", Implies}};
  for (auto [known, op] : ops)
    if (equalsLower(name, known))
      return op;
  return std::nullopt;
}

FoldOp foldOpFor(FoldOp op, size_t arity) {
  if (op == FoldOp::Subtract && arity == 1)
    return FoldOp::Negate;
  return arity == (op >= FoldOp::Negate ? 1 : 2) ? op : FoldOp::None;
}

namespace {
struct HostMachine {
  using U32 = uint32_t;
  using U64 = uint64_t;
  using Bool = bool;

  static U32 u32(U32 value) { return value; }
  static U64 u64(U64 value) { return value; }
  static U64 widen(U32 value) { return value; }
  static U32 narrow(U64 value) { return value; }
  template <typename T>
  static T select(bool condition, T ifTrue, T ifFalse) {
    return condition ? ifTrue : ifFalse;
  }
  static auto choose(bool condition, auto then, auto otherwise) {
    return condition ? then() : otherwise();
  }
  static auto repeat(auto state, auto goesOn, auto step) {
    while (std::apply(goesOn, state))
      state = std::apply(step, state);
    return state;
  }
};
} // namespace

Constant fold(FoldOp op, Constant left, Constant right) {
  auto [tag, bits] =
      Arithmetic(HostMachine())
          .fold(uint32_t(op), {left.tag, left.bits}, {right.tag, right.bits});
  return {tag, bits};
}

} // namespace vyre::rt::egraph
