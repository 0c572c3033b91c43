//===- Main.cpp - Runs compiled programs and the stock primitives ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Distributed.h"
#include "Job.h"

#include <csignal>
#include <iostream>

using namespace vyre;
using namespace vyre::run;

static void listDevices(bool wantsJson) {
  Json list = Json::array();
  for (const rt::DeviceInfo &device : rt::Device::list()) {
    list.push_back({{"device", nameOf(device.kind)},
                    {"ordinal", device.ordinal},
                    {"name", device.name},
                    {"chip", device.chip},
                    {"processors", device.processors}});
    if (!wantsJson)
      std::cout << nameOf(device.kind) << '\t' << describe(device) << '\n';
    if (!device.whyNoGpu.empty()) {
      list.back()["why_no_gpu"] = device.whyNoGpu;
      tell("warning: auto does not use a GPU: " + device.whyNoGpu);
    }
  }
  if (wantsJson)
    std::cout << Json{{"devices", list}}.dump(-1, ' ', /*ensure_ascii=*/true,
                                              Json::error_handler_t::replace)
              << '\n';
}

/// Under mpirun, each rank has the same bad `words`.
static void tellOnce(const std::string &message, std::span<char *> words) {
  if (std::ranges::count(words, std::string_view(distributedFlag)))
    if (rt::Result<rt::Ranks> ranks = startRanks())
      return tellBeforeExit(*ranks, message);
  tell(message);
}

static int runCommand(int argc, char **argv) {
  CLI::App app("Runs compiled Vyre programs and the stock primitives.",
               "vyre-run");
  app.set_version_flag("--version", "vyre-run " VYRE_VERSION);
  app.require_subcommand(0, 1);

  bool wantsJson = false;
  app.add_subcommand("devices", "List the devices")
      ->callback([&] { listDevices(wantsJson); })
      ->add_flag("--json", wantsJson, "Print one JSON object");
  addProgramJob(app);
  addKernelJob(app);
#ifdef VYRE_HAVE_PRIMITIVES
  addGraphJobs(app);
  addIfdsJobs(app);
  addEGraphJobs(app);
#endif

  try {
    app.parse(argc, argv);
    // Checked last, so that a misspelt job is named as such.
    if (app.get_subcommands().empty())
      throw CLI::RequiredError("a job");
  } catch (const CLI::RuntimeError &failure) {
    return failure.get_exit_code();
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const CLI::ParseError &error) {
    tellOnce(std::string("error: ") + error.what() + "; see --help",
             {argv, argv + argc});
    return 2;
  }
  return 0;
}

// Ctrl-C needs no handler: an `OutputFile` has no name until it is whole.
int main(int argc, char **argv) {
  // A limit on the size of files is then an ordinary error.
  std::signal(SIGXFSZ, SIG_IGN);
  // The destructor of a JSON tree allocates, and so may throw too.
  static std::terminate_handler before = std::set_terminate([] {
    if (errno != ENOMEM)
      return before();
    std::cerr << "vyre-run: error: out of memory\n";
    std::_Exit(1);
  });
  try {
    int status = runCommand(argc, argv);
    if (std::cout.flush())
      return status;
    tell("error: cannot write to standard output");
  } catch (const std::bad_alloc &) {
    std::cerr << "vyre-run: error: out of memory\n";
  }
  return 1;
}
