//===- Testing.h - What every unit test shares ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SUPPORT_TESTING_H
#define VYRE_UNITTESTS_SUPPORT_TESTING_H

#include "Vyre/Runtime/Error.h"

#include <cstdlib>
#include <filesystem>
#include <gmock/gmock.h>
#include <stdexcept>

namespace vyre::test {

/// The value of `result`; an error fails the test with its message.
template <typename T>
T unwrap(rt::Result<T> result) {
  if (!result)
    throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>)
    return std::move(*result);
}

/// The message of an error, for matching; "no error" otherwise.
template <typename T>
std::string messageOf(const rt::Result<T> &result) {
  return result ? "no error" : result.error().message;
}

constexpr rt::ErrorKind invalid = rt::ErrorKind::InvalidArgument;
constexpr rt::ErrorKind unavailable = rt::ErrorKind::Unavailable;

/// Matches a `Result` with an error of this kind whose message holds `text`.
MATCHER_P2(failsWith, kind, text, "") {
  *result_listener << "whose message is: " << messageOf(arg);
  return !arg && arg.error().kind == kind &&
         arg.error().message.find(text) != std::string::npos;
}

/// The folder of real inputs. Tests skip where it does not exist.
inline std::filesystem::path testData() {
  const char *folder = std::getenv("VYRE_TEST_DATA");
  return folder ? folder : VYRE_TEST_DATA;
}

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SUPPORT_TESTING_H
