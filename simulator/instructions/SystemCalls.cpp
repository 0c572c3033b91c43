//===- SystemCalls.cpp - printf, assert, malloc and free ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Access.h"
#include "simulator/parse/Decoder.h"

#include <cstdio>

namespace vyre::rt::sim {
namespace {

/// One thread's call.
struct Caller {
  /// What a variable is too short for reads as zeros: MLIR passes an `i8` for
  /// `%d` as it is.
  template <typename T>
  T load(uint64_t address) const {
    std::span<std::byte> bytes = bytesFrom(warp, in, lane, address);
    T value{};
    std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
    return value;
  }
  template <typename T = uint64_t>
  T argument(unsigned index) const {
    return load<T>(warp.read(in.input(index), lane));
  }
  std::string string(uint64_t address, size_t limit = SIZE_MAX) const {
    if (!address)
      return "(null)";
    std::string text;
    while (text.size() < limit)
      if (char next = load<char>(address + text.size()))
        text += next;
      else
        break;
    return text;
  }
  template <typename T>
  void give(T result) const {
    uint64_t address = warp.read(in.input(in.inputCount() - 1), lane);
    std::span<std::byte> bytes = bytesFrom(warp, in, lane, address);
    std::memcpy(bytes.data(), &result, std::min(sizeof result, bytes.size()));
  }

  Warp &warp;
  const Instruction &in;
  unsigned lane;
};

/// Formats as CUDA's `printf` does, whose values lie as in a struct.
class Printer {
public:
  explicit Printer(const Caller &caller)
      : caller(caller), format(caller.string(caller.argument(0))),
        values(caller.argument(1)) {
    while (position < format.size())
      if (format[position] == '%')
        convert();
      else
        text += format[position++];
  }

  std::string text;
  int32_t valueCount = 0;

private:
  template <typename T>
  T next() {
    offset = (offset + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
    ++valueCount;
    return caller.load<T>(values + offset - sizeof(T));
  }

  std::string_view take(std::string_view set, size_t limit) {
    std::string_view rest = std::string_view(format).substr(position, limit);
    rest = rest.substr(0, rest.find_first_not_of(set));
    position += rest.size();
    return rest;
  }

  int takeNumber() {
    if (!take("*", 1).empty())
      return std::clamp(next<int32_t>(), -9999, 9999);
    int number = 0;
    for (char digit : take("0123456789", 4))
      number = 10 * number + digit - '0';
    return number;
  }

  void convert() {
    size_t start = position++;
    std::string pattern = "%" + std::string(take("#0- +", 8)) + "*.*";
    int width = takeNumber();
    int precision = take(".", 1).empty() ? -1 : takeNumber();
    std::string_view shortness = take("h", 2);
    bool isLong = !take("lzjt", 2).empty();
    std::string_view type = take("%cdiouxXpeEfFgGaAs", 1);
    auto print = [&](std::string_view size, auto value) {
      pattern.append(size).append(type);
      auto into = [&](char *buffer, size_t room) {
        return std::snprintf(buffer, room, pattern.c_str(), width, precision,
                             value);
      };
      size_t old = text.size(), length = std::max(into(nullptr, 0), 0);
      text.resize(old + length);
      into(text.data() + old, length + 1);
    };
    if (type.empty())
      text += format.substr(start, position - start);
    else if (type == "%")
      text += '%';
    else if (type == "s")
      print("", caller.string(next<uint64_t>(), unsigned(precision)).c_str());
    else if (type == "p")
      print("", reinterpret_cast<void *>(next<uint64_t>()));
    else if (type.find_first_of("eEfFgGaA") == 0)
      print("", next<double>());
    else if (type == "c")
      print("", next<int32_t>());
    else if (isLong)
      print("ll", next<long long>());
    else
      print(shortness, next<int32_t>());
  }

  const Caller &caller;
  std::string format;
  uint64_t values, offset = 0;
  size_t position = 0;
};

void callPrintf(const Caller &caller) {
  if (!caller.argument(0))
    return caller.give(int32_t(-1));
  Printer printer(caller);
  std::fwrite(printer.text.data(), 1, printer.text.size(), stdout);
  caller.give(printer.valueCount);
}

void callMalloc(const Caller &caller) {
  Memory &memory = caller.warp.launch->memory;
  uint64_t bytes = caller.argument(0);
  caller.give(bytes ? memory.allocateForKernel(bytes) : 0);
}

void callFree(const Caller &caller) {
  Launch &launch = *caller.warp.launch;
  uint64_t address = caller.argument(0);
  if (address && !launch.memory.freeForKernel(address))
    launch.fail(Finding::Kind::OutOfBounds,
                "free of " + launch.describe(address) +
                    ", which is not the start of live memory from malloc",
                {{"free", caller.warp, caller.lane, caller.in}}, address);
}

template <void (*call)(const Caller &)>
void runSystemCall(Warp &warp, const Instruction &in, Mask lanes) {
  // A loop that makes such calls is not idle.
  ++warp.changes;
  warp.launch->hasProgressed = true;
  for (unsigned lane : Lanes{lanes})
    call({warp, in, lane});
  // What a kernel prints must show even if it never ends.
  if (call == callPrintf)
    std::fflush(stdout);
}

/// The message has the driver's line for each lane, which tests look for.
void runAssertFail(Warp &warp, const Instruction &in, Mask lanes) {
  const LaunchShape &shape = warp.launch->shape;
  auto bracket = [](uint64_t index, Dim3 shape) {
    return "[" + describeIndex(index, shape) + "]";
  };
  std::string message = "an assertion failed";
  for (unsigned lane : Lanes{lanes}) {
    Caller caller{warp, in, lane};
    message += "\n" + caller.string(caller.argument(1)) + ":" +
               std::to_string(caller.argument<uint32_t>(2)) + ": " +
               caller.string(caller.argument(3)) +
               ": block: " + bracket(warp.block->index, shape.grid) +
               ", thread: " + bracket(warp.threadOf(lane), shape.block) +
               " Assertion `" + caller.string(caller.argument(0)) + "` failed.";
  }
  warp.launch->fail(Finding::Kind::Assertion, message,
                    {{"assertion", warp, *Lanes{lanes}, in}});
}

} // namespace

const SystemCall *systemCallNamed(std::string_view name) {
  static constexpr SystemCall calls[] = {
      {"vprintf", 2, 1, runSystemCall<callPrintf>},
      {"malloc", 1, 1, runSystemCall<callMalloc>},
      {"free", 1, 0, runSystemCall<callFree>},
      {"__assertfail", 5, 0, runAssertFail}};
  const SystemCall *call = std::ranges::find(calls, name, &SystemCall::name);
  return call == std::end(calls) ? nullptr : call;
}

} // namespace vyre::rt::sim
