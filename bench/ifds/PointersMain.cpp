//===- PointersMain.cpp - Times points-to analysis on bitcode -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   vyre-bench-pointers a.bc b.bc --rounds 5 --cpu-threads 2
//
//===----------------------------------------------------------------------===//

#include "Report.h"
#include "Vyre/Passes/PointsTo.h"
#include "ifds/SerialPointers.h"
#include "tools/vyre-taint/Tool.h"

#include "llvm/Support/CommandLine.h"

using namespace vyre;
using namespace vyre::bench;
using namespace rt::points_to;
namespace cl = llvm::cl;

static cl::list<std::string> inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("FILE..."));
static cl::opt<unsigned> rounds("rounds", cl::init(5)),
    threads("cpu-threads", cl::init(2));
static cl::opt<bool> isWhole("whole-program",
                             cl::desc("As for --vyre-print-aliases"));

static rt::Status compare(const Constraints &constraints, const Solution &ours,
                          SerialPointers &serial,
                          llvm::function_ref<uint32_t(uint32_t)> serialNodeOf) {
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> compared;
  size_t locations = constraints.locations.size();
  for (uint32_t node = 0; node < locations + constraints.variableCount;
       ++node) {
    uint32_t set = ours.setOf(
        node < locations ? node : Constraints::variableBit + node - locations);
    if (compared.insert({set, serial.find(serialNodeOf(node))}).second &&
        ours.locationsOf(set) != serial.locationsOf(serialNodeOf(node)))
      return rt::fail(rt::ErrorKind::Check, "the set of node ", node,
                      " differs from that of the serial code");
  }
  return {};
}

static rt::Result<std::vector<Cell>> race(const std::string &name,
                                          const Constraints &constraints) {
  VYRE_LET(device, rt::Device::open({rt::DeviceKind::Auto, threads}));
  rt::Primitives primitives(device);
  VYRE_LET(ours, solve(primitives, constraints));
  auto runOurs = [&](size_t) {
    return timeLast(1, [&] {
      return solve(primitives, constraints).map([&](Solution found) {
        ours = std::move(found);
      });
    });
  };
  auto runSerial = [&](size_t) -> rt::Result<double> {
    Stopwatch watch;
    SerialPointers serial(constraints);
    double seconds = watch.seconds();
    VYRE_TRY(compare(constraints, ours, serial, std::identity()));
    return seconds;
  };
  auto runReduced = [&](size_t) -> rt::Result<double> {
    Stopwatch watch;
    Reduction reduction = reduce(constraints);
    SerialPointers serial(reduction.constraints);
    double seconds = watch.seconds();
    VYRE_TRY(compare(constraints, ours, serial, [&](uint32_t node) {
      return reduction.constraints.nodeOf(reduction.variables[node]);
    }));
    return seconds;
  };
  std::vector<Contender> contenders{
      {"Vyre", runOurs}, {"serial", runSerial}, {"reduced", runReduced}};
  VYRE_TRY(interleave(contenders, std::max(rounds.getValue(), 1u)));
  double gain = speedup(contenders[0], contenders[1]);
  return std::vector<Cell>{name,
                           count(constraints.locations.size()),
                           count(constraints.uses.size()),
                           count(ours.statistics.waves),
                           count(ours.statistics.hubs),
                           count(ours.statistics.edges),
                           medianOf(contenders[0]),
                           spreadOf(contenders[0]),
                           medianOf(contenders[1]),
                           ratio(gain),
                           verdict(gain >= 2),
                           medianOf(contenders[2]),
                           ratio(speedup(contenders[0], contenders[2]))};
}

int main(int argc, char **argv) {
  if (!cl::ParseCommandLineOptions(argc, argv, "", &llvm::errs()))
    return 2;
  Report report;
  Table &table =
      report.add({"pointers",
                  "points-to analysis",
                  "From the constraints on the host to the sets on the host. "
                  "All sets were "
                  "compared.",
                  {"program", "locations", "uses", "waves", "hubs", "edges",
                   "Vyre ms", "spread", "serial ms", "gain", "2x met",
                   "serial after reduce ms", "gain on that"}});
  for (const std::string &input : inputs) {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    mlir::OwningOpRef<mlir::ModuleOp> module =
        taint::readModule(input, context);
    if (!module)
      return 1;
    auto constraints = PointsToAnalysis::getConstraints(*module, {{}, isWhole});
    if (failed(constraints))
      return 1;
    rt::Result<std::vector<Cell>> row = race(input, *constraints);
    if (!row) {
      llvm::errs() << input << ": " << row.error().message << '\n';
      return 1;
    }
    table.rows.push_back(*row);
  }
  llvm::outs() << report.toMarkdown();
}
