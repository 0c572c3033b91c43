//===- Devices.h - For tests that travel to a GPU ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// scripts/gpu-bundle takes each suite that reads VYRE_TEST_DEVICES. Such a
// suite may need only `artifacts` and `../bin/vyre-run`, from its own folder.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_UNITTESTS_SUPPORT_DEVICES_H
#define VYRE_UNITTESTS_SUPPORT_DEVICES_H

#include "Vyre/Runtime/Device.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace vyre::test {

/// Those that the environment variable VYRE_TEST_DEVICES names, such as
/// "cuda,cpu"; by default cpu and sim.
inline std::vector<rt::DeviceKind> testedDevices() {
  using enum rt::DeviceKind;
  const char *given = std::getenv("VYRE_TEST_DEVICES");
  std::istringstream names(given && *given ? given : "cpu,sim");
  constexpr std::array known = {Cuda, Cpu, Sim};
  std::vector<rt::DeviceKind> kinds;
  for (std::string name; std::getline(names, name, ',');) {
    const auto *kind = std::ranges::find(known, name, [](rt::DeviceKind each) {
      return std::string(nameOf(each));
    });
    if (kind == known.end())
      throw std::runtime_error("VYRE_TEST_DEVICES: no device is named " + name);
    kinds.push_back(*kind);
  }
  // A GPU's context takes up to a second to make, and lasts while any device
  // has it. So one device is never closed.
  if (std::ranges::count(kinds, Cuda)) [[maybe_unused]]
    static auto *keeper = new auto(rt::Device::open({Cuda}));
  return kinds;
}

/// The folder of this executable.
inline std::filesystem::path ownFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SUPPORT_DEVICES_H
