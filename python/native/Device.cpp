//===- Device.cpp - A device, as Python's threads share it ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Device.h"

#include "python/native/Interrupt.h"

namespace vyre::python {

Device::Device(rt::DeviceOptions options)
    : streamNumber(
          reinterpret_cast<uintptr_t>(options.stream.value_or(nullptr))),
      device(check(withoutGil([&] { return open(std::move(options)); }))) {}

rt::Result<rt::Device> Device::open(rt::DeviceOptions options) const {
  options.supervisor = [turn = turn](const std::function<void()> &share) {
    if (turn->isWatched)
      return runInterruptibly(share);
    share();
    return true;
  };
  return rt::Device::open(options);
}

rt::Result<rt::Device> Device::openHelper(unsigned threads) const {
  return open({rt::DeviceKind::Cpu, threads});
}

void Device::takeTurn(const std::function<void()> &job) const {
  if (forks != countForks())
    raiseError({rt::ErrorKind::Unavailable,
                "a device does not survive a fork; open another in this "
                "process, and load or build there what it needs"});
  bool watches = kind() == rt::DeviceKind::Cpu && InterruptWatch::isWanted();
  std::optional<InterruptWatch> watch;
  if (watches)
    watch.emplace();
  // Python has only noted a Ctrl-C that came just before the watch.
  if (watches && PyOS_InterruptOccurred()) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
    throw Raised();
  }
  withoutGil([&] {
    std::unique_lock lock(turn->mutex, std::try_to_lock);
    while (!lock && !lock.try_lock_for(std::chrono::milliseconds(20)))
      if (watches && InterruptWatch::hasFired())
        return;
    turn->isWatched = watches;
    job();
  });
  watch.reset();
  if (!watches || !InterruptWatch::hasFired())
    return;
  if (PyErr_CheckSignals() == 0)
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  throw Raised();
}

static Object describeDevice(const rt::DeviceInfo &info) {
  return build("OIOIIO", toText(rt::nameOf(info.kind)).get(), info.ordinal,
               toText(info.name).get(), info.chip, info.processors,
               toText(info.whyNoGpu).get());
}

static Object listDevices(PyObject *) {
  return toList(withoutGil(rt::Device::list), describeDevice);
}

static Object openDevice(PyObject *arguments) {
  using enum rt::DeviceKind;
  const char *name = nullptr;
  rt::DeviceOptions options;
  unsigned long long stream = 0, seed = 0;
  int checks = 0;
  parse(arguments, "sIIKpK", &name, &options.threads, &options.ordinal, &stream,
        &checks, &seed);
  for (rt::DeviceKind kind : {Cuda, Cpu, Sim})
    if (rt::nameOf(kind) == name)
      options.kind = kind;
  if (stream)
    options.stream = reinterpret_cast<rt::cuda::Stream>(stream);
  options.sim = {.seed = seed, .check = checks != 0};
  Device device(options);
  return build("OO", box(device).get(), describeDevice(device->info()).get());
}

static Object trimDevice(PyObject *arguments) {
  PyObject *capsule = nullptr;
  parse(arguments, "O", &capsule);
  const Device &device = unbox<Device>(capsule);
  device.run([&] { return device->trim(), rt::Status(); });
  return none();
}

PyMethodDef deviceFunctions[] = {define<listDevices>("list_devices"),
                                 define<openDevice>("open_device"),
                                 define<trimDevice>("trim"),
                                 {}};

} // namespace vyre::python
