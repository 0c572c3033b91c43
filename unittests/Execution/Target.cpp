//===- Target.cpp - Compiled programs on each device ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target.h"
#include "Support/Devices.h"

#include <algorithm>
#include <random>

using namespace vyre;
using namespace vyre::test;
using rt::DeviceKind;

void Target::run(std::string_view program, Arguments arguments,
                 const std::optional<rt::LaunchOptions> &options) const {
  EXPECT_EQ(
      messageOf(module.launch(program, arguments, options.value_or(shape))),
      "no error");
}

std::string
Target::fault(std::string_view program, Arguments arguments,
              const std::optional<rt::LaunchOptions> &options) const {
  rt::Status status =
      module.launch(program, arguments, options.value_or(shape));
  EXPECT_TRUE(!status && status.error().kind == rt::ErrorKind::Fault)
      << messageOf(status);
  return messageOf(status);
}

rt::Artifact test::readArtifact(const std::string &name) {
  return unwrap(rt::Artifact::read(ownFolder() / "artifacts" /
                                   ("Execution" + name + ".vyre")));
}

Words test::randomWords(size_t count, uint32_t seed) {
  Words words(count);
  std::ranges::generate(words, std::mt19937(seed));
  return words;
}

static void visit(std::string_view file, const std::string &variant,
                  DeviceKind kind, unsigned threads,
                  const rt::LaunchOptions &shape, const Body &body) {
  rt::Artifact artifact = readArtifact(std::string(file) + variant);
  if (kind == DeviceKind::Cpu ? !artifact.cpuImage : artifact.gpuImages.empty())
    return;
  SCOPED_TRACE(testing::Message()
               << file << variant << " on " << nameOf(kind) << ", threads "
               << threads << ", grid " << (shape.grid ? shape.grid->x : 0));
  rt::Device device = unwrap(rt::Device::open(
      {.kind = kind, .threads = threads, .sim = {.check = true}}));
  body({device, unwrap(device.load(artifact)), variant == "-split", shape});
}

void test::forEachTarget(std::string_view file, const Body &body,
                         const std::vector<std::string> &variants) {
  for (DeviceKind kind : testedDevices())
    for (const std::string &variant : variants)
      visit(file, variant, kind, /*threads=*/3, {}, body);
}

void test::forEachShape(std::string_view file, const Body &body) {
  for (DeviceKind kind : testedDevices()) {
    if (kind == DeviceKind::Cpu) {
      for (unsigned threads : {1, 2, 3, 8})
        for (const char *variant : {"", "-plain"})
          visit(file, variant, kind, threads, {}, body);
      visit(file, "", kind, /*threads=*/2, shapeOf(1000, 33), body);
      continue;
    }
    visit(file, "", kind, 0, {}, body);
    visit(file, "", kind, 0, shapeOf(1, 1), body);
    visit(file, "", kind, 0, shapeOf(5, 96), body);
    visit(file, "", kind, 0, shapeOf(2, 1024), body);
    visit(file, "-plain", kind, 0, {}, body);
    visit(file, "-plain", kind, 0, shapeOf(3, 33), body);
    visit(file, "-split", kind, 0, {}, body);
    // More workgroups than the simulator can hold at once.
    visit(file, "-split", kind, 0, shapeOf(17, 32), body);
  }
}
