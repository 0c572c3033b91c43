//===- Programs.cpp - A hand-made artifact --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"
#include "Support/Devices.h"

#include <sys/utsname.h>

namespace vyre::test {

Expression constant(uint64_t value) { return {{{Op::Constant, value}}}; }
Expression argument(uint64_t number) { return {{{Op::Argument, number}}}; }

Expression combine(Op op, const std::vector<Expression> &operands) {
  Expression whole;
  Expression::Node root{op};
  for (const Expression &operand : operands) {
    uint32_t base = whole.nodes.size();
    for (Expression::Node node : operand.nodes) {
      for (uint32_t &position : node.operands)
        position += base;
      whole.nodes.push_back(node);
    }
    root.operands.push_back(whole.nodes.size() - 1);
  }
  whole.nodes.push_back(root);
  return whole;
}

static Signature makeProgram(const std::string &name,
                             std::vector<Parameter> parameters, Kernel kernel) {
  kernel.symbol = name;
  return {.name = name,
          .parameters = std::move(parameters),
          .gpu = kernel,
          .cpu = kernel};
}

using enum ScalarType;

Signature probeSignature() {
  return makeProgram("probe", {{"out", I32, Access::ReadWrite, 9}, {"n", I64}},
                     {.scratch = {{"cells", I32, argument(1)}}});
}

Artifact testArtifact() {
  using enum Access;
  using enum FaultSite::Kind;
  Signature add = makeProgram(
      "add", {{"sums", I32, ReadWrite}, {"terms", I32, Read}, {"factor", I32}},
      {.skippable = true});
  add.requirements = {{combine(Op::Equal, {argument(0), argument(1)}),
                       "expected {} terms, found {}",
                       {argument(0), argument(1)},
                       {"add.mlir", 2, 3, "sum"}}};

  Signature scalars = makeProgram("scalars",
                                  {{"bits", I64, Write, 6},
                                   {"a", I8},
                                   {"b", I16},
                                   {"c", I32},
                                   {"d", I64},
                                   {"e", F32},
                                   {"f", F64}},
                                  {});
  Signature fault = makeProgram(
      "fault", {{"site", I32}},
      {.faults = {{OutOfBounds, "load from 'offsets'", {"f.mlir", 5, 9, "a/b"}},
                  {DivisionByZero, "", {"f.mlir", 6, 1}},
                  {Trap, "queue \x1b[31m\xff full", {.region = "push"}}}});

  Expression invocations =
      combine(Op::Mul, {combine(Op::GridSize), combine(Op::WorkgroupSize)});
  Signature relay = makeProgram(
      "relay",
      {{"total", I32, ReadWrite, 1}, {"rounds", I32}, {"fault_at", I32}},
      {.hasGridBarriers = true,
       .scratch = {{"cells", I32, invocations, false}},
       .faults = {{Trap, "stop"}}});

  Signature resume =
      makeProgram("resume", {{"log", I32, Write}, {"fault_at", I32}},
                  {.resumable = true,
                   .scratch = {{"cells", I32, constant(1)}},
                   .faults = {{Trap, "stop"}}});
  Signature poke =
      makeProgram("poke", {{"data", I32, ReadWrite}, {"index", I32}},
                  {.places = {{"poke.mlir", 4, 7, "writer"},
                              {"poke.mlir", 9, 2, "reader"}}});

  for (Signature *single : {&scalars, &fault, &resume, &poke}) {
    single->workgroupSize = Dim3();
    single->defaultGrid = {constant(1)};
  }
  for (Signature *gpuOnly : {&resume, &poke}) {
    gpuOnly->cpu.reset();
    gpuOnly->whyNoCpu = "it uses workgroup memory";
  }

  utsname host;
  uname(&host);
  std::filesystem::path folder = ownFolder() / "artifacts";
  return {{add, scalars, probeSignature(), fault, relay, resume, poke},
          {{75, contentOf(folder / "RuntimeKernels.ptx")}},
          CpuImage{host.machine,
                   "generic",
                   {},
                   contentOf(folder / "RuntimeKernels.so")}};
}

Signature &programOf(Artifact &artifact, std::string_view name) {
  return *std::ranges::find(artifact.programs, name, &Signature::name);
}

Result<Probe> runProbe(const Device &device, const Module &module, uint64_t n,
                       const LaunchOptions &options) {
  VYRE_LET(out, device.zeros<uint32_t>(9));
  VYRE_TRY(module.launch("probe", {{"out", out}, {"n", n}}, options));
  Probe probe{};
  VYRE_TRY(out.downloadBytes(std::as_writable_bytes(std::span(&probe, 1))));
  return probe;
}

Result<Probe> runProbe(const Device &device, const Signature &program,
                       uint64_t n, const LaunchOptions &options) {
  Artifact artifact = testArtifact();
  artifact.programs = {program};
  VYRE_LET(module, device.load(artifact));
  return runProbe(device, module, n, options);
}

Result<uint32_t> runRelay(const Device &device, const Module &module,
                          uint32_t rounds, const LaunchOptions &options) {
  VYRE_LET(total, device.zeros<uint32_t>(1));
  VYRE_TRY(module.launch(
      "relay", {{"total", total}, {"rounds", rounds}, {"fault_at", 0}},
      options));
  return total.get(0);
}

DeviceOptions asCuda(const sim::Simulator &simulator) {
  return {.kind = DeviceKind::Cuda,
          .ordinal = unsigned(simulator.ordinal()),
          .driver = &sim::Simulator::driver()};
}

Device EveryDevice::openDevice() const {
  bool pretends = GetParam() == DeviceKind::Cuda &&
                  !std::ranges::count(testedDevices(), DeviceKind::Cuda);
  return unwrap(
      Device::open(pretends ? asCuda(gpu) : DeviceOptions{GetParam(), 3}));
}

} // namespace vyre::test
