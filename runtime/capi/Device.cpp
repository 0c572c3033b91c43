//===- Device.cpp - Errors, devices and queues, from C --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Support.h"
#include "runtime/capi/Handles.h"

#include <cstdio>
#include <mutex>

using namespace vyre::rt;
using namespace vyre::rt::capi;
using SharedDevice = std::shared_ptr<const Device>;

static thread_local std::string lastError;

VyreStatus capi::report(Status status) {
  static_assert(int(ErrorKind::Check) + 1 == VyreErrorCheck);
  if (status)
    return VyreOk;
  lastError = std::move(status.error().message);
  return VyreStatus(int(status.error().kind) + 1);
}

const char *vyreLastError() { return lastError.c_str(); }

void vyrePrintLastError() {
  std::fprintf(stderr, "vyre: error: %s\n", lastError.c_str());
}

static Result<DeviceKind> parseKind(const char *name) {
  using enum DeviceKind;
  if (!name || !*name)
    return Auto;
  for (DeviceKind kind : {Auto, Cuda, Cpu, Sim})
    if (nameOf(kind) == name)
      return kind;
  return fail(invalid, "expected the device auto, cuda, cpu or sim, found '",
              name, "'");
}

static Result<SharedDevice> open(const VyreDeviceOptions &given) {
  VYRE_LET(kind, parseKind(given.kind));
  DeviceOptions options{.kind = kind,
                        .threads = given.threads,
                        .ordinal = given.ordinal,
                        .sim = {.seed = given.seed, .check = given.check}};
  if (given.adoptsStream)
    options.stream = static_cast<cuda::Stream>(given.stream);
  VYRE_LET(device, Device::open(options));
  return std::make_shared<const Device>(std::move(device));
}

VyreStatus vyreDeviceOpen(const VyreDeviceOptions *options,
                          VyreDevice *device) {
  return create(device, [&]() -> Result<VyreDeviceImpl> {
    VYRE_LET(opened, open(options ? *options : VyreDeviceOptions{}));
    return VyreDeviceImpl{std::move(opened)};
  });
}

const char *vyreDeviceKind(VyreDevice device) {
  Result<SharedDevice> resolved = resolve(device);
  // The names are literals, and so end in a zero.
  return resolved ? nameOf((*resolved)->info().kind).data() : "";
}

const char *vyreDeviceWhyNoGpu(VyreDevice device) {
  Result<SharedDevice> resolved = resolve(device);
  return resolved ? (*resolved)->info().whyNoGpu.c_str() : "";
}

void vyreDeviceDestroy(VyreDevice device) { delete device; }

VyreStatus vyreQueueCreate(VyreDevice device, VyreQueue *queue) {
  return create(queue, [&]() -> Result<VyreQueueImpl> {
    VYRE_LET(owner, resolve(device));
    return VyreQueueImpl{CommandQueue(*owner)};
  });
}

VyreStatus vyreQueueWait(VyreQueue queue) {
  return guard([&]() -> Status {
    if (!queue)
      return fail(invalid, "the queue is null; did creating it fail?");
    return queue->queue.wait();
  });
}

void vyreQueueDestroy(VyreQueue queue) { delete queue; }

static Result<unsigned> numberFromEnvironment(const char *name) {
  const char *given = std::getenv(name);
  std::string_view text = given && *given ? given : "0";
  if (auto number = detail::parseWhole<unsigned>(text))
    return *number;
  return fail(invalid, "expected a number in ", name, ", found '", text, "'");
}

static std::mutex defaultMutex;
/// Never destroyed: at exit, the CUDA driver may have gone already.
static SharedDevice &defaultDevice = *new SharedDevice;

void vyreSetDefaultDevice(VyreDevice device) {
  std::lock_guard lock(defaultMutex);
  defaultDevice = device ? device->device : nullptr;
}

Result<SharedDevice> capi::resolve(VyreDevice device) {
  if (device)
    return device->device;
  std::lock_guard lock(defaultMutex);
  if (defaultDevice)
    return defaultDevice;
  VYRE_LET(threads, numberFromEnvironment("VYRE_THREADS"));
  VYRE_LET(check, numberFromEnvironment("VYRE_CHECK"));
  const char *kind = std::getenv("VYRE_DEVICE");
  // A run that was not checked must not look as if it had been.
  if (check != 0 && (!kind || std::string_view(kind) != "sim"))
    return fail(invalid, "VYRE_CHECK needs VYRE_DEVICE=sim");
  VYRE_LET(opened,
           detail::about(
               open({.kind = kind, .threads = threads, .check = check != 0}),
               "the default device"));
  if (const std::string &why = opened->info().whyNoGpu; !why.empty())
    std::fprintf(stderr, "vyre: warning: not using a GPU: %s\n", why.c_str());
  return defaultDevice = opened;
}
