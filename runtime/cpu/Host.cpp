//===- Host.cpp - This machine, and loading code on it --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/cpu/Host.h"
#include "Vyre/Runtime/Abi.h"
#include "Vyre/Runtime/Support.h"

#include <algorithm>
#include <dlfcn.h>
#include <fstream>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace vyre::rt::cpu {
namespace {

/// A name of LLVM's, and whether this processor has it.
using Feature = std::pair<std::string_view, bool>;

#if defined(__x86_64__)
constexpr std::string_view hostArchitecture = "x86_64";

struct Cpuid {
  explicit Cpuid(unsigned leaf, unsigned subleaf = 0) {
    __get_cpuid_count(leaf, subleaf, &eax, &ebx, &ecx, &edx);
  }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

std::vector<Feature> hostFeatures() {
  Cpuid basic(1), seven(7), sevenOne(7, 1), extended(0x80000001);
  // These also ask whether the system saves the wide registers.
  bool avx = __builtin_cpu_supports("avx");
  bool avx512 = __builtin_cpu_supports("avx512f");
  std::vector<Feature> features = {{"avx", avx}, {"avx512f", avx512}};
  using Bits = std::initializer_list<std::pair<const char *, unsigned>>;
  auto add = [&](unsigned word, bool isUsable, Bits bits) {
    for (auto [name, bit] : bits)
      features.push_back({name, isUsable && (word >> bit & 1)});
  };
  // clang-format off
  add(basic.ecx, true, {{"sse3", 0}, {"pclmul", 1}, {"ssse3", 9}, {"cx16", 13},
      {"sse4.1", 19}, {"sse4.2", 20}, {"crc32", 20}, {"movbe", 22},
      {"popcnt", 23}});
  add(basic.ecx, avx, {{"fma", 12}, {"f16c", 29}});
  add(seven.ebx, true, {{"bmi", 3}, {"bmi2", 8}, {"adx", 19}});
  add(seven.ebx, avx, {{"avx2", 5}});
  add(seven.ebx, avx512, {{"avx512dq", 17}, {"avx512ifma", 21},
      {"avx512cd", 28}, {"avx512bw", 30}, {"avx512vl", 31}});
  add(seven.ecx, avx512, {{"avx512vbmi", 1}, {"avx512vbmi2", 6},
      {"avx512vnni", 11}, {"avx512bitalg", 12}, {"avx512vpopcntdq", 14}});
  add(seven.ecx, true, {{"gfni", 8}});
  add(seven.ecx, avx, {{"vpclmulqdq", 10}});
  add(seven.edx, avx512, {{"avx512fp16", 23}});
  add(sevenOne.eax, avx, {{"avxvnni", 4}, {"avxifma", 23}});
  add(sevenOne.eax, avx512, {{"avx512bf16", 5}});
  add(sevenOne.edx, avx512, {{"avx10.1", 19}});
  add(sevenOne.edx, true, {{"egpr", 21}});
  add(extended.ecx, true, {{"sahf", 0}, {"lzcnt", 5}, {"sse4a", 6},
      {"prfchw", 8}, {"tbm", 21}});
  add(extended.ecx, avx, {{"xop", 11}, {"fma4", 16}});
  // clang-format on
  return features;
}
#elif defined(__aarch64__)
constexpr std::string_view hostArchitecture = "aarch64";

std::vector<Feature> hostFeatures() {
  unsigned long first = getauxval(AT_HWCAP), second = getauxval(AT_HWCAP2);
  return {{"lse", (first & HWCAP_ATOMICS) != 0},
          {"rcpc", (first & HWCAP_LRCPC) != 0},
          {"dotprod", (first & HWCAP_ASIMDDP) != 0},
          {"sve", (first & HWCAP_SVE) != 0},
          {"sve2", (second & HWCAP2_SVE2) != 0}};
}
#else
#error "the CPU device supports x86-64 and AArch64"
#endif

uint64_t quotaOf(const std::string &group) {
  uint64_t quota = 0, period = 0;
  // Without a limit, the quota is "max".
  std::ifstream("/sys/fs/cgroup" + group + "/cpu.max") >> quota >> period;
  return quota && period ? (quota + period - 1) / period : UINT32_MAX;
}

/// The processor time, in whole cores, that cgroup v2 grants this process.
unsigned quotaCores() {
  std::ifstream groups("/proc/self/cgroup");
  std::string line;
  while (std::getline(groups, line) && !line.starts_with("0::"))
    continue;
  uint64_t cores = UINT32_MAX;
  for (std::string group = line.substr(std::min<size_t>(3, line.size()));
       group.starts_with('/'); group.resize(group.rfind('/')))
    cores = std::min(cores, quotaOf(group));
  return std::min(cores, quotaOf(""));
}

} // namespace

std::string processorName() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);)
    if (std::string_view key = "model name\t: "; line.starts_with(key))
      return line.substr(key.size());
  return std::string(hostArchitecture);
}

unsigned availableCores() {
  // One `cpu_set_t` ends at 1024 cores.
  cpu_set_t mask[8];
  if (sched_getaffinity(0, sizeof mask, mask))
    return 1;
  return std::min<unsigned>(CPU_COUNT_S(sizeof mask, mask), quotaCores());
}

Status checkRunnable(const CpuImage &image) {
  if (image.architecture != hostArchitecture)
    return fail(ErrorKind::Unavailable, "the artifact's CPU code is for ",
                image.architecture, ", but this machine is ", hostArchitecture,
                "; compile it here");
  // LLVM's other features tune the code, or are only reached by intrinsics.
  static const std::vector<Feature> features = hostFeatures();
  std::string missing;
  for (auto [name, isPresent] : features)
    if (!isPresent && std::ranges::count(image.features, name))
      missing.append(missing.empty() ? "" : ", ").append(name);
  if (!missing.empty())
    return fail(ErrorKind::Unavailable, "the artifact's CPU code is for ",
                image.processor, ", but this processor lacks ", missing,
                "; compile it with an older --cpu");
  return {};
}

static auto cannotLoad(ErrorKind kind, std::string_view cause) {
  return fail(kind, "cannot load the artifact's CPU code: ", cause);
}

SharedObject::~SharedObject() {
  // `dlopen` knows a library by its path, so the descriptor's number must not
  // be reused while it is loaded.
  if (library)
    dlclose(library);
  if (file >= 0)
    close(file);
}

Status SharedObject::load(std::string_view bytes) {
  file = memfd_create("vyre", MFD_CLOEXEC);
  if (file < 0)
    return cannotLoad(ErrorKind::Io, detail::describeErrno());
  while (!bytes.empty()) {
    ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0)
      return cannotLoad(ErrorKind::Io, detail::describeErrno());
    bytes.remove_prefix(written);
  }
  std::string path = "/proc/self/fd/" + std::to_string(file);
  library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return cannotLoad(ErrorKind::BadInput, dlerror());
  auto provide = [&]<typename T>(const char *name, T *function) {
    if (void *pointer = dlsym(library, name))
      *static_cast<T **>(pointer) = function;
  };
#define VYRE_PROVIDE(F)                                                        \
  provide("vyre$" #F, ::F), provide("vyre$" #F "f", ::F##f);
  VYRE_MATH_FUNCTIONS(VYRE_PROVIDE)
  return {};
}

Result<void *> SharedObject::find(const std::string &symbol) const {
  void *address = dlsym(library, symbol.c_str());
  if (!address)
    return cannotLoad(ErrorKind::BadInput, "it lacks '" + symbol + "'");
  return address;
}

} // namespace vyre::rt::cpu
