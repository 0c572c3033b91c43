//===- Distributed.cpp - A job as one of MPI's ranks ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Distributed.h"
#include "Terminal.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <sched.h>
#include <thread>

namespace vyre::run {
using namespace rt;

Result<Ranks> startRanks() {
  std::error_code error;
  std::filesystem::path module =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path() /
      VYRE_MPI_MODULE;
  if (!std::filesystem::exists(module, error))
    return fail(ErrorKind::Unavailable,
                "--distributed needs MPI, but this Vyre was built without it, "
                "or has lost ",
                module.lexically_normal().native(),
                "; install an MPI, such as Debian's libopenmpi-dev and "
                "openmpi-bin, and build Vyre again");
  // MPI's own plugins look for its symbols.
  void *library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void *start = library ? dlsym(library, "vyreStartMpi") : nullptr;
  if (!start)
    return fail(ErrorKind::Unavailable,
                "--distributed needs the MPI that Vyre was built with, such as "
                "Debian's openmpi-bin: ",
                dlerror());
  Ranks ranks(
      std::shared_ptr<Transport>(reinterpret_cast<Transport *(*)()>(start)()));
  if (ranks.rank() != 0)
    stopTelling();
  return ranks;
}

void tellBeforeExit(const Ranks &ranks, std::string_view message) {
  (void)ranks.together([&] {
    tell(message);
    return Status();
  });
}

void shareMachine(const Ranks &ranks, DeviceOptions &options) {
  const Transport &place = ranks.transport();
  if (options.kind == DeviceKind::Auto || options.kind == DeviceKind::Cuda)
    if (auto gpus = std::ranges::count(Device::list(), DeviceKind::Cuda,
                                       &DeviceInfo::kind))
      options.ordinal = place.localRank % gpus;
  // mpirun may have bound this rank to cores of its own, or to none.
  unsigned cores = std::thread::hardware_concurrency() / place.localCount;
  if (cpu_set_t bound; sched_getaffinity(0, sizeof(bound), &bound) == 0)
    cores = std::min<unsigned>(cores, CPU_COUNT(&bound));
  if (options.threads == 0)
    options.threads = std::max(cores, 1U);
}

} // namespace vyre::run
