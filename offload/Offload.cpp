//===- Offload.cpp - Host arrays that stay on a GPU -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre-c/Offload.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

using OwnedBuffer =
    std::unique_ptr<VyreBufferImpl, decltype([](VyreBuffer buffer) {
                      vyreBufferDestroy(buffer);
                    })>;

/// The compiled code has no way to go on. Other threads may still use what
/// `exit` would destroy.
void require(VyreStatus status) {
  if (status == VyreOk)
    return;
  std::fflush(nullptr);
  vyrePrintLastError();
  std::_Exit(1);
}

size_t bytesOf(VyreType type) {
  switch (type) {
  case VyreI8:
    return 1;
  case VyreI32:
  case VyreF32:
    return 4;
  case VyreI64:
  case VyreF64:
    return 8;
  default:
    return 2;
  }
}

struct Range {
  uintptr_t begin = 0, end = 0;

  bool empty() const { return begin == end; }
  bool overlaps(Range other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
  bool contains(Range other) const {
    return begin <= other.begin && other.end <= end;
  }
};

/// An argument that is host memory.
struct Array {
  const VyreArgument &argument;
  Range range;
  bool isWritten;
};

/// What a GPU has written in one copy lies in no other.
struct Copy {
  char *host;
  VyreType type;
  Range range, written;
  OwnedBuffer buffer;

  bool holds(const Array &array) const {
    return type == array.argument.type && range.contains(array.range) &&
           (array.range.begin - range.begin) % bytesOf(type) == 0;
  }

  void bringBack() {
    Range part = std::exchange(written, {});
    auto download = [&](char *to, size_t bytes) {
      require(vyreBufferDownload(buffer.get(), to, bytes / bytesOf(type),
                                 (part.begin - range.begin) / bytesOf(type)));
    };
    // A launch that may write a constant has not, and nor may this. So nothing
    // is written before a difference shows.
    std::vector<char> chunk;
    for (size_t size = 1 << 16; !part.empty();
         size = std::min(2 * size, size_t{1} << 24)) {
      char *place = host + (part.begin - range.begin);
      chunk.resize(std::min(size, part.end - part.begin));
      download(chunk.data(), chunk.size());
      if (std::memcmp(chunk.data(), place, chunk.size()) != 0)
        return download(place, part.end - part.begin);
      part.begin += chunk.size();
    }
  }
};

thread_local std::list<Copy> copies;

void evictIf(auto predicate) {
  copies.remove_if(
      [&](Copy &copy) { return predicate(copy) && (copy.bringBack(), true); });
}

/// Gives each of `arguments` that is an array a part of a copy, which `parts`
/// keeps.
VyreStatus provide(std::span<const Array> arrays,
                   std::span<const VyreArgument> given,
                   std::span<VyreArgument> arguments,
                   std::vector<OwnedBuffer> &parts) {
  for (const Array &array : arrays) {
    bool isHeld = false;
    evictIf([&](const Copy &copy) {
      return copy.range.overlaps(array.range) &&
             (!copy.holds(array) ||
              (array.isWritten && std::exchange(isHeld, true)));
    });
  }
  for (const Array &array : arrays) {
    const VyreArgument &argument = array.argument;
    auto copy = std::ranges::find_if(
        copies, [&](const Copy &each) { return each.holds(array); });
    VyreBuffer buffer = nullptr;
    if (copy == copies.end()) {
      if (VyreStatus status = vyreBufferAllocate(nullptr, argument.type,
                                                 argument.size, &buffer))
        return status;
      copy = copies.insert(copy, {static_cast<char *>(argument.value.array),
                                  argument.type,
                                  array.range,
                                  {},
                                  OwnedBuffer(buffer)});
      require(vyreBufferUpload(buffer, copy->host, argument.size, 0));
    }
    require(vyreBufferAdopt(nullptr, argument.type,
                            vyreBufferAddress(copy->buffer.get()) +
                                (array.range.begin - copy->range.begin),
                            argument.size, &buffer));
    parts.emplace_back(buffer);
    arguments[&argument - given.data()] = {.name = argument.name,
                                           .kind = VyreArgumentBuffer,
                                           .value = {.buffer = buffer}};
  }
  return VyreOk;
}

void markWritten(const Array &array) {
  for (Copy &copy : copies)
    if (copy.holds(array))
      copy.written =
          copy.written.empty()
              ? array.range
              : Range{std::min(copy.written.begin, array.range.begin),
                      std::max(copy.written.end, array.range.end)};
}

/// Why no device can take `arrays`, or empty.
std::string findObstacle(std::span<const Array> arrays) {
  for (const Array &array : arrays) {
    auto about = [&] {
      return "argument '" + std::string(array.argument.name) + "' ";
    };
    if (array.argument.size > UINT32_MAX)
      return about() + "spans " + std::to_string(array.argument.size) +
             " elements; the limit is 4294967295";
    for (const Array &other : arrays)
      if (array.isWritten && &other != &array &&
          array.range.overlaps(other.range))
        return about() + "is written, and overlaps '" + other.argument.name +
               "'";
  }
  return {};
}

VyreStatus refuse(const char *program, const std::string &why) {
  static std::mutex mutex;
  static std::set<std::string> warned;
  evictIf([](const Copy &) { return true; });
  std::lock_guard lock(mutex);
  if (warned.insert(program).second)
    std::fprintf(stderr,
                 "vyre: warning: a loop runs on the host, in one thread: %s\n",
                 why.c_str());
  return VyreErrorInvalidArgument;
}

} // namespace

VyreStatus vyreOffload(VyreModule *cache, const void *artifact, size_t size,
                       const char *program, const VyreArgument *arguments,
                       size_t count, const bool *isWritten) {
  // A bad choice of device is no fault of the arguments.
  std::string_view device = vyreDeviceKind(nullptr);
  if (device.empty())
    require(vyreLaunchEmbedded(cache, artifact, size, program, nullptr, 0,
                               nullptr));

  std::span given(arguments, count);
  std::vector<Array> arrays;
  for (const VyreArgument &argument : given)
    if (auto first = reinterpret_cast<uintptr_t>(argument.value.array);
        argument.kind == VyreArgumentArray && argument.size != 0)
      arrays.push_back({argument,
                        {first, first + argument.size * bytesOf(argument.type)},
                        isWritten[&argument - arguments]});
  if (std::string why = findObstacle(arrays); !why.empty())
    return refuse(program, "program '" + std::string(program) + "': " + why);

  std::vector<VyreArgument> bound(given.begin(), given.end());
  std::vector<OwnedBuffer> parts;
  auto launch = [&] {
    VyreStatus status =
        device == "cpu" ? VyreOk : provide(arrays, given, bound, parts);
    return status ? status
                  : vyreLaunchEmbedded(cache, artifact, size, program,
                                       bound.data(), count, nullptr);
  };
  VyreStatus status = launch();
  // The copies that earlier launches left may be what is in the way.
  if (status == VyreErrorOutOfMemory) {
    evictIf([](const Copy &) { return true; });
    status = launch();
  }
  if (status == VyreErrorInvalidArgument)
    return refuse(program, vyreLastError());
  require(status);
  for (const Array &array : arrays)
    if (array.isWritten)
      markWritten(array);
  return VyreOk;
}

void vyreOffloadSync(const void *first, size_t bytes, VyreHostUse use) {
  auto begin = reinterpret_cast<uintptr_t>(first);
  Range range{begin, begin + bytes};
  copies.remove_if([&](Copy &copy) {
    if (!copy.range.overlaps(range))
      return false;
    if (use == VyreHostRead
            ? copy.written.overlaps(range)
            : use == VyreHostWrite || !range.contains(copy.range))
      copy.bringBack();
    return use != VyreHostRead;
  });
}
