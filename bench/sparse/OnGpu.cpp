//===- OnGpu.cpp - Offloaded loops against upstream's GPU code ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Graphs.h"
#include "Ours.h"
#include "Sections.h"
#include "cuda/Gpu.h"
#include "sparse/Operands.h"

#include <cmath>

namespace vyre::bench {
namespace {

constexpr uint32_t sparseBlock = 256;

struct GpuJob : SparseJob {
  /// The parameters of upstream's kernel: the columns `k`, the rows `n`, the
  /// matrix's `p`, `c` and `v`, and `x` and `y`.
  std::string_view parameters;
  /// Which of the arrays is the result.
  size_t result;
};
constexpr GpuJob gpuJobs[] = {{{"SpMV", "spmv"}, "nypcvx", 2},
                              {{"SpMM", "spmm", 16}, "knpcvyx", 2},
                              {{"SDDMM", "sddmm", 16}, "knpcxyv", 0}};

/// One side's code, with its operands on the device.
struct Side {
  std::function<rt::Status()> run;
  std::function<rt::Result<std::vector<double>>()> result;
  std::function<rt::sim::Counters()> counters;
};

rt::Result<Side> loadOffloaded(const rt::DeviceOptions &options,
                               const std::filesystem::path &folder,
                               const GpuJob &job, const Operands &operands) {
  VYRE_LET(device, rt::Device::open(options));
  VYRE_LET(artifact, rt::Artifact::read(folder / "sparse.vyre"));
  VYRE_LET(module, device.load(artifact));
  std::vector<rt::Argument> arguments{{"value", operands.pattern->nodeCount()}};
  for (const char *name : {"dim", "arg4_stride", "arg5_stride"})
    if (job.columns)
      arguments.emplace_back(name, job.columns);
  for (auto [name, words] : {std::pair("arg0", &operands.pattern->offsets),
                             {"arg1", &operands.pattern->targets}}) {
    VYRE_LET(buffer, device.allocate<uint32_t>(words->size()));
    VYRE_TRY(buffer.upload(*words));
    arguments.emplace_back(name, buffer);
  }
  std::vector<rt::Buffer<double>> arrays;
  for (const char *name : {"arg2", "arg4", "arg5"}) {
    VYRE_LET(buffer,
             device.allocate<double>(operands.arrays[arrays.size()].size()));
    VYRE_TRY(buffer.upload(operands.arrays[arrays.size()]));
    arguments.emplace_back(name, arrays.emplace_back(buffer));
  }
  return Side{[=] {
                return module.launch(job.function + std::string("_loop"),
                                     arguments);
              },
              [=] { return arrays[job.result].download(); },
              [=] { return *device.counters(); }};
}

rt::Result<Side> loadUpstream(const rt::DeviceOptions &options,
                              const std::filesystem::path &folder,
                              const GpuJob &job, const Operands &operands) {
  VYRE_LET(gpu,
           Gpu::openFile(options, folder / (job.function + std::string(".ptx")),
                         sparseBlock));
  VYRE_LET(kernel, gpu->find("kernel0"));
  uint64_t rows = operands.pattern->nodeCount();
  std::vector<uint64_t> values;
  // A memref is two addresses, an offset, its sizes and its strides.
  auto addArray = [&]<typename T>(const std::vector<T> &array,
                                  uint64_t columns) -> rt::Result<T *> {
    T *address = nullptr;
    VYRE_TRY(gpu->allocate(address, array.size(), array.data()));
    values.insert(values.end(),
                  {uint64_t(address), uint64_t(address), 0,
                   array.size() / std::max<uint64_t>(columns, 1)});
    values.insert(values.end(), columns ? 2 : 0, columns);
    values.push_back(1);
    return address;
  };
  std::array<double *, 3> arrays{};
  for (char name : job.parameters) {
    if (size_t i = std::string_view("vxy").find(name);
        i != std::string_view::npos) {
      VYRE_LET(address, addArray(operands.arrays[i], i ? job.columns : 0));
      arrays[i] = address;
    } else if (name == 'p' || name == 'c') {
      VYRE_TRY(addArray(name == 'p' ? operands.pattern->offsets
                                    : operands.pattern->targets,
                        0));
    } else {
      values.push_back(name == 'n' ? rows : job.columns);
    }
  }
  auto run = [=]() mutable -> rt::Status {
    std::vector<void *> parameters;
    parameters.reserve(values.size());
    for (uint64_t &value : values)
      parameters.push_back(&value);
    VYRE_TRY(gpu->launchWith(kernel, 0, parameters.data()));
    return gpu->wait();
  };
  return Side{run,
              [=, size = operands.arrays[job.result].size()] {
                return gpu->take(arrays[job.result], size);
              },
              [=] { return gpu->counters(); }};
}

/// `ptxas` may fuse upstream's products with its sums.
rt::Status checkProducts(const GpuJob &job, const Operands &operands,
                         const std::vector<double> &found) {
  const rt::Csr &pattern = *operands.pattern;
  const auto &[values, x, y, p, q] = operands.arrays;
  std::vector<double> expected =
      job.result == 0 ? std::vector<double>(values.size()) : y;
  size_t width = std::max(job.columns, 1u);
  for (size_t row = 0; row < pattern.nodeCount(); ++row)
    for (size_t place = pattern.offsets[row]; place < pattern.offsets[row + 1];
         ++place)
      for (size_t k = 0, other = pattern.targets[place] * width; k < width; ++k)
        if (job.result == 0)
          expected[place] += x[row * width + k] * y[other + k];
        else
          expected[row * width + k] += values[place] * x[other + k];
  if (!std::ranges::equal(expected, found, [](double one, double other) {
        return std::abs(one - other) < 1e-9;
      }))
    return rt::fail(rt::ErrorKind::Fault,
                    "the result differs from the serial one");
  return {};
}

rt::Status compareOnGpu(const Settings &settings,
                        const rt::DeviceOptions &options,
                        const rt::Csr &pattern, const GpuJob &job,
                        std::vector<Cell> &row) {
  Operands operands(pattern, job, settings.seed);
  bool isTimed = options.kind == rt::DeviceKind::Cuda;
  std::vector<Contender> contenders;
  std::vector<rt::sim::Counters> counted;
  for (auto [name, load] :
       {std::pair("Vyre", &loadOffloaded), {"upstream", &loadUpstream}}) {
    VYRE_LET(side,
             about(load(options,
                        settings.kernels.parent_path() / "vyre-bench-sparse",
                        job, operands),
                   name));
    rt::sim::Counters before = isTimed ? rt::sim::Counters() : side.counters();
    VYRE_TRY(about(side.run(), name));
    if (!isTimed)
      counted.push_back(side.counters() - before);
    VYRE_LET(result, side.result());
    VYRE_TRY(about(checkProducts(job, operands, result), name));
    contenders.push_back(
        {name, [side](size_t) { return timeLast(trials, side.run); }});
  }
  if (isTimed) {
    VYRE_TRY(interleave(contenders, settings.rounds));
    row.insert(row.end(), {medianOf(contenders[0]), medianOf(contenders[1]),
                           ratio(speedup(contenders[0], contenders[1]))});
    return {};
  }
  auto over = [&](auto counter) {
    return ratio(double(counted[0].*counter) / double(counted[1].*counter));
  };
  row.insert(row.end(),
             {count(counted[0].memorySectors), count(counted[1].memorySectors),
              over(&rt::sim::Counters::memorySectors),
              over(&rt::sim::Counters::warpInstructions)});
  return {};
}

} // namespace

rt::Status runSparseGpu(const Settings &settings, Report &report) {
  bool isTimed = settings.device == rt::DeviceKind::Cuda;
  rt::DeviceOptions options =
      isTimed ? settings.chosenDevice() : settings.simDevice();
  Table &table = report.add(
      isTimed
          ? Table{"sparse-gpu",
                  "times",
                  "The operands are on the device.",
                  {"matrix", "job", "Vyre ms", "upstream ms", "times faster"}}
          : Table{"sparse-gpu",
                  "counts on the simulator",
                  "The target is fewer sectors on the Kronecker matrix. Counts "
                  "are no measure of time.",
                  {"matrix", "job", "Vyre's sectors", "upstream's",
                   "sectors over upstream's", "instructions over upstream's"}});
  unsigned scale = isTimed ? settings.scale : settings.simScale;
  for (bool isSkewed : {true, false}) {
    rt::Csr pattern = isSkewed ? makeKronecker(scale, settings.seed)
                               : makeBanded(1u << scale);
    for (const GpuJob &job : gpuJobs) {
      if (!settings.wants(job.function))
        continue;
      table.rows.push_back(
          {(isSkewed ? "Kronecker 2^" : "banded 2^") + std::to_string(scale),
           job.name});
      VYRE_TRY(about(
          compareOnGpu(settings, options, pattern, job, table.rows.back()),
          job.name));
    }
  }
  return {};
}

} // namespace vyre::bench
