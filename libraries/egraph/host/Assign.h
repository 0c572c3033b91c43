//===- Assign.h - Keeps the value of a result -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_HOST_ASSIGN_H
#define VYRE_LIBRARIES_EGRAPH_HOST_ASSIGN_H

#include "Vyre/Runtime/Error.h"

namespace vyre::rt::detail {

/// Gives `to` the value of `from`, or else gives its error.
template <typename T>
Status assign(T &to, Result<T> from) {
  return std::move(from).map([&](T &&value) { to = std::move(value); });
}

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_HOST_ASSIGN_H
