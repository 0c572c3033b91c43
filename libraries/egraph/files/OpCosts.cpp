//===- OpCosts.cpp - Files of ops and their costs -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Saturation.h"

#include "Vyre/Runtime/Support.h"
#include "io/JsonReader.h"
#include "io/Table.h"
#include "io/Text.h"

#include <cmath>

namespace vyre::rt::egraph {
using namespace detail;

static Status add(OpCosts &costs, std::string_view op, double cost) {
  if (costs.emplace(op, cost).first->second == cost)
    return {};
  return fail(ErrorKind::BadInput, "the op ", quote(op),
              " already has another cost");
}

static Status readJson(const std::filesystem::path &path, OpCosts &costs) {
  VYRE_LET(json, JsonReader::open(path));
  return json.object([&](std::string_view op) -> Status {
    VYRE_LET(cost, json.number());
    Status status = add(costs, op, cost);
    return status ? status : json.error(status.error().message);
  });
}

/// Whether these may be the halves of `op 2,5`, split at its decimal comma.
static bool hasDecimalComma(std::string_view op, std::string_view cost) {
  size_t last = op.find_last_not_of("+-0123456789");
  return last != std::string_view::npos && isDigit(op.back()) &&
         std::string_view(" \t;|").find(op[last]) != std::string_view::npos &&
         std::ranges::all_of(cost, isDigit);
}

static Status readRows(const std::filesystem::path &path, OpCosts &costs) {
  using OpCost = std::pair<std::string_view, double>;
  std::string storage;
  auto parse = [&](Record record) -> Result<OpCost> {
    std::string_view op = record[0].unescaped(storage);
    std::string_view text = record[1].text;
    if (hasDecimalComma(op, text))
      return fail(ErrorKind::BadInput, "the op ", quote(op), " with the cost ",
                  text,
                  " looks like a decimal comma; write a point, or use "
                  "a .json file");
    double cost =
        parseWhole<double>(text.substr(text.starts_with('+'))).value_or(NAN);
    if (!(cost > -INFINITY))
      return fail(ErrorKind::BadInput, "expected a cost such as 2.5 for ",
                  quote(op), ", found ", quote(text));
    return OpCost(op, cost);
  };
  TableShape shape{"an op and its cost",
                   TableShape::Values::Names,
                   {{"op operator", "name"}, {"cost", "weight"}}};
  return readTable(path, shape, parse, [&](OpCost row) {
    return add(costs, row.first, row.second);
  });
}

Result<OpCosts> readOpCosts(const std::filesystem::path &path) try {
  OpCosts costs;
  bool isJson = lowerCase(path.extension().native()) == ".json";
  VYRE_TRY(isJson ? readJson(path, costs) : readRows(path, costs));
  return costs;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt::egraph
