//===- Baselines.h - The host side of the CUDA baselines --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_CUDA_BASELINES_H
#define VYRE_BENCH_CUDA_BASELINES_H

#include "Vyre/Runtime/Device.h"
#include "Vyre/Runtime/Sim/Simulator.h"
#include "Workload.h"
#include "cuda/Plan.h"

namespace vyre::bench {

enum class Baseline { Cooperative, LaunchPerLevel, RowPerThread };
constexpr Baseline allBaselines[] = {
    Baseline::Cooperative, Baseline::LaunchPerLevel, Baseline::RowPerThread};
std::string nameOf(Baseline baseline);

/// CUB needs the size of a block at compile time, so each has its own PTX.
constexpr uint32_t blockSizes[] = {256, 1024};
std::filesystem::path findPtx(const std::filesystem::path &folder,
                              uint32_t blockSize, unsigned chip);

/// One graph and the kernels of Bfs.cu, on a GPU or on a simulator of their
/// own. They call the driver table directly, so none of the runtime's cost is
/// theirs.
class Baselines {
public:
  static rt::Result<std::unique_ptr<Baselines>>
  open(const rt::DeviceOptions &options, const std::filesystem::path &folder,
       uint32_t blockSize, const Workload &workload);
  Baselines(const Baselines &) = delete;
  ~Baselines();

  /// A `grid` of 0 is as many blocks as are resident. The results stay on the
  /// device.
  rt::Status search(Baseline baseline, size_t search, uint32_t grid = 0);
  /// Checks the depths and parents, and spoils them for the next check.
  rt::Status check(size_t search);

  /// Only on the simulator.
  rt::sim::Counters counters() const { return simulator->counters(); }

private:
  struct Kernel {
    rt::cuda::Function function = nullptr;
    uint32_t residentBlocks = 0;
  };

  Baselines(const Workload &workload, uint32_t blockSize)
      : workload(workload), blockSize(blockSize) {}
  rt::Status call(rt::cuda::Code code) const;
  rt::Status openDevice(const rt::DeviceOptions &options);
  rt::Status loadKernels(const std::filesystem::path &folder);
  rt::Status loadGraph();
  template <typename T>
  rt::Status allocate(T *&pointer, size_t count, const void *content = nullptr);
  rt::Status download(void *to, const void *from, size_t bytes);
  rt::Status runSteps(Baseline baseline, uint32_t grid);

  const Workload &workload;
  uint32_t blockSize;
  std::optional<rt::sim::Simulator> simulator;
  rt::cuda::Driver driver;
  int device = 0;
  rt::cuda::Context context = nullptr;
  rt::cuda::Stream stream = nullptr;
  rt::cuda::Module module = nullptr;
  std::vector<rt::cuda::Address> allocations;
  /// `steps` and `rows` are in the order of `Phase`.
  Kernel cooperative, steps[4], rows[2];
  Problem problem{};
};

} // namespace vyre::bench

#endif // VYRE_BENCH_CUDA_BASELINES_H
