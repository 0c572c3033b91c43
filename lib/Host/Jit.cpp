//===- Jit.cpp - Compiles programs for a device at hand -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Host/Jit.h"
#include "Host/BuildPrimitives.h"
#include "Vyre/Conversion/Passes.h"

using namespace mlir;
using namespace vyre;

FailureOr<rt::Module> vyre::compileAndLoad(ModuleOp module,
                                           const rt::Device &device,
                                           const LoweringOptions &options) {
  const rt::DeviceInfo &info = device.info();
  CompileOptions forDevice{options};
  if (info.kind == rt::DeviceKind::Cpu) {
    forDevice.chips.clear();
    forDevice.cpu = "native";
  } else {
    forDevice.chips = {getChipFor(info.chip)};
    forDevice.cubins &= info.kind == rt::DeviceKind::Cuda;
    // The simulator's checker runs serial kernels, which are CPU code.
    forDevice.cpu = info.kind == rt::DeviceKind::Sim ? "native" : "none";
  }
  FailureOr<rt::Artifact> artifact =
      detail::compileWithPrimitives(module, forDevice);
  if (failed(artifact))
    return failure();
  rt::Result<rt::Module> loaded = device.load(*artifact);
  if (!loaded)
    return emitError(module.getLoc(), loaded.error().message);
  return std::move(*loaded);
}
