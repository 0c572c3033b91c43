//===- SimDevice.cpp - The cuda device over the simulator -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cuda/GpuDevice.h"

namespace vyre::rt::detail {
namespace {

/// A base class, so that the simulator outlives the context.
struct SimulatorOwner {
  sim::Simulator gpu;
};

class SimDevice final : public SimulatorOwner, public cuda::GpuDevice {
public:
  SimDevice(const sim::Options &options, const cuda::Driver &table)
      : SimulatorOwner{sim::Simulator(options)}, GpuDevice(table) {}
  ~SimDevice() override { scratch.release(); }

  sim::Simulator *simulator() override { return &gpu; }
};

} // namespace

DeviceInfo describeSim(const sim::Options &options) {
  return {DeviceKind::Sim, 0, "PTX simulator", options.chip,
          options.multiprocessors};
}

Result<std::shared_ptr<Backend>> openSim(const DeviceOptions &options) {
  if (options.sim.multiprocessors == 0)
    return fail(ErrorKind::InvalidArgument,
                "the simulator needs at least 1 multiprocessor");
  auto device = std::make_shared<SimDevice>(
      options.sim, options.driver ? *options.driver : sim::Simulator::driver());
  VYRE_TRY(device->check(device->driver.init(0), "cuInit"));
  VYRE_TRY(device->open(device->gpu.ordinal()));
  device->info = describeSim(options.sim);
  return device;
}

} // namespace vyre::rt::detail
