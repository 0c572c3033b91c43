//===- SmallIds.h - A few ids on the stack ----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_SERIAL_SMALLIDS_H
#define VYRE_LIBRARIES_EGRAPH_SERIAL_SMALLIDS_H

#include <cstdint>
#include <span>
#include <vector>

namespace vyre::rt::detail {

/// What `map` gives for each of some ids. Few nodes need the heap for it.
class SmallIds {
public:
  SmallIds(std::span<const uint32_t> from, auto map) {
    if (from.size() > std::size(few))
      many.resize(from.size());
    ids = {many.empty() ? few : many.data(), from.size()};
    for (size_t i = 0; i < from.size(); ++i)
      ids[i] = map(from[i]);
  }
  SmallIds(const SmallIds &) = delete;

  operator std::span<const uint32_t>() const { return ids; }

private:
  uint32_t few[6];
  std::vector<uint32_t> many;
  std::span<uint32_t> ids;
};

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_SERIAL_SMALLIDS_H
