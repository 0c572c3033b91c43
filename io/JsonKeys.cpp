//===- JsonKeys.cpp - Catches misspelt keys -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/JsonKeys.h"
#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::detail {

Status JsonKeys::note(std::string_view key) {
  using enum JsonReader::Type;
  if (auto found = std::ranges::find(known, key); found != known.end()) {
    given |= 1U << (found - known.begin());
    return {};
  }
  if (key.starts_with('_'))
    return {};
  if (remarks == Remarks::Scalars &&
      (json.type() == Array || json.type() == Object)) {
    std::string list;
    for (std::string_view each : known)
      list.append(each).append(", ");
    return json.error("unknown key ", quote(key), "; the keys are ", list,
                      "and one that starts with '_' is ignored");
  }
  unknown.emplace_back(key, json.offset());
  return {};
}

Status
JsonKeys::check(const std::function<void(std::string_view)> &warn) const {
  // Where lists are refused, "generator" cannot be the list "gen".
  auto resembles = [&](const std::string &key, std::string_view meant) {
    return std::ranges::is_permutation(key, meant) || key + 's' == meant ||
           key == std::string(meant) + 's' ||
           (remarks == Remarks::Anything &&
            key.starts_with(meant.substr(0, 4)));
  };
  unsigned warningsLeft = warn ? 8 : 0;
  for (const auto &[key, offset] : unknown) {
    for (size_t i = 0; i < known.size(); ++i)
      if (!(given >> i & 1) && resembles(lowerCase(trim(key)), known[i]))
        return json.errorAt(offset, "unknown key ", quote(key),
                            ", which looks like a slip for ", quote(known[i]),
                            "; correct it, or give both");
    if (warningsLeft > 0) {
      --warningsLeft;
      warn(json.errorAt(offset, "skipped the key ", quote(key), " as a remark")
               .value()
               .message);
    }
  }
  return {};
}

} // namespace vyre::rt::detail
