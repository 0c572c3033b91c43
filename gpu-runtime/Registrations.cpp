//===- Registrations.cpp - Host memory that kernels may reach -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gpu-runtime/Registrations.h"

namespace vyre::rt {

static Status unregister(const PtxDevice &device, uintptr_t first) {
  cuda::Code code = device.attempt(&cuda::FullDriver::hostUnregister,
                                   reinterpret_cast<void *>(first));
  return device.check(code == cuda::notRegistered ? cuda::Success : code,
                      "gpu.host_unregister");
}

Registrations::Ranges::iterator Registrations::rangeFrom(uintptr_t address) {
  auto after = ranges.upper_bound(address);
  return after != ranges.begin() && address < std::prev(after)->second.end
             ? std::prev(after)
             : after;
}

Status Registrations::add(const PtxDevice &device, uintptr_t first,
                          size_t bytes) {
  std::lock_guard lock(mutex);
  uintptr_t begin = first;
  Range whole{first + bytes, 1};
  for (auto old = rangeFrom(first);
       old != ranges.end() && old->first < first + bytes;
       old = ranges.erase(old)) {
    VYRE_TRY(unregister(device, old->first));
    begin = std::min(begin, old->first);
    whole = {std::max(whole.end, old->second.end),
             whole.users + old->second.users};
  }
  auto attempt = [&](uintptr_t from, Range range) {
    cuda::Code code = device.attempt(&cuda::FullDriver::hostRegister,
                                     reinterpret_cast<void *>(from),
                                     range.end - from, cuda::forAllContexts);
    // Memory that the driver gave out is reached as it is.
    if (code == cuda::Success ||
        (code == cuda::alreadyRegistered && from == first &&
         range.end == first + bytes)) {
      ranges[from] = range;
      return cuda::Success;
    }
    return code;
  };
  // A part of an old range may no longer exist.
  if (whole.users > 1 && attempt(begin, whole) == cuda::Success)
    return {};
  return device.check(attempt(first, {first + bytes, whole.users}),
                      "gpu.host_register");
}

Status Registrations::remove(const PtxDevice &device, uintptr_t first) {
  std::lock_guard lock(mutex);
  auto range = rangeFrom(first);
  if (range == ranges.end() || range->first > first)
    return fail(ErrorKind::InvalidArgument,
                "gpu.host_unregister of memory that is not registered");
  if (--range->second.users)
    return {};
  return unregister(device, ranges.extract(range).key());
}

} // namespace vyre::rt
