//===- Programs.h - A hand-made artifact ------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_RUNTIME_PROGRAMS_H
#define VYRE_UNITTESTS_RUNTIME_PROGRAMS_H

#include "Support/Files.h"
#include "Support/Testing.h"
#include "Vyre/Runtime/Device.h"
#include "Vyre/Runtime/Sim/Simulator.h"

namespace vyre::test {

using namespace rt;
using testing::ElementsAre;
using testing::HasSubstr;
using Op = Expression::Op;

/// - add(sums, terms, factor): sums[i] += terms[i] * factor. Skippable.
/// - scalars(bits, a .. f): stores one scalar of each type.
/// - probe(out, n): see `Probe`. Its scratch buffer has n elements.
/// - fault(site): reports that site, with index 12 and length 10.
/// - relay(total, rounds, fault_at): with grid barriers, each invocation adds
///   the number of each round, as its neighbour wrote it.
/// - resume(log, fault_at): logs its resume points 0, 10 ... GPU only.
/// - poke(data, index): block 0 stores, unchecked; the others load. GPU only.
Artifact testArtifact();
Signature &programOf(Artifact &artifact, std::string_view name);

Expression constant(uint64_t value);
Expression argument(uint64_t number);
Expression combine(Op op, const std::vector<Expression> &operands = {});

/// What the program "probe" saw.
struct Probe {
  Dim3 grid, workgroup;
  uint32_t scratchLength;
  /// Its last element, which the program then increments.
  uint32_t scratchContent;
  /// Threads of the CPU, or invocations of a GPU.
  uint32_t runners;
};
Result<Probe> runProbe(const Device &device, const Module &module, uint64_t n,
                       const LaunchOptions &options = {});
/// Loads `program` in place of "probe" first.
Result<Probe> runProbe(const Device &device, const Signature &program,
                       uint64_t n, const LaunchOptions &options = {});
Signature probeSignature();

/// Returns the total.
Result<uint32_t> runRelay(const Device &device, const Module &module,
                          uint32_t rounds, const LaunchOptions &options = {});

/// A GPU of its own for `DeviceKind::Cuda`, over the simulator's table.
DeviceOptions asCuda(const sim::Simulator &simulator);

/// Runs on the CPU, on the simulator, and as "cuda": over the simulator's
/// table, unless VYRE_TEST_DEVICES asks for a real GPU.
class EveryDevice : public testing::TestWithParam<DeviceKind> {
protected:
  Device openDevice() const;

  sim::Simulator gpu;
  Device device = openDevice();
  Module module = unwrap(device.load(testArtifact()));
};

#define VYRE_ON_EVERY_DEVICE(Suite)                                            \
  INSTANTIATE_TEST_SUITE_P(                                                    \
      , Suite,                                                                 \
      testing::Values(DeviceKind::Cpu, DeviceKind::Sim, DeviceKind::Cuda),     \
      [](const auto &test) { return std::string(nameOf(test.param)); })

} // namespace vyre::test

#endif // VYRE_UNITTESTS_RUNTIME_PROGRAMS_H
