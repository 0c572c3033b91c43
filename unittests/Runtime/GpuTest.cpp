//===- GpuTest.cpp - What is particular to GPUs ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"

#include <dlfcn.h>

using namespace vyre::test;
using testing::AllOf;

namespace {

class Gpu : public testing::Test {
protected:
  static Device openChecking() {
    return unwrap(Device::open({.kind = DeviceKind::Sim,
                                .sim = {.check = true,
                                        .multiprocessors = 3,
                                        .threadsPerMultiprocessor = 512}}));
  }
  Device device = openChecking();
  Artifact artifact = testArtifact();
  Module module = unwrap(device.load(artifact));
  Signature program = probeSignature();
};

TEST_F(Gpu, FillsTheDeviceByDefault) {
  Probe probe = unwrap(runProbe(device, module, 0));
  EXPECT_EQ(probe.workgroup, Dim3{256});
  EXPECT_EQ(probe.grid, Dim3{6});
  EXPECT_EQ(unwrap(runProbe(device, module, 0, {.workgroup = Dim3{512}})).grid,
            Dim3{3});
  EXPECT_EQ(unwrap(runRelay(device, module, 3)), 6U * 256 * 6);
}

TEST_F(Gpu, CapsOnlyTheDefaultGridForGridBarriers) {
  program.defaultGrid = {argument(1)};
  EXPECT_EQ(unwrap(runProbe(device, program, 7)).grid, Dim3{7});
  program.gpu.hasGridBarriers = true;
  EXPECT_EQ(unwrap(runProbe(device, program, 7)).grid, Dim3{6});
  EXPECT_EQ(unwrap(runProbe(device, program, 5)).grid, Dim3{5});
  EXPECT_THAT(runProbe(device, program, 0, {Dim3{7}}),
              failsWith(invalid, "holds 6; use a smaller grid, or compile it "
                                 "with vyre-compile --grid-barrier=split"));
}

TEST_F(Gpu, RefusesSizesPastTheHardwares) {
  EXPECT_THAT(runProbe(device, module, 0, {.workgroup = Dim3{1025}}),
              failsWith(invalid, "a workgroup of 1025 is too large"));
  EXPECT_THAT(runProbe(device, module, 0, {.workgroup = Dim3{1024}}),
              failsWith(invalid, "a multiprocessor's registers or memory"));
  EXPECT_THAT(runProbe(device, module, 0, {Dim3{1, 65536}}),
              failsWith(invalid, "a grid of 1x65536x1 is too large"));
}

TEST_F(Gpu, ResumesUntilTheEndOrAFault) {
  Buffer<int32_t> log = unwrap(device.upload(std::vector(4, -1)));
  EXPECT_THAT(module.launch("resume", {{"log", log}, {"fault_at", 2}}),
              failsWith(ErrorKind::Fault, "stop"));
  EXPECT_THAT(unwrap(log.download()), ElementsAre(0, 10, -1, -1));
  unwrap(module.launch("resume", {{"log", log}, {"fault_at", 0}}));
  EXPECT_THAT(unwrap(log.download()), ElementsAre(0, 10, 20, 30));
  EXPECT_EQ(device.counters()->launches, 6U);
}

TEST_F(Gpu, NamesTheElementAndBothPartiesOfARace) {
  Buffer<int32_t> data = unwrap(device.zeros<int32_t>(8));
  Status status =
      module.launch("poke", {{"data", data}, {"index", 5}}, {Dim3{2}});
  EXPECT_THAT(status,
              failsWith(ErrorKind::Check, "element 5 of argument 'data'"));
  EXPECT_THAT(messageOf(status),
              AllOf(HasSubstr("in region 'writer' at poke.mlir:4:7"),
                    HasSubstr("in region 'reader' at poke.mlir:9:2")));
  unwrap(module.launch("poke", {{"data", data}, {"index", 5}}));
}

TEST_F(Gpu, KeepsTheSymbolOfWorkgroupMemoryOutOfARace) {
  std::string &ptx = artifact.gpuImages[0].ptx;
  ptx.insert(ptx.rfind("@%p0 st.global"),
             ".shared .u32 poke$shared0[4];"
             "st.shared.u32 [poke$shared0+8], %r0;");
  programOf(artifact, "poke").workgroupSize = Dim3{2};
  EXPECT_THAT(unwrap(device.load(artifact))
                  .launch("poke", {{"data", unwrap(device.zeros<int32_t>(1))},
                                   {"index", 0}}),
              failsWith(ErrorKind::Check,
                        "at byte 8 of a workgroup buffer of 16 bytes\n"));
}

TEST_F(Gpu, NamesTheBufferOfAnUncheckedAccess) {
  EXPECT_THAT(module.launch("poke", {{"data", unwrap(device.zeros<int32_t>(8))},
                                     {"index", 8}}),
              failsWith(ErrorKind::Check, "element 8 of argument 'data' (the "
                                          "nearest buffer, of length 8)"));
}

TEST_F(Gpu, SeesThatScratchWasNeverWritten) {
  unwrap(runProbe(device, program, 4));
  program.gpu.scratch[0].zeroed = false;
  EXPECT_THAT(
      runProbe(device, program, 4),
      failsWith(ErrorKind::Check, "element 3 of scratch buffer 'cells'"));
}

TEST_F(Gpu, CountsEachGridBarrierOnce) {
  unwrap(runRelay(device, module, 3));
  EXPECT_EQ(device.counters()->gridBarriers, 6U);
  unwrap(runRelay(device, module, 1, {Dim3{1}}));
  unwrap(runProbe(device, module, 4));
  EXPECT_EQ(device.counters()->gridBarriers, 8U);
}

TEST_F(Gpu, CountsTheAllocationsAndWaitsOfCuda) {
  sim::Simulator gpu;
  for (const Device &each : {device, unwrap(Device::open(asCuda(gpu)))}) {
    Module loaded = unwrap(each.load(artifact));
    for (uint64_t scratch : {4, 4, 100'000, 7})
      unwrap(runProbe(each, loaded, scratch));
    if (each.info().kind == DeviceKind::Sim)
      continue;
    EXPECT_GT(gpu.counters().allocations, 2U);
    EXPECT_GT(gpu.counters().hostWaits, 4U);
    EXPECT_EQ(device.counters()->allocations, gpu.counters().allocations);
    EXPECT_EQ(device.counters()->hostWaits, gpu.counters().hostWaits);
  }
}

TEST_F(Gpu, ChecksAReusedBufferAsANewOne) {
  unwrap(device.zeros<int32_t>(16));
  Buffer<int32_t> sums = unwrap(device.zeros<int32_t>(8));
  unwrap(device.zeros<int32_t>(16));
  uint64_t before = device.counters()->allocations;
  Buffer<int32_t> reused = unwrap(device.allocate<int32_t>(8));
  EXPECT_EQ(device.counters()->allocations, before);
  EXPECT_THAT(
      module.launch("add", {{"sums", sums}, {"terms", reused}, {"factor", 1}}),
      failsWith(ErrorKind::Check, "never written"));
  EXPECT_THAT(module.launch("poke", {{"data", reused}, {"index", 8}}),
              failsWith(ErrorKind::Check, "out of bounds"));
}

TEST_F(Gpu, PassesOnWhyCodeDoesNotLoad) {
  artifact.programs[0].gpu.symbol = "absent";
  EXPECT_THAT(
      device.load(artifact),
      failsWith(ErrorKind::Driver, "'add': cuModuleGetFunction failed"));
  std::string &ptx = artifact.gpuImages[0].ptx;
  ptx.replace(ptx.find("ret;"), 3, "frobnicate");
  EXPECT_THAT(device.load(artifact),
              failsWith(ErrorKind::Driver, "frobnicate"));
}

std::vector<std::string> offered;
cuda::Code cubinAnswer;

/// What a chip is offered of cubins and PTX for sm_75, 80, 86 and 100.
std::vector<std::string> offersTo(unsigned chip, cuda::Code answer) {
  cuda::Driver table = sim::Simulator::driver();
  table.moduleLoad = [](cuda::Module *, const void *image, unsigned,
                        cuda::JitOption *, void **) {
    offered.emplace_back(static_cast<const char *>(image));
    return offered.back().starts_with("cubin") ? cubinAnswer : cuda::Success;
  };
  Artifact artifact;
  for (unsigned number : {86, 75, 100, 80})
    artifact.gpuImages.push_back({number, "ptx" + std::to_string(number),
                                  "cubin" + std::to_string(number)});
  cubinAnswer = answer;
  Result<Module> module = unwrap(Device::open({.kind = DeviceKind::Sim,
                                               .sim = {.chip = chip},
                                               .driver = &table}))
                              .load(artifact);
  if (!module)
    offered.push_back(module.error().message);
  return std::exchange(offered, {});
}

TEST(GpuImages, PreferTheCubinOfTheSameMajorVersion) {
  EXPECT_THAT(offersTo(80, cuda::Success), ElementsAre("cubin80"));
  EXPECT_THAT(offersTo(89, cuda::Success), ElementsAre("cubin86"));
  EXPECT_THAT(offersTo(90, cuda::Success), ElementsAre("ptx86"));
  EXPECT_THAT(offersTo(120, cuda::Success), ElementsAre("ptx100"));
  constexpr auto invalidSource = cuda::Code(300);
  for (cuda::Code refusal :
       {cuda::NoBinaryForGpu, cuda::InvalidImage, invalidSource})
    EXPECT_THAT(offersTo(86, refusal), ElementsAre("cubin86", "ptx86"));
  EXPECT_THAT(
      offersTo(70, cuda::Success),
      ElementsAre(HasSubstr("no code for sm_70, only for sm_86, sm_75, "
                            "sm_100, sm_80; this GPU is too old for Vyre")));
}

TEST(GpuImages, NameTheChipToCompileFor) {
  Device device =
      unwrap(Device::open({.kind = DeviceKind::Sim, .sim = {.chip = 75}}));
  EXPECT_THAT(device.load(Artifact{{}, {{80, "ptx"}}}),
              failsWith(unavailable, "compile it with --chip=sm_75"));
}

TEST(GpuDevices, AutoTakesAGpuOnlyIfThereIsOne) {
  sim::Simulator gpu;
  DeviceOptions options = asCuda(gpu);
  options.kind = DeviceKind::Auto;
  EXPECT_EQ(unwrap(Device::open(options)).info().kind, DeviceKind::Cuda);

  cuda::Driver table = *options.driver;
  table.init = [](unsigned) { return cuda::NoDevice; };
  options.driver = &table;
  DeviceInfo chosen = unwrap(Device::open(options)).info();
  EXPECT_EQ(chosen.kind, DeviceKind::Cpu);
  EXPECT_THAT(chosen.whyNoGpu, HasSubstr("cuInit failed: there is no device"));
  options.kind = DeviceKind::Cuda;
  EXPECT_THAT(Device::open(options), failsWith(unavailable, "no usable GPU"));

  options = asCuda(gpu);
  options.ordinal = 9999;
  EXPECT_THAT(Device::open(options),
              failsWith(unavailable, "no GPU number 9999"));
}

TEST(GpuDevices, AutoPassesOverAGpuThatIsTooOld) {
  sim::Simulator gpu({.chip = 70});
  DeviceOptions options = asCuda(gpu);
  EXPECT_EQ(unwrap(Device::open(options)).info().chip, 70U);
  options.kind = DeviceKind::Auto;
  DeviceInfo chosen = unwrap(Device::open(options)).info();
  EXPECT_EQ(chosen.kind, DeviceKind::Cpu);
  EXPECT_THAT(chosen.whyNoGpu, HasSubstr("is sm_70, and Vyre needs sm_75"));
}

TEST(GpuDevices, GiveTheRemedyWhenTheWatchdogEndsAKernel) {
  sim::Simulator gpu;
  DeviceOptions options = asCuda(gpu);
  cuda::Driver table = *options.driver;
  table.streamSynchronize = [](cuda::Stream) { return cuda::LaunchTimeout; };
  options.driver = &table;
  Module module = unwrap(unwrap(Device::open(options)).load(testArtifact()));
  EXPECT_THAT(messageOf(module.launch("fault", {{"site", 0}})),
              AllOf(HasSubstr("program 'fault': "), HasSubstr("watchdog"),
                    HasSubstr("choose a GPU without a display")));
}

TEST(GpuDevices, CheckThatPrivateMemoryFitsBeforeTheLaunch) {
  static size_t freeBytes;
  sim::Simulator h100(
      {.multiprocessors = 132, .threadsPerMultiprocessor = 2048});
  DeviceOptions options = asCuda(h100);
  cuda::Driver table = *options.driver;
  table.memoryGetInfo = [](size_t *free, size_t *total) {
    *free = *total = freeBytes;
    return cuda::Success;
  };
  options.driver = &table;
  Artifact artifact = testArtifact();
  std::string &ptx = artifact.gpuImages[0].ptx;
  ptx.insert(ptx.find(".reg", ptx.find(".entry fault")),
             ".local .b8 depot[65536];");
  Module module = unwrap(unwrap(Device::open(options)).load(artifact));

  freeBytes = size_t(16) << 30;
  Status refused = module.launch("fault", {{"site", 0}});
  EXPECT_THAT(refused, failsWith(ErrorKind::OutOfMemory,
                                 "65536 bytes of private memory"));
  EXPECT_THAT(messageOf(refused),
              HasSubstr("needs 16896 MiB more, but 16384 MiB are free"));
  EXPECT_EQ(h100.counters().launches, 0U);
  // The driver keeps what the first launch has reserved.
  for (size_t gibibytes : {17, 0}) {
    freeBytes = gibibytes << 30;
    unwrap(module.launch("fault", {{"site", 0}}));
  }
}

TEST(GpuDevices, NeedAMultiprocessor) {
  EXPECT_THAT(
      Device::open({.kind = DeviceKind::Sim, .sim = {.multiprocessors = 0}}),
      failsWith(invalid, "at least 1 multiprocessor"));
}

TEST(GpuDevices, SayThatTheDriverIsMissing) {
  if (dlopen("libcuda.so.1", RTLD_LAZY))
    GTEST_SKIP() << "this machine has a CUDA driver";
  EXPECT_THAT(Device::open({DeviceKind::Cuda}),
              failsWith(unavailable, "no CUDA driver: libcuda.so.1"));
  EXPECT_EQ(unwrap(Device::open()).info().whyNoGpu, "");
}

TEST(GpuDevices, GiveUpCachedScratchWhenMemoryRunsOut) {
  sim::Simulator gpu({.memoryBytes = 1 << 20});
  Device device = unwrap(Device::open(asCuda(gpu)));
  Module module = unwrap(device.load(testArtifact()));
  EXPECT_THAT(
      device.allocate<uint8_t>(2 << 20),
      failsWith(ErrorKind::OutOfMemory, "cannot allocate 2097152 bytes"));
  EXPECT_THAT(runProbe(device, module, 1 << 20),
              failsWith(ErrorKind::OutOfMemory, "scratch memory"));
  // The second fits only without room to grow.
  unwrap(runProbe(device, module, 200'000));
  unwrap(runProbe(device, module, 250'000));
  unwrap(device.allocate<uint32_t>(250'000));
}

} // namespace
