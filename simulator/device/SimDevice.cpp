//===- SimDevice.cpp - The cuda device over the simulator -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cuda/GpuDevice.h"
#include "simulator/device/Findings.h"
#include "simulator/device/SerialCheck.h"

namespace vyre::rt::detail {
namespace {

/// Adds what the simulator and the checker of items find to a GPU's launches.
class CheckedCode final : public Executable {
public:
  CheckedCode(std::unique_ptr<Executable> code, const sim::Simulator &gpu,
              std::unique_ptr<check::SerialCheck> serial)
      : code(std::move(code)), gpu(gpu), serial(std::move(serial)) {}

  Result<const Kernel *> kernelOf(const Signature &program) override {
    return code->kernelOf(program);
  }
  Result<Shape> chooseShape(size_t programNumber,
                            const ShapeRequest &request) override {
    return code->chooseShape(programNumber, request);
  }
  bool checksOnlyThreads() const override {
    return gpu.options().check && (!serial || !serial->isComplete);
  }

  Result<Staged> start(const Call &call, Outcome &outcome) override {
    bool checksItems = serial && !call.program.serial.empty();
    if (checksItems)
      serial->keepArguments(call.program, call.binding, gpu);
    uint64_t launches = gpu.counters().launches;
    Result<Staged> staged = code->start(call, outcome);

    // The simulator has finished, though a fault is reported only by `wait`.
    Outcome final{};
    gpu.peek(call.statusAddress, std::as_writable_bytes(std::span(final)));
    bool faulted = final[abi::FaultSiteWord] != 0;
    if (staged && checksItems && !faulted)
      VYRE_TRY(serial->run(call.program));
    // Findings are stale unless the simulator really ran this launch.
    if (staged || gpu.counters().launches == launches || gpu.findings().empty())
      return staged;
    // Either one may have caused the other.
    return fail(
        ErrorKind::Check,
        describeFindings(gpu.findings(), call.kernel, call.binding.buffers),
        faulted ? "\nit also faulted: " + describeFault(call.kernel, final)
                : "");
  }

private:
  std::unique_ptr<Executable> code;
  const sim::Simulator &gpu;
  /// Null unless the device checks, and the artifact has serial kernels.
  std::unique_ptr<check::SerialCheck> serial;
};

/// A base class, so that the simulator outlives the context.
struct SimulatorOwner {
  sim::Simulator gpu;
};

/// The simulator knows bounds, and what was never written, by allocation, so
/// each buffer gets a stand-in. The blocks are allocated all the same, so that
/// it counts what a GPU would.
class SimDevice final : public SimulatorOwner, public cuda::GpuDevice {
public:
  SimDevice(const sim::Options &options, const cuda::Driver &table)
      : SimulatorOwner{sim::Simulator(options)}, GpuDevice(table) {}

  uint64_t expose(uint64_t, size_t size) override {
    return gpu.addStandIn(size);
  }
  void hide(uint64_t exposed) override { gpu.removeStandIn(exposed); }
  std::optional<sim::Counters> counters() const override {
    return gpu.counters();
  }

  void trim() override {
    GpuDevice::trim();
    std::lock_guard lock(launchMutex);
    hideScratch();
  }

  Result<std::unique_ptr<Executable>> load(const Artifact &artifact) override {
    VYRE_LET(code, GpuDevice::load(artifact));
    VYRE_LET(serial, gpu.options().check ? check::SerialCheck::load(artifact)
                                         : nullptr);
    return std::make_unique<CheckedCode>(std::move(code), gpu,
                                         std::move(serial));
  }

private:
  void hideScratch() {
    for (uint64_t address : standIns)
      hide(address);
    standIns.clear();
  }

  Status prepareScratch(std::span<Piece> pieces, size_t) override {
    hideScratch();
    standIns.reserve(pieces.size());
    for (Piece &piece : pieces) {
      piece.address =
          piece.size ? standIns.emplace_back(gpu.addStandIn(piece.size)) : 0;
      if (piece.size && piece.zeroed)
        VYRE_TRY(startZeroing(piece.address, piece.size));
    }
    return {};
  }

  std::vector<uint64_t> standIns;
};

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

} // namespace

const SimEntry vyreSimEntry = {describeSim, openSim};

} // namespace vyre::rt::detail
