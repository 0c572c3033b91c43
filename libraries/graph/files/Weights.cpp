//===- Weights.cpp - The weights of a file's edges ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/Weights.h"
#include "Vyre/Runtime/Support.h"
#include "io/Text.h"

#include <cmath>

namespace vyre::rt::detail {

/// Converts `weights` to `T`, which must be at least as wide as they are.
template <typename T>
static PagedArray<T> &widen(WeightList &weights) {
  if (auto *list = std::get_if<PagedArray<T>>(&weights))
    return *list;
  PagedArray<T> wider;
  std::visit(
      [&](auto &list) {
        list.drain([&](size_t i) { wider.push(T(list[i])); });
      },
      weights);
  return weights.emplace<PagedArray<T>>(std::move(wider));
}

void WeightReader::add(uint64_t weight) {
  anyWeight = anyInteger = true;
  if (weight > UINT32_MAX && weights.index() == 0)
    widen<uint64_t>(weights);
  std::visit([&]<typename T>(PagedArray<T> &list) { list.push(T(weight)); },
             weights);
}

tl::unexpected<Error> WeightReader::refuse(uint64_t line,
                                           std::string_view found) const {
  if (!column)
    return lines.errorAt(line, "expected a weight, found ", found);
  return lines.errorAt(line, "expected a weight in column ", column, ", found ",
                       found,
                       "; correct the row, or pass --weight-column or "
                       "--unweighted if that column holds no weights");
}

void WeightReader::noteMark(std::string_view digits) {
  size_t at = std::ranges::find_if_not(digits, isDigit) - digits.begin();
  if (at == digits.size() || (digits[at] != '.' && digits[at] != ','))
    return;
  MarkUse &use = digits[at] == '.' ? point : comma;
  if (at < 1 || at > 3 || digits[0] == '0' || digits.size() != at + 4 ||
      !std::ranges::all_of(digits.substr(at + 1), isDigit))
    use.isDecimal = true;
  else if (!use.line)
    use = {use.isDecimal, lines.lineNumber(), quote(digits)};
}

Status WeightReader::readReal(std::string_view text) {
  std::string_view digits = text.substr(text[0] == '+' || text[0] == '-');
  noteMark(digits);
  std::string withPoint;
  if (size_t at = digits.find(','); at != digits.npos)
    digits = withPoint.assign(digits).replace(at, 1, ".");
  double value = 0;
  const char *first = digits.data(), *last = first + digits.size();
  auto [end, error] = std::from_chars(first, last, value);
  if (end != last || digits.empty() || digits[0] == '-')
    return refuse(lines.lineNumber(), quote(text));
  if (!std::isfinite(value))
    return lines.error("the weight ", quote(text), " is not finite");
  if (text[0] == '-' && (value != 0 || error != std::errc()))
    return lines.error("the weight ", quote(text), " is negative");
  if (error != std::errc())
    return lines.error("the weight ", quote(text),
                       " is outside the range of a double");
  if (std::ranges::all_of(digits, isDigit))
    return lines.error("the weight ", quote(text),
                       " does not fit 64 bits; write it with a point or an "
                       "exponent to make all weights floats");
  anyWeight = true;
  widen<double>(weights).push(value);
  return {};
}

Status WeightReader::read(std::string_view text) {
  if (text.empty()) {
    firstMissing = firstMissing ? firstMissing : lines.lineNumber();
    return required || anyWeight ? refuse(firstMissing, "nothing") : Status();
  }
  if (std::optional<uint64_t> integer =
          parseWhole<uint64_t>(text.substr(text[0] == '+' || text == "-0")))
    add(*integer);
  else
    VYRE_TRY(readReal(text));
  return {};
}

Status WeightReader::read(std::span<const Cell> cells) {
  cells = cells.first(std::min<size_t>(cells.size(), column));
  // A comment may follow the ids.
  auto startsComment = [](const Cell &cell) {
    return cell.quoted.empty() && isComment(cell.text);
  };
  if (cells.size() < column ||
      (separator == ' ' ? std::ranges::any_of(cells.subspan(1), startsComment)
                        : startsComment(cells.back())))
    return read(std::string_view());
  // In "5 # a remark", the weight is 5.
  std::string_view text = cells.back().text;
  return read(trim(text.substr(0, text.find(" #"))));
}

Result<WeightList> WeightReader::finish() {
  if (firstMissing && anyWeight)
    return refuse(firstMissing, "nothing");
  // Semicolons part the columns where the comma is the decimal mark.
  bool expectsComma = separator == ';';
  auto check = [&](const MarkUse &use, bool isSuspect,
                   std::string_view mark) -> Status {
    if (!use.line || use.isDecimal || !isSuspect)
      return {};
    return lines.errorAt(use.line, "the ", mark, " in the weight ", use.weight,
                         " may mark thousands or decimals; write thousands "
                         "without a mark, or add a 0 to the decimals");
  };
  VYRE_TRY(check(comma, !expectsComma || point.isDecimal, "comma"));
  VYRE_TRY(check(point,
                 comma.isDecimal || comma.line || (expectsComma && anyInteger),
                 "point"));
  return std::move(weights);
}

} // namespace vyre::rt::detail
