//===- Gpu.h - The baselines' module on a device ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_CUDA_GPU_H
#define VYRE_BENCH_CUDA_GPU_H

#include "Vyre/Runtime/Device.h"
#include "Vyre/Runtime/Sim/Simulator.h"

#include <filesystem>

namespace vyre::bench {

/// CUB needs the size of a block at compile time, so each has its own PTX.
constexpr uint32_t blockSizes[] = {256, 1024};
std::filesystem::path findPtx(const std::filesystem::path &folder,
                              uint32_t blockSize, unsigned chip);

/// The kernels of Kernels.cu and their memory, on a GPU or on a simulator of
/// their own. It calls the driver table directly, so none of the runtime's cost
/// is theirs.
class Gpu {
public:
  struct Kernel {
    rt::cuda::Function function = nullptr;
    uint32_t residentBlocks = 0;
  };

  static rt::Result<std::shared_ptr<Gpu>>
  open(const rt::DeviceOptions &options, const std::filesystem::path &folder,
       uint32_t blockSize);
  /// With the kernels of another file.
  static rt::Result<std::shared_ptr<Gpu>>
  openFile(const rt::DeviceOptions &options, const std::filesystem::path &ptx,
           uint32_t blockSize);
  Gpu(const Gpu &) = delete;
  ~Gpu();

  rt::Result<Kernel> find(const char *name) const;

  /// The memory lives as long as this does.
  template <typename T>
  rt::Status allocate(T *&pointer, size_t count,
                      const void *content = nullptr) {
    VYRE_LET(address, allocateBytes(count * sizeof(T), content));
    pointer = reinterpret_cast<T *>(address);
    return {};
  }
  template <typename T>
  rt::Status upload(const T *&pointer, const std::vector<T> &values) {
    return allocate(pointer, values.size(), values.data());
  }
  /// Reads an output, and spoils it so that the next run must write it again.
  template <typename T>
  rt::Result<std::vector<T>> take(T *from, size_t count) const {
    std::vector<T> values(count);
    VYRE_TRY(download(values.data(), from, count * sizeof(T)));
    VYRE_TRY(zero(from, count * sizeof(T)));
    VYRE_TRY(wait());
    return values;
  }
  rt::Status download(void *to, const void *from, size_t bytes) const;

  /// Does not wait.
  rt::Status zero(void *first, size_t bytes) const;
  /// Does not wait. A `grid` of 0 is as many blocks as are resident.
  rt::Status launch(Kernel kernel, uint32_t grid, void *first,
                    void *second = nullptr) const;
  rt::Status launchWith(Kernel kernel, uint32_t grid, void **parameters) const;
  /// Launches cooperatively, and waits.
  rt::Status cooperate(Kernel kernel, uint32_t grid, void *first,
                       void *second = nullptr) const;
  rt::Status wait() const;

  /// Only on the simulator.
  rt::sim::Counters counters() const { return simulator->counters(); }

  const uint32_t blockSize;

private:
  explicit Gpu(uint32_t blockSize) : blockSize(blockSize) {}
  rt::Status call(rt::cuda::Code code) const;
  rt::Status openDevice(const rt::DeviceOptions &options);
  rt::Status loadKernels(const std::filesystem::path &file);
  rt::Result<rt::cuda::Address> allocateBytes(size_t bytes,
                                              const void *content);

  std::optional<rt::sim::Simulator> simulator;
  rt::cuda::Driver driver;
  int device = 0, processors = 0;
  rt::cuda::Context context = nullptr;
  rt::cuda::Stream stream = nullptr;
  rt::cuda::Module module = nullptr;
  std::vector<rt::cuda::Address> allocations;
};

} // namespace vyre::bench

#endif // VYRE_BENCH_CUDA_GPU_H
