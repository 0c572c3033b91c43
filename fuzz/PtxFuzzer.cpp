//===- PtxFuzzer.cpp - Fuzzes the simulator's loader ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What loads is also run under the checker, unless it has a loop and so might
// never end.
//
//===----------------------------------------------------------------------===//

#include "simulator/Launch.h"

using namespace vyre::rt;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  sim::Options options{.check = true};
  sim::Memory memory(1 << 20, options.check);
  std::unique_ptr<sim::Program> program;
  try {
    program = sim::loadProgram({reinterpret_cast<const char *>(data), size},
                               options.chip, memory);
  } catch (const sim::LoadError &) {
    return 0;
  }

  constexpr uint64_t bufferBytes = 1024;
  uint64_t buffer = memory.allocateInternal(bufferBytes);
  std::memset(memory.forWriting(buffer, bufferBytes), 0, bufferBytes);
  for (const auto &[name, entry] : program->entries) {
    if (!entry.loops.empty())
      continue;
    std::vector<std::byte> parameters(entry.parameters.bytes);
    for (const sim::Frame::Variable &parameter : entry.parameters.variables)
      if (parameter.bytes == sizeof(buffer))
        std::memcpy(&parameters[parameter.offset], &buffer, sizeof(buffer));
    sim::LaunchShape shape{.grid = {2}, .block = {35}, .residentBlocks = 2};
    sim::Counters counters;
    sim::Launch(entry, shape, std::move(parameters), options, memory, counters)
        .run();
  }
  return 0;
}
