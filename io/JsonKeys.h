//===- JsonKeys.h - Catches misspelt keys -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_JSONKEYS_H
#define VYRE_IO_JSONKEYS_H

#include "io/JsonReader.h"

#include <span>
#include <vector>

namespace vyre::rt::detail {

/// The keys of one object that have defaults. Unknown keys are remarks, but a
/// misspelt one must not leave its default in force.
class JsonKeys {
public:
  /// What a remark may hold, unless its key starts with '_'.
  enum class Remarks { Anything, Scalars };

  /// At most 32 keys are `known`.
  JsonKeys(JsonReader &json, std::span<const std::string_view> known,
           Remarks remarks = Remarks::Anything)
      : json(json), known(known), remarks(remarks) {}

  /// Takes the key of the value at the cursor, which it does not read.
  Status note(std::string_view key);
  /// Refuses a key that resembles an absent one, and tells `warn` of the first
  /// few other remarks.
  Status check(const std::function<void(std::string_view)> &warn = {}) const;

private:
  JsonReader &json;
  std::span<const std::string_view> known;
  Remarks remarks;
  uint32_t given = 0;
  /// Each with the offset of its value.
  std::vector<std::pair<std::string, uint32_t>> unknown;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_JSONKEYS_H
