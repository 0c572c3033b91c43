//===- GpuCode.cpp - Loading and launching on a GPU -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cuda/GpuDevice.h"

#include <algorithm>
#include <cstring>

namespace vyre::rt::cuda {
using namespace detail;
namespace {

constexpr uint32_t defaultWorkgroup = 256;
// The same on every chip.
constexpr uint32_t warpLanes = 32;
constexpr uint32_t maxWorkgroupZ = 64;
constexpr Dim3 maxGrid = {INT32_MAX, 65535, 65535};

constexpr const char *splitAdvice = "vyre-compile --grid-barrier=split";

bool needsResidency(const Kernel &kernel) {
  return kernel.hasGridBarriers && !kernel.resumable;
}

/// The newest image for `chip` or an older one that `fits`, or null.
const GpuImage *bestImage(const Artifact &artifact, unsigned chip, auto fits) {
  const GpuImage *best = nullptr;
  for (const GpuImage &image : artifact.gpuImages)
    if (image.chip <= chip && fits(image) && (!best || image.chip > best->chip))
      best = &image;
  return best;
}

class GpuCode final : public detail::Executable {
public:
  explicit GpuCode(GpuDevice &device) : device(device), driver(device.driver) {}
  ~GpuCode() override {
    if (module)
      device.cleanUp([&] { driver.moduleUnload(module); });
  }

  /// Needs the context.
  Status load(const Artifact &artifact);
  Result<const Kernel *> kernelOf(const Signature &program) override;
  Result<Shape> chooseShape(size_t programNumber,
                            const ShapeRequest &request) override;
  Result<Staged> start(const Call &call, Outcome &outcome) override;

private:
  struct Entry {
    Function function = nullptr;
    int privateBytes = 0;
    /// The last occupancy query and its answer.
    uint32_t workgroupSize = 0;
    uint32_t residentWorkgroups = 0;
  };

  Status loadImage(const Artifact &artifact);
  Status loadPtx(const GpuImage &image);
  Result<uint32_t> residentWorkgroups(Entry &entry, uint32_t workgroupSize);
  Status addEntry(const Kernel &kernel);
  Status launchOnce(const Call &call);

  GpuDevice &device;
  const Driver &driver;
  Module module = nullptr;
  std::vector<Entry> entries;
  std::vector<void *> parameters;
};

Status GpuCode::loadPtx(const GpuImage &image) {
  char log[4096] = {};
  JitOption options[] = {ErrorLogBuffer, ErrorLogBufferSize};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log - 1)};
  cuda::Code code = driver.moduleLoad(&module, image.ptx.c_str(),
                                      std::size(options), options, values);
  if (code == UnsupportedPtxVersion)
    return fail(ErrorKind::Unavailable,
                "the driver is too old for the PTX of sm_", image.chip,
                "; update it, or compile with an older --chip");
  Status status = device.check(code, "cuModuleLoadDataEx");
  std::string_view cause = log;
  if (!status && !cause.empty())
    status.error().message.append(": ").append(
        cause.substr(0, cause.find_last_not_of('\n') + 1));
  return status;
}

Status GpuCode::loadImage(const Artifact &artifact) {
  unsigned chip = device.info.chip;
  const GpuImage *cubin = bestImage(artifact, chip, [&](const GpuImage &image) {
    return !image.cubin.empty() && image.chip / 10 == chip / 10;
  });
  const GpuImage *ptx = bestImage(
      artifact, chip, [](const GpuImage &image) { return !image.ptx.empty(); });
  if (cubin) {
    cuda::Code code =
        driver.moduleLoad(&module, cubin->cubin.data(), 0, nullptr, nullptr);
    // Drivers older than `ptxas` refuse its cubins, with one code or another.
    if (code == Success || (!ptx && code != NoBinaryForGpu))
      return device.check(code, "cuModuleLoadDataEx");
  }
  if (ptx)
    return loadPtx(*ptx);

  std::string chips;
  for (const GpuImage &image : artifact.gpuImages)
    chips += (chips.empty() ? "sm_" : ", sm_") + std::to_string(image.chip);
  std::string advice =
      chip < oldestChip ? "this GPU is too old for Vyre, so use --device cpu"
                        : "compile it with --chip=sm_" + std::to_string(chip);
  return fail(ErrorKind::Unavailable, "the artifact has no code for sm_", chip,
              chips.empty() ? "" : ", only for ", chips, "; ", advice);
}

Status GpuCode::addEntry(const Kernel &kernel) {
  Entry &entry = entries.emplace_back();
  VYRE_TRY(device.check(
      driver.moduleGetFunction(&entry.function, module, kernel.symbol.c_str()),
      "cuModuleGetFunction"));
  return device.check(driver.functionGetAttribute(&entry.privateBytes,
                                                  LocalBytes, entry.function),
                      "cuFuncGetAttribute");
}

Status GpuCode::load(const Artifact &artifact) {
  VYRE_TRY(loadImage(artifact));
  for (const Signature &program : artifact.programs)
    VYRE_TRY(
        detail::about(addEntry(program.gpu), "program '", program.name, "'"));
  return {};
}

Result<const Kernel *> GpuCode::kernelOf(const Signature &program) {
  if (needsResidency(program.gpu) && !device.launchesCooperatively)
    return fail(ErrorKind::Unavailable,
                "it has grid barriers, and this GPU has no cooperative launch; "
                "compile it with ",
                splitAdvice);
  return &program.gpu;
}

Result<uint32_t> GpuCode::residentWorkgroups(Entry &entry,
                                             uint32_t workgroupSize) {
  if (entry.workgroupSize == workgroupSize)
    return entry.residentWorkgroups;
  int each = 0;
  VYRE_TRY(device.inContext([&] {
    return device.check(
        driver.maxResidentBlocks(&each, entry.function, workgroupSize, 0),
        "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  }));
  if (each <= 0)
    return fail(invalid, "a workgroup of ", workgroupSize, " is more than its ",
                "target, or a multiprocessor's registers or memory, allow");
  entry.workgroupSize = workgroupSize;
  return entry.residentWorkgroups = each * device.info.processors;
}

Result<Shape> GpuCode::chooseShape(size_t programNumber,
                                   const ShapeRequest &request) {
  const Signature &program = request.program;
  VYRE_LET(workgroup, request.workgroup(defaultWorkgroup));
  // A work-level kernel counts on one axis, and on whole warps.
  if (program.workLevel && volume(workgroup) <= maxWorkgroup)
    workgroup = {uint32_t(roundUp(volume(workgroup), warpLanes))};
  if (volume(workgroup) > maxWorkgroup || workgroup.z > maxWorkgroupZ)
    return fail(invalid, "a workgroup of ", describe(workgroup),
                " is too large; a GPU allows ", maxWorkgroup,
                " invocations, and ", maxWorkgroupZ, " on the z axis");
  VYRE_LET(resident,
           residentWorkgroups(entries[programNumber], volume(workgroup)));

  Dim3 grid = request.options.grid.value_or(Dim3{resident});
  if (!request.options.grid && !program.defaultGrid.empty()) {
    std::optional<uint64_t> cap;
    if (needsResidency(program.gpu))
      cap = resident;
    VYRE_LET(own, request.defaultGrid(workgroup, cap));
    grid = own;
  }
  Shape shape{grid, workgroup};
  VYRE_TRY(shape.check());
  if (program.workLevel)
    shape.grid = grid = {
        static_cast<uint32_t>(needsResidency(program.gpu) && resident
                                  ? std::min<uint64_t>(volume(grid), resident)
                                  : volume(grid))};
  if (grid.x > maxGrid.x || grid.y > maxGrid.y || grid.z > maxGrid.z)
    return fail(invalid, "a grid of ", describe(grid),
                " is too large; a GPU allows ", describe(maxGrid));
  if (needsResidency(program.gpu) && volume(grid) > resident)
    return fail(invalid, "it has grid barriers, so all ", volume(grid),
                " workgroups must be resident, but the device holds ", resident,
                "; use a smaller grid, or compile it with ", splitAdvice);
  return shape;
}

Status GpuCode::launchOnce(const Call &call) {
  Function function = entries[call.programNumber].function;
  const Dim3 &grid = call.shape.grid, &group = call.shape.workgroup;
  Stream stream = device.useStream();
  if (needsResidency(call.kernel))
    return device.check(driver.launchCooperative(
                            function, grid.x, grid.y, grid.z, group.x, group.y,
                            group.z, 0, stream, parameters.data()),
                        "cuLaunchCooperativeKernel");
  return device.check(driver.launch(function, grid.x, grid.y, grid.z, group.x,
                                    group.y, group.z, 0, stream,
                                    parameters.data(), nullptr),
                      "cuLaunchKernel");
}

Result<Staged> GpuCode::start(const Call &call, Outcome &outcome) {
  // The driver reads each parameter's own width, from a slot's low bytes.
  parameters.clear();
  for (const uint64_t &slot : call.binding.slots)
    parameters.push_back(const_cast<uint64_t *>(&slot));
  uint32_t resumePoint = 0;
  if (call.kernel.resumable)
    parameters.push_back(&resumePoint);

  return device.inContext([&]() -> Result<Staged> {
    VYRE_TRY(device.makeRoomForPrivateMemory(
        entries[call.programNumber].privateBytes));
    // The stream fills that outcome before this copy reads it.
    static_assert(abi::FaultSiteWord == 0);
    if (call.earlierOutcome)
      VYRE_TRY(device.check(
          driver.copyToDevice(
              call.statusAddress + abi::SkipWord * sizeof(uint32_t),
              call.earlierOutcome, sizeof(uint32_t), device.useStream()),
          "cuMemcpyHtoDAsync"));
    if (!call.kernel.resumable) {
      VYRE_TRY(launchOnce(call));
      if (call.kernel.faults.empty())
        return nullptr;
      return device.stage(call.statusAddress, sizeof outcome);
    }
    do {
      VYRE_TRY(launchOnce(call));
      VYRE_LET(staged, device.stage(call.statusAddress, sizeof outcome));
      VYRE_TRY(device.synchronize());
      std::memcpy(outcome.data(), staged.get(), sizeof outcome);
      resumePoint = outcome[abi::ResumeWord];
    } while (resumePoint && !outcome[abi::FaultSiteWord]);
    return nullptr;
  });
}

} // namespace

Result<std::unique_ptr<detail::Executable>>
GpuDevice::load(const Artifact &artifact) {
  auto code = std::make_unique<GpuCode>(*this);
  VYRE_TRY(inContext([&] { return code->load(artifact); }));
  return code;
}

} // namespace vyre::rt::cuda
