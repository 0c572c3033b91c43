//===- Baselines.cpp - The host side of the CUDA baselines ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cuda/Baselines.h"
#include "Process.h"

#include <dlfcn.h>

namespace vyre::bench {
using namespace rt::cuda;
namespace {

/// Makes a context current for as long as it lives.
class Current {
public:
  Current(const Driver &driver, Context context) : driver(driver) {
    driver.contextPush(context);
  }
  ~Current() {
    Context popped = nullptr;
    driver.contextPop(&popped);
  }

private:
  const Driver &driver;
};

/// The runtime has opened the GPU by now, so the library and its symbols exist.
Driver findLibcuda() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  Driver driver;
#define VYRE_FIND(member, symbol, parameters)                                  \
  driver.member =                                                              \
      reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));
  VYRE_CUDA_FUNCTIONS(VYRE_FIND)
#undef VYRE_FIND
  return driver;
}

} // namespace

std::string nameOf(Baseline baseline) {
  constexpr const char *names[] = {
      "CUDA, cooperative", "CUDA, launch per level", "CUDA, row per thread"};
  return names[size_t(baseline)];
}

std::filesystem::path findPtx(const std::filesystem::path &folder,
                              uint32_t blockSize, unsigned chip) {
  const char *target = chip >= 90 ? "sm_90" : chip >= 80 ? "sm_80" : "sm_75";
  return folder / ("Bfs." + std::to_string(blockSize) + "." + target + ".ptx");
}

rt::Status Baselines::call(Code code) const {
  if (code == Success)
    return {};
  const char *text = nullptr;
  driver.getErrorString(code, &text);
  std::string message = text ? text : "unknown error";
  if (simulator)
    for (const rt::sim::Finding &finding : simulator->findings())
      message += "; " + finding.message;
  return rt::fail(rt::ErrorKind::Driver, "a driver call failed: ", message);
}

rt::Result<std::unique_ptr<Baselines>>
Baselines::open(const rt::DeviceOptions &options,
                const std::filesystem::path &folder, uint32_t blockSize,
                const Workload &workload) {
  std::unique_ptr<Baselines> baselines(new Baselines(workload, blockSize));
  VYRE_TRY(baselines->openDevice(options));
  Current current(baselines->driver, baselines->context);
  VYRE_TRY(baselines->loadKernels(folder));
  VYRE_TRY(baselines->loadGraph());
  return baselines;
}

Baselines::~Baselines() {
  if (!context)
    return;
  {
    Current current(driver, context);
    for (Address address : allocations)
      driver.memoryFree(address);
    if (module)
      driver.moduleUnload(module);
    if (stream)
      driver.streamDestroy(stream);
  }
  driver.primaryContextRelease(device);
}

rt::Status Baselines::openDevice(const rt::DeviceOptions &options) {
  if (options.kind == rt::DeviceKind::Sim)
    simulator.emplace(options.sim);
  driver = simulator ? rt::sim::Simulator::driver() : findLibcuda();
  VYRE_TRY(call(driver.init(0)));
  VYRE_TRY(call(driver.deviceGet(&device, simulator ? simulator->ordinal()
                                                    : int(options.ordinal))));
  return call(driver.primaryContextRetain(&context, device));
}

rt::Status Baselines::loadKernels(const std::filesystem::path &folder) {
  int major = 0;
  VYRE_TRY(
      call(driver.deviceGetAttribute(&major, ComputeCapabilityMajor, device)));
  VYRE_LET(ptx, readFile(findPtx(folder, blockSize, major * 10)));
  // nvcc claims its own version of PTX, which a driver older than the toolkit
  // refuses. The kernels need no more than that of CUDA 11.8.
  if (size_t line = ptx.find("\n.version "); line != ptx.npos)
    ptx.replace(line, ptx.find('\n', line + 1) - line, "\n.version 7.8");
  VYRE_TRY(call(driver.streamCreate(&stream, nonBlockingStream)));
  char log[4096] = {};
  JitOption options[] = {ErrorLogBuffer, ErrorLogBufferSize};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log - 1)};
  if (rt::Status loaded =
          call(driver.moduleLoad(&module, ptx.c_str(), 2, options, values));
      !loaded)
    return rt::fail(loaded.error().kind,
                    "cannot load the baselines: ", loaded.error().message, ". ",
                    log);
  int processors = 0;
  VYRE_TRY(call(
      driver.deviceGetAttribute(&processors, MultiprocessorCount, device)));
  std::pair<Kernel *, const char *> kernels[] = {
      {&cooperative, "cooperative"}, {&steps[0], "startStep"},
      {&steps[1], "pushStep"},       {&steps[2], "pullStep"},
      {&steps[3], "gatherStep"},     {&rows[0], "startRows"},
      {&rows[1], "pushRows"}};
  for (auto [kernel, name] : kernels) {
    int each = 0;
    VYRE_TRY(call(driver.moduleGetFunction(&kernel->function, module, name)));
    VYRE_TRY(
        call(driver.maxResidentBlocks(&each, kernel->function, blockSize, 0)));
    kernel->residentBlocks = each * processors;
  }
  return {};
}

template <typename T>
rt::Status Baselines::allocate(T *&pointer, size_t count, const void *content) {
  Address address = 0;
  VYRE_TRY(call(driver.memoryAllocate(&address, count * sizeof(T))));
  allocations.push_back(address);
  pointer = reinterpret_cast<T *>(address);
  if (!content)
    return {};
  VYRE_TRY(
      call(driver.copyToDevice(address, content, count * sizeof(T), stream)));
  return call(driver.streamSynchronize(stream));
}

rt::Status Baselines::loadGraph() {
  const rt::Csr &graph = workload.graph;
  size_t nodes = problem.nodes = graph.nodeCount();
  problem.arcs = graph.arcCount();
  std::vector<uint32_t> isolated(problem.words(), ~0u);
  for (uint32_t node = 0; node < nodes; ++node)
    if (!graph.targetsOf(node).empty()) {
      isolated[node / 32] &= ~(1u << node % 32);
      ++problem.nodesWithArcs;
    }
  VYRE_TRY(allocate(problem.offsets, nodes + 1, graph.offsets.data()));
  VYRE_TRY(allocate(problem.targets, problem.arcs, graph.targets.data()));
  VYRE_TRY(allocate(problem.isolated, isolated.size(), isolated.data()));
  VYRE_TRY(allocate(problem.depths, nodes + 3));
  VYRE_TRY(allocate(problem.parents, nodes + 3));
  VYRE_TRY(allocate(problem.visited, 2 * isolated.size()));
  VYRE_TRY(allocate(problem.queues, 2 * nodes));
  VYRE_TRY(allocate(problem.chunks, 2 * problem.maxChunks()));
  return allocate(problem.tallies, 3);
}

rt::Status Baselines::download(void *to, const void *from, size_t bytes) {
  VYRE_TRY(call(
      driver.copyToHost(to, reinterpret_cast<Address>(from), bytes, stream)));
  return call(driver.streamSynchronize(stream));
}

rt::Status Baselines::runSteps(Baseline baseline, uint32_t grid) {
  Plan plan;
  void *parameters[] = {&problem, &plan};
  while (plan.phase != Phase::Done) {
    bool isSimple = baseline == Baseline::RowPerThread;
    const Kernel &kernel = (isSimple ? rows : steps)[size_t(plan.phase)];
    uint32_t blocks = grid ? grid : kernel.residentBlocks;
    // A small level gets only the blocks that have work.
    uint32_t nodesPerBlock = isSimple ? blockSize : blockSize / 32 * leastTile;
    if (plan.phase == Phase::Push)
      blocks = std::min(blocks,
                        std::max(plan.queued / nodesPerBlock + 1, plan.chunks));
    VYRE_TRY(call(driver.launch(kernel.function, blocks, 1, 1, blockSize, 1, 1,
                                0, stream, parameters, nullptr)));
    Tally found;
    VYRE_TRY(download(&found, problem.tallies + plan.tally, sizeof found));
    plan.advance(problem, found);
  }
  return {};
}

rt::Status Baselines::search(Baseline baseline, size_t search, uint32_t grid) {
  Current current(driver, context);
  problem.source = workload.answers[search].source;
  if (baseline != Baseline::Cooperative)
    return runSteps(baseline, grid);
  Plan plan;
  void *parameters[] = {&problem, &plan};
  VYRE_TRY(call(driver.launchCooperative(
      cooperative.function, grid ? grid : cooperative.residentBlocks, 1, 1,
      blockSize, 1, 1, 0, stream, parameters)));
  return call(driver.streamSynchronize(stream));
}

rt::Status Baselines::check(size_t search) {
  Current current(driver, context);
  std::vector<uint32_t> values(problem.nodes);
  size_t bytes = values.size() * sizeof(uint32_t);
  VYRE_TRY(download(values.data(), problem.depths, bytes));
  VYRE_TRY(workload.checkDepths(search, values));
  VYRE_TRY(download(values.data(), problem.parents, bytes));
  VYRE_TRY(workload.checkParents(search, values));
  for (uint32_t *output : {problem.depths, problem.parents})
    VYRE_TRY(call(
        driver.memorySet(reinterpret_cast<Address>(output), 0, bytes, stream)));
  return call(driver.streamSynchronize(stream));
}

} // namespace vyre::bench
