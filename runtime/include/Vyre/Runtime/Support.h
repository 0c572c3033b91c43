//===- Support.h - Small helpers of the runtime -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_SUPPORT_H
#define VYRE_RUNTIME_SUPPORT_H

#include "Vyre/Runtime/Error.h"
#include "Vyre/Runtime/Signature.h"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <csignal>
#include <system_error>

namespace vyre::rt::detail {

constexpr ErrorKind invalid = ErrorKind::InvalidArgument;
constexpr ErrorKind bad = ErrorKind::BadInput;

inline std::string describeErrno(int code = errno) {
  return std::generic_category().message(code);
}

constexpr size_t roundUp(size_t size, size_t unit) {
  return (size + unit - 1) / unit * unit;
}

/// `std::from_chars` on all of `text`. An integer may be given a `base`.
template <typename T>
std::optional<T> parseWhole(std::string_view text, auto... base) {
  T value = 0;
  const char *first = text.data(), *last = first + text.size();
  auto [end, error] = std::from_chars(first, last, value, base...);
  if (error != std::errc() || end != last)
    return std::nullopt;
  return value;
}

/// The bits of the `F32`, `F16` or `BF16` that is nearest to `value`.
inline uint32_t roundToBits(double value, ScalarType type) {
  int width = 8 * int(sizeOf(type)), bias = type == ScalarType::F16 ? 15 : 127;
  int fraction = type == ScalarType::F16 ? 10 : width - 9;
  int exponent = int(std::fmax(std::fmin(std::logb(value), bias), 1 - bias));
  double units = std::rint(std::ldexp(std::abs(value), fraction - exponent));
  // A carry goes into the exponent, up to that of infinity and NaN.
  units = std::isnan(value) ? 5 << (fraction - 1)
                            : std::min<double>(units, 2 << fraction);
  return uint32_t(std::signbit(value)) << (width - 1) |
         (((exponent + bias - 1) << fraction) + uint32_t(units));
}

/// Calls `body`, and keeps `std::bad_alloc` from crossing the API.
template <typename Body>
auto catchOutOfMemory(Body &&body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc &) {
    // Short enough for a string's inline storage.
    return tl::make_unexpected(Error{ErrorKind::OutOfMemory, "out of memory"});
  }
}

/// Puts `subject` before the message of an error.
template <typename T, typename... Parts>
Result<T> about(Result<T> result, const Parts &...subject) {
  if (result)
    return result;
  return fail(result.error().kind, subject..., ": ", result.error().message);
}

/// Keeps requests to end the process from this thread, and from the threads
/// that it starts meanwhile.
class SignalsHeld {
public:
  SignalsHeld() {
    sigset_t held;
    sigemptyset(&held);
    for (int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
      sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before);
  }
  SignalsHeld(const SignalsHeld &) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

private:
  sigset_t before;
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_SUPPORT_H
