//===- Gpu.cpp - A simulator, driven through its table --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Gpu.h"

namespace vyre::test {

void require(cuda::Code code) {
  if (code != cuda::Success)
    throw std::runtime_error("the driver returned " + std::to_string(code));
}

std::string kernel(const std::string &body, const std::string &attributes) {
  return R"(.version 8.7
.target sm_120
.address_size 64
.file 1 "test.mlir"
.visible .entry k(.param .u64 p0, .param .u64 p1) )" +
         attributes + R"( {
.reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %t, %c; .reg .b64 %d<8>, %a, %b, %mine;
ld.param.u64 %a, [p0]; ld.param.u64 %b, [p1];
mov.u32 %t, %tid.x; mov.u32 %c, %ctaid.x; mov.u32 %r0, %ntid.x;
mad.lo.u32 %r0, %c, %r0, %t; mad.wide.u32 %mine, %r0, 4, %a;
)" + body +
         "\nret;\n}\n";
}

Gpu::Gpu(const Options &options) : simulator(options) {
  require(driver.primaryContextRetain(&context, simulator.ordinal()));
  require(driver.contextPush(context));
}

Gpu::~Gpu() {
  driver.contextPop(nullptr);
  driver.primaryContextRelease(simulator.ordinal());
}

std::string Gpu::tryLoad(const std::string &ptx) {
  std::array<char, 512> log{};
  std::array options{cuda::ErrorLogBuffer, cuda::ErrorLogBufferSize};
  std::array<void *, 2> values{log.data(),
                               reinterpret_cast<void *>(log.size())};
  loadCode = driver.moduleLoad(&module, ptx.c_str(), options.size(),
                               options.data(), values.data());
  return log.data();
}

void Gpu::load(const std::string &ptx) {
  if (std::string log = tryLoad(ptx); !log.empty())
    throw std::runtime_error(log);
  require(loadCode);
}

cuda::Function Gpu::function(const char *name) const {
  cuda::Function result = nullptr;
  require(driver.moduleGetFunction(&result, module, name));
  return result;
}

cuda::Address Gpu::allocate(size_t bytes) {
  cuda::Address address = 0;
  require(driver.memoryAllocate(&address, bytes));
  return address;
}

cuda::Code Gpu::launch(const char *name, const Shape &shape,
                       std::vector<uint64_t> arguments) {
  std::vector<void *> pointers;
  pointers.reserve(arguments.size());
  for (uint64_t &argument : arguments)
    pointers.push_back(&argument);
  auto [grid, block, isCooperative, sharedBytes] = shape;
  if (isCooperative)
    return driver.launchCooperative(function(name), grid.x, grid.y, grid.z,
                                    block.x, block.y, block.z, sharedBytes,
                                    nullptr, pointers.data());
  return driver.launch(function(name), grid.x, grid.y, grid.z, block.x, block.y,
                       block.z, sharedBytes, nullptr, pointers.data(), nullptr);
}

void Gpu::requireClean(cuda::Code code) const {
  for (const Finding &finding : simulator.findings()) {
    std::string text = finding.message;
    for (const Finding::Party &party : finding.parties)
      text +=
          "\n  " + party.action + " on line " + std::to_string(party.ptxLine);
    throw std::runtime_error(text);
  }
  require(code);
}

void Gpu::run(const char *name, const Shape &shape,
              std::vector<uint64_t> arguments) {
  requireClean(launch(name, shape, std::move(arguments)));
}

cuda::Code Gpu::launchBody(const std::string &body, const Shape &shape) {
  load(kernel(body));
  perThread.assign(shape.grid.x * shape.block.x, 0);
  common.assign(64, 0);
  cuda::Address first = upload(perThread), second = upload(common);
  cuda::Code code = launch("k", shape, {first, second});
  perThread = download(first, perThread.size());
  common = download(second, common.size());
  return code;
}

Words Gpu::runBody(const std::string &body, const Shape &shape) {
  requireClean(launchBody(body, shape));
  return perThread;
}

} // namespace vyre::test
