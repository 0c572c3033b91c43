//===- KernelJob.cpp - Runs a user's own PTX or CUDA ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Job.h"
#include "Parameters.h"
#include "Source.h"
#include "gpu-runtime/PtxDevice.h"
#include "gpu-runtime/Wording.h"
#include "io/Npy.h"

#include <cstdio>
#include <unistd.h>

namespace vyre::run {
using namespace rt;
using cuda::FullDriver;
namespace {

/// Code for newer chips leans on clusters and asynchronous copies, which the
/// simulator lacks.
constexpr unsigned simulatedChip = 80;
/// As many as a large GPU has.
constexpr double mostMultiprocessors = 128;

struct KernelFlags {
  std::string file;
  std::optional<std::string> entry;
  std::optional<Dim3> grid, workgroup;
  uint32_t sharedBytes = 0;
  bool isCooperative = false;
  std::vector<std::string> arguments, prints, nvccFlags;
  std::vector<Assignment> variables, saves;
};

/// Sends what a kernel prints to standard error.
class PrintsDiverted {
public:
  PrintsDiverted() : before(dup(STDOUT_FILENO)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  PrintsDiverted(const PrintsDiverted &) = delete;
  ~PrintsDiverted() {
    std::fflush(stdout);
    dup2(before, STDOUT_FILENO);
    close(before);
  }

private:
  int before;
};

/// Leaves out the other kernels, which may have what the simulator lacks, and
/// keeps the lines' numbers.
std::string withOnly(const sim::EntryPoint &wanted,
                     std::span<const sim::EntryPoint> kernels,
                     const std::string &ptx) {
  std::string text = ptx;
  for (const sim::EntryPoint &kernel : kernels) {
    auto first = text.begin() + (kernel.text.data() - ptx.data());
    if (&kernel != &wanted)
      std::replace_if(
          first, first + kernel.text.size(), [](char c) { return c != '\n'; },
          ' ');
  }
  return text;
}

class KernelRun {
public:
  KernelRun(Session &session, const KernelFlags &flags)
      : session(session), flags(flags) {}

  Status run() {
    // What can be refused is refused before nvcc and the kernel run.
    VYRE_TRY(session.load([&] { return readValues(); }));
    VYRE_LET(files, openFiles());
    VYRE_TRY(about(runKernel(), flags.file));

    session.json["buffers"] = Json::object();
    if (flags.prints.empty() && flags.saves.empty())
      session.summary << "ran '" << kernelName(symbol) << "'\n";
    for (const std::string &name : flags.prints) {
      VYRE_LET(array, download(*buffers.at(name)));
      session.print(name, array);
    }
    for (size_t i = 0; i < files.size(); ++i) {
      VYRE_LET(array, download(*buffers.at(flags.saves[i].name)));
      writeNpy(files[i], array.type, std::as_bytes(std::span(array.bytes)),
               array.isSigned);
    }
    if (gpu->simulator)
      session.ownCounters = gpu->simulator->counters();
    return commitAll(files);
  }

private:
  Status readValues() {
    for (const std::string &text : flags.arguments) {
      VYRE_LET(argument, about(readArgument(arguments.size(), text),
                               "argument ", arguments.size()));
      arguments.push_back(std::move(argument));
    }
    for (const auto &[name, text] : flags.variables) {
      VYRE_LET(value, about(readValue(name, text), "--set ", name));
      variables.push_back(std::move(value));
    }
    for (KernelValue &variable : variables)
      buffers[variable.name] = &variable;
    for (KernelArgument &argument : arguments)
      for (KernelValue &value : argument.values)
        if (value.kind == KernelValue::Buffer)
          buffers[value.name] = &value;
    return {};
  }

  Status requireBuffer(const char *flag, const std::string &name) const {
    if (buffers.contains(name))
      return {};
    std::string names;
    for (const auto &[known, value] : buffers)
      names += (names.empty() ? "" : ", ") + known;
    return fail(detail::invalid, flag, ": '", name, "' is not a buffer; ",
                names.empty() ? "--arg gave none"
                              : "counted from 0, the buffers are " + names);
  }

  Result<std::vector<OutputFile>> openFiles() {
    for (const std::string &name : flags.prints)
      VYRE_TRY(requireBuffer("--print", name));
    FileNames outputs, inputs{flags.file};
    for (const auto &[name, file] : flags.saves) {
      VYRE_TRY(requireBuffer("--save", name));
      outputs.emplace_back(file);
    }
    for (const auto &[name, value] : buffers)
      inputs.emplace_back(value->file);
    return openOutputs(session, outputs, inputs);
  }

  Result<std::string> readSource() const {
    if (flags.file.ends_with(".cu"))
      return compileCuda(flags.file,
                         gpu->simulator ? simulatedChip
                                        : session.device.info().chip,
                         flags.nvccFlags);
    if (!flags.nvccFlags.empty())
      return fail(detail::invalid, "--nvcc-flag needs a .cu file");
    gpu->ptxFile = flags.file;
    return readPtx(flags.file);
  }

  Status runKernel() {
    PtxLaunch shape{*flags.grid, *flags.workgroup, flags.sharedBytes,
                    flags.isCooperative};
    DeviceOptions options = session.options;
    if (shape.isCooperative)
      options.sim.multiprocessors =
          std::min(double(shape.grid.x) * shape.grid.y * shape.grid.z,
                   mostMultiprocessors);
    VYRE_LET(opened, PtxDevice::open(options));
    gpu = std::move(opened);

    VYRE_LET(ptx, session.load([&] { return readSource(); }));
    VYRE_LET(kernels, about(sim::readEntryPoints(ptx), "the PTX is malformed"));
    VYRE_LET(kernel, chooseKernel(kernels, flags.entry));
    symbol = kernel->name;
    VYRE_TRY(checkArguments(*kernel, arguments));
    VYRE_LET(function, session.prepare([&] {
      return prepare(gpu->simulator ? withOnly(*kernel, kernels, ptx) : ptx);
    }));

    std::vector<std::string> bytes(arguments.size());
    std::vector<void *> pointers(arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i)
      pointers[i] = (bytes[i] = arguments[i].bytes()).data();
    std::optional<PrintsDiverted> diverted;
    if (session.wantsJson || session.isStdoutTaken)
      diverted.emplace();
    auto launch = [&]() -> Status {
      VYRE_TRY(gpu->launch(function, shape, nullptr, pointers.data()));
      return wait("the launch");
    };
    return session.run(launch, [&] { return upload(); });
  }

  Result<cuda::Function> prepare(const std::string &ptx) {
    VYRE_LET(module, gpu->load(ptx.c_str()));
    for (KernelValue &variable : variables) {
      cuda::Address address = 0;
      size_t room = 0;
      if (gpu->attempt(&FullDriver::moduleGetGlobal, &address, &room, module,
                       variable.name.c_str()))
        return fail(detail::invalid,
                    "--set: it has no global or constant variable named '",
                    variable.name, "'");
      if (variable.bufferBytes() > room)
        return fail(detail::invalid, "--set: '", variable.name, "' has ", room,
                    " bytes, but the value has ", variable.bufferBytes());
      variable.address = address;
    }
    for (auto &[name, buffer] : buffers) {
      if (buffer->address || !buffer->size)
        continue;
      cuda::Address address = 0;
      VYRE_TRY(gpu->call("allocating argument " + name,
                         &FullDriver::memoryAllocate, &address,
                         buffer->bufferBytes()));
      buffer->address = address;
      if (gpu->simulator)
        gpu->simulator->setName(address, "argument " + name + ", a buffer");
    }
    VYRE_TRY(upload());
    return gpu->find(module, symbol.c_str());
  }

  Status wait(std::string_view what) const {
    return gpu->call(what, &FullDriver::streamSynchronize, nullptr);
  }

  Status upload() const {
    for (const auto &[name, buffer] : buffers) {
      const std::string &bytes = buffer->array.bytes;
      if (!bytes.empty())
        VYRE_TRY(gpu->call("a copy", &FullDriver::copyToDevice, buffer->address,
                           bytes.data(), bytes.size(), nullptr));
      else if (buffer->size)
        VYRE_TRY(gpu->call("zeroing", &FullDriver::memorySet, buffer->address,
                           uint8_t(0), buffer->bufferBytes(), nullptr));
    }
    return wait("a copy");
  }

  Result<Array> download(const KernelValue &buffer) const {
    Array array{buffer.array.type, std::string(buffer.bufferBytes(), '\0'),
                buffer.array.isSigned};
    if (buffer.size)
      VYRE_TRY(gpu->call("a copy", &FullDriver::copyToHost, array.bytes.data(),
                         buffer.address, array.bytes.size(), nullptr));
    VYRE_TRY(wait("a copy"));
    return array;
  }

  Session &session;
  const KernelFlags &flags;
  std::vector<KernelArgument> arguments;
  std::vector<KernelValue> variables;
  /// All that is in the device's memory, by name.
  std::map<std::string, KernelValue *> buffers;
  std::unique_ptr<PtxDevice> gpu;
  std::string symbol;
};

} // namespace

void addKernelJob(CLI::App &app) {
  auto flags = std::make_shared<KernelFlags>();
  CLI::App &job = addJob(
      app, "kernel", "Run a kernel of a PTX or CUDA file",
      [flags](Session &session) { return KernelRun(session, *flags).run(); },
      Code::Ptx);
  auto addList = [&](const char *flag, std::vector<std::string> &list,
                     const char *form, const char *description) {
    job.add_option(flag, list, description)
        ->type_name(form)
        ->allow_extra_args(false);
  };
  job.add_option("FILE", flags->file, "PTX, or a .cu file for nvcc")
      ->required();
  job.add_option("--entry", flags->entry, "The kernel, if there are several")
      ->type_name("NAME");
  addSize(job, "--grid", flags->grid, "Blocks in the grid")->required();
  addSize(job, "--workgroup", flags->workgroup, "Threads in a block")
      ->required();
  addList("--arg", flags->arguments, "VALUE",
          "The next argument: i32:7, or f32:1,2,3, or i32:zeros:N, or "
          "@FILE.npy, or null, or {i32:7;f32:1,2} for a struct");
  addAssignments(job, "--set", flags->variables,
                 "Fill a __device__ or __constant__ variable")
      ->type_name("NAME=VALUE");
  addNumber(job, "--shared", flags->sharedBytes, 0, INT32_MAX,
            "Bytes of dynamic shared memory");
  job.add_flag("--cooperative", flags->isCooperative,
               "Launch it so that grid.sync() works");
  addList("--print", flags->prints, "K",
          "Print argument K, counted from 0, after the run");
  addAssignments(job, "--save", flags->saves, "Write a buffer after the run")
      ->type_name("K=FILE.npy");
  addList("--nvcc-flag", flags->nvccFlags, "FLAG",
          "A flag for nvcc, as in --nvcc-flag=-DN=4");
}

} // namespace vyre::run
