//===- Egglog.cpp - egglog, as a subprocess -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "peers/Egglog.h"

#include "Process.h"
#include "Vyre/Runtime/OutputFile.h"

namespace vyre::bench {

/// Takes the folder of the three texts, and leaves the output there.
constexpr const char *driver = R"(
import pathlib, sys, time
from egglog.bindings import EGraph

def kibibytes(label: str) -> int:
    status = pathlib.Path("/proc/self/status").read_text()
    return int(status.split(label)[1].split()[0])

folder = pathlib.Path(sys.argv[1])
graph = EGraph()

def parse(name: str) -> list:
    return graph.parse_program((folder / name).read_text())

before = kibibytes("VmRSS:")
graph.run_program(*parse("setup"))
commands = parse("timed")
start = time.perf_counter()
outputs = graph.run_program(*commands)
print("seconds:", time.perf_counter() - start)
print("mebibytes:", (kibibytes("VmHWM:") - before) / 1024)
if query := parse("query"):
    outputs = graph.run_program(*query)
(folder / "output").write_text("".join(str(each).strip() + "\n" for each in outputs))
)";

rt::Result<EgglogRun> runEgglog(const std::filesystem::path &python,
                                const EgglogProgram &program,
                                unsigned threads) {
  VYRE_LET(folder, makeTemporaryFolder());
  VYRE_TRY(rt::writeFile(*folder / "setup", program.setup));
  VYRE_TRY(rt::writeFile(*folder / "timed", program.timed));
  VYRE_TRY(rt::writeFile(*folder / "query", program.query));
  // A bare name would be looked up on the path.
  VYRE_LET(figures,
           capture({std::filesystem::absolute(python), "-c", driver, *folder},
                   {"RAYON_NUM_THREADS=" + std::to_string(threads)}));
  VYRE_LET(seconds, numberAfter(figures, "seconds:"));
  VYRE_LET(mebibytes, numberAfter(figures, "mebibytes:"));
  VYRE_LET(output, readFile(*folder / "output"));
  return EgglogRun{output, seconds, mebibytes};
}

} // namespace vyre::bench
