//===- OnCpu.cpp - Offloaded loops against upstream's OpenMP --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Graphs.h"
#include "Sections.h"
#include "sparse/Operands.h"

#include <dlfcn.h>

namespace vyre::bench {
namespace {

constexpr SparseJob cpuJobs[] = {
    {"SpMV", "spmv"},
    {"SpMV, 64-bit indexes", "spmv_wide", 0, true},
    {"SpMM", "spmm", 16},
    {"SDDMM", "sddmm", 16},
    {"conjugate gradients", "solve"},
    {"dense sum of two", "elementwise", 16, false, false},
    {"dense row sums", "row_sums", 16, false, false}};

/// A memref, as MLIR's C interface has it.
struct Descriptor {
  template <typename T>
  Descriptor(const std::vector<T> &array, int64_t columns = 0)
      : allocated(array.data()), aligned(allocated) {
    auto size = int64_t(array.size());
    layout = columns
                 ? std::array<int64_t, 4>{size / columns, columns, columns, 1}
                 : std::array<int64_t, 4>{size, 1};
  }

  const void *allocated, *aligned;
  int64_t offset = 0;
  std::array<int64_t, 4> layout;
};

/// After a place for the results, the matrix is three memrefs and their sizes.
using Array = const Descriptor &;
using Function = void (*)(void *, Array, Array, Array, size_t, size_t, size_t,
                          size_t, size_t, Array, Array, Array, Array);

rt::Result<Function> findFunction(const Settings &settings,
                                  const std::string &side,
                                  const SparseJob &job) {
  std::filesystem::path path =
      settings.kernels.parent_path() / "vyre-bench-sparse" / (side + ".so");
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *function =
      library ? dlsym(library,
                      (std::string("_mlir_ciface_") + job.function).c_str())
              : nullptr;
  if (!function)
    return rt::fail(
        rt::ErrorKind::Unavailable,
        "sparse needs what a build with the compiler and libomp makes: ",
        dlerror());
  return reinterpret_cast<Function>(function);
}

rt::Status compareOnCpu(const Settings &settings, const std::string &input,
                        const rt::Csr &pattern, const SparseJob &job,
                        double target, Table &table) {
  const Operands start(pattern, job, settings.seed);
  Operands now = start;
  std::vector<uint64_t> positions, coordinates;
  if (job.isWide) {
    positions.assign(pattern.offsets.begin(), pattern.offsets.end());
    coordinates.assign(pattern.targets.begin(), pattern.targets.end());
  }
  auto call = [&](Function function) {
    now.arrays = start.arrays;
    size_t rows = pattern.nodeCount(), stored = pattern.targets.size();
    std::array<uint64_t, 32> results;
    Stopwatch watch;
    function(results.data(),
             job.isWide ? Descriptor(positions) : Descriptor(pattern.offsets),
             job.isWide ? Descriptor(coordinates) : Descriptor(pattern.targets),
             now.arrays[0], rows, rows, rows + 1, stored, stored,
             {now.arrays[1], job.columns}, {now.arrays[2], job.columns},
             now.arrays[3], now.arrays[4]);
    return watch.seconds();
  };
  VYRE_LET(serial, findFunction(settings, "serial", job));
  double serialSeconds = call(serial);
  const Operands expected = now;

  std::vector<Contender> contenders;
  for (const char *side : {"vyre", "openmp"}) {
    VYRE_LET(function, findFunction(settings, side, job));
    auto run = [&, function](size_t) -> rt::Result<double> {
      double seconds = call(function);
      if (now.arrays != expected.arrays)
        return rt::fail(rt::ErrorKind::Fault,
                        "the result differs from the serial one");
      return seconds;
    };
    VYRE_TRY(about(run(0), side));
    contenders.push_back({side, run});
  }
  VYRE_TRY(interleave(contenders, settings.rounds));
  double lead = speedup(contenders[0], contenders[1]);
  table.rows.push_back({input, job.name, medianOf(contenders[0]),
                        spreadOf(contenders[0]), medianOf(contenders[1]),
                        figure(serialSeconds * 1e3), ratio(lead)});
  if (job.usesMatrix)
    table.rows.back().insert(table.rows.back().end(),
                             {ratio(target), verdict(lead >= target)});
  return {};
}

} // namespace

rt::Status runSparse(const Settings &settings, Report &report) {
  for (const char *name : {"OMP_NUM_THREADS", "VYRE_THREADS"})
    setenv(name, std::to_string(settings.threads).c_str(), 1);
  setenv("VYRE_DEVICE", "cpu", 1);
  // Idle threads would spin through the other side's turn.
  setenv("KMP_BLOCKTIME", "10", 1);
  Table &table = report.add({"sparse",
                             "against upstream's OpenMP",
                             "Both lower the same loops, and give the same "
                             "bits as the serial lowering.",
                             {"matrix", "job", "Vyre ms", "spread", "OpenMP ms",
                              "serial ms", "times faster", "target", "met"}});
  std::string size = " 2^" + std::to_string(settings.scale);
  for (bool isSkewed : {true, false}) {
    std::string input = (isSkewed ? "Kronecker" : "banded") + size;
    tell("measuring " + input);
    rt::Csr pattern = isSkewed ? makeKronecker(settings.scale, settings.seed)
                               : makeBanded(1u << settings.scale);
    for (const SparseJob &job : cpuJobs)
      if (job.usesMatrix || !isSkewed)
        VYRE_TRY(about(compareOnCpu(settings, job.usesMatrix ? input : "none",
                                    pattern, job, isSkewed ? 1.1 : 1, table),
                       job.name));
  }
  return {};
}

} // namespace vyre::bench
