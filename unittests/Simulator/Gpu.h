//===- Gpu.h - A simulator, driven through its table ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SIMULATOR_GPU_H
#define VYRE_UNITTESTS_SIMULATOR_GPU_H

#include "Vyre/Runtime/Sim/Simulator.h"

#include <gmock/gmock.h>

namespace vyre::test {

namespace cuda = rt::cuda;
using rt::Dim3;
using rt::sim::Finding;
using rt::sim::Options;
using Words = std::vector<uint32_t>;

inline const cuda::Driver &driver = rt::sim::Simulator::driver();

/// Fails the test unless `code` is `Success`.
void require(cuda::Code code);

/// A module with one kernel `k`, of parameters `p0` and `p1`. `body` finds them
/// in %a and %b, its thread and block in %t and %c, and its thread's word of
/// the first in [%mine]. It may use %p0-7, %h0-7, %r0-15 and %d0-7, and starts
/// on line `firstBodyLine`.
std::string kernel(const std::string &body, const std::string &attributes = "");
constexpr unsigned firstBodyLine = 10;

struct Shape {
  Dim3 grid, block;
  bool isCooperative = false;
  unsigned sharedBytes = 0;
};

class Gpu {
public:
  explicit Gpu(const Options &options = {});
  ~Gpu();

  /// The error log, which is empty if `ptx` has become the current module.
  std::string tryLoad(const std::string &ptx);
  void load(const std::string &ptx);
  cuda::Function function(const char *name = "k") const;

  static cuda::Address allocate(size_t bytes);

  template <typename T>
  cuda::Address upload(const std::vector<T> &values) {
    size_t bytes = values.size() * sizeof(T);
    cuda::Address address = allocate(bytes);
    require(driver.copyToDevice(address, values.data(), bytes, nullptr));
    return address;
  }

  template <typename T = uint32_t>
  std::vector<T> download(cuda::Address address, size_t count) {
    std::vector<T> values(count);
    require(
        driver.copyToHost(values.data(), address, count * sizeof(T), nullptr));
    return values;
  }

  /// Each argument is in the low bytes of its element.
  cuda::Code launch(const char *name, const Shape &shape,
                    std::vector<uint64_t> arguments);
  /// As `launch`, but a finding fails the test.
  void run(const char *name, const Shape &shape,
           std::vector<uint64_t> arguments);

  /// Launches `kernel(body)` on a zeroed word for each thread, and on 64 zeroed
  /// words, and keeps what they hold afterwards.
  cuda::Code launchBody(const std::string &body, const Shape &shape);
  /// As `launchBody`, but a finding fails the test. Returns `perThread`.
  Words runBody(const std::string &body, const Shape &shape);
  Words perThread, common;

  /// The finding of the last launch, which must have one.
  Finding finding() const { return simulator.findings().at(0); }

  rt::sim::Simulator simulator;
  cuda::Context context = nullptr;
  cuda::Module module = nullptr;
  cuda::Code loadCode = cuda::Success;

private:
  void requireClean(cuda::Code code) const;
};

/// `function` of 0, 1, ... `count - 1`.
template <typename Function>
Words tabulate(uint32_t count, Function function) {
  Words words;
  for (uint32_t index = 0; index < count; ++index)
    words.push_back(function(index));
  return words;
}

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SIMULATOR_GPU_H
