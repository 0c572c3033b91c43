//===- PtxDevice.h - A GPU for others' PTX ----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_GPU_RUNTIME_PTXDEVICE_H
#define VYRE_GPU_RUNTIME_PTXDEVICE_H

#include "Vyre/Runtime/Device.h"
#include "Vyre/Runtime/Sim/Simulator.h"

namespace vyre::rt {

/// `Cuda` or `Sim`. `Auto` is a GPU, unless there is none or a check is wanted.
Result<DeviceKind> chooseGpu(const DeviceOptions &options);

struct PtxLaunch {
  Dim3 grid, workgroup;
  uint32_t dynamicSharedBytes = 0;
  bool isCooperative = false;
};

/// The driver's table over a GPU or the simulator, with errors in words. Any
/// thread may use it.
class PtxDevice {
public:
  static Result<std::unique_ptr<PtxDevice>> open(DeviceOptions options);
  ~PtxDevice();

  /// Calls a member of `cuda::FullDriver` in the device's context.
  template <typename Member, typename... Arguments>
  cuda::Code attempt(Member member, Arguments... arguments) const {
    if (cuda::Code code = driver.contextPush(context))
      return code;
    cuda::Code code = (driver.*member)(arguments...);
    cuda::Context popped = nullptr;
    driver.contextPop(&popped);
    return code;
  }
  /// `what` is such as "a copy". A finding of the simulator replaces it, since
  /// any call may be the one that runs into an earlier launch's.
  Status check(cuda::Code code, std::string_view what) const;
  template <typename Member, typename... Arguments>
  Status call(std::string_view what, Member member,
              Arguments... arguments) const {
    return check(attempt(member, arguments...), what);
  }

  /// PTX that ends in a zero, or on a GPU also a cubin or a fatbin.
  Result<cuda::Module> load(const char *image) const;
  Result<cuda::Function> find(cuda::Module module, const char *name) const;
  Status launch(cuda::Function function, const PtxLaunch &shape,
                cuda::Stream stream, void **arguments) const;

  /// Null on a GPU.
  std::unique_ptr<sim::Simulator> simulator;
  /// The file that holds the PTX, if findings can name one.
  std::string ptxFile;

private:
  PtxDevice() = default;

  cuda::FullDriver driver;
  int handle = 0;
  cuda::Context context = nullptr;
};

} // namespace vyre::rt

#endif // VYRE_GPU_RUNTIME_PTXDEVICE_H
