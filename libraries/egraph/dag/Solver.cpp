//===- Solver.cpp - Integer programs, solved by CBC -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/dag/Solver.h"

#include "Vyre/Runtime/OutputFile.h"
#include "Vyre/Runtime/Support.h"
#include "io/Subprocess.h"

#include <fstream>
#include <iomanip>
#include <sys/wait.h>
#include <thread>

namespace vyre::rt::detail {
using Clock = std::chrono::steady_clock;

void BinaryProgram::addVariable(uint32_t variable, double cost) {
  objective << (cost < 0 ? " - " : " + ") << std::setprecision(17)
            << std::abs(cost) << " x" << variable << '\n';
  binaries << " x" << variable << '\n';
}

void BinaryProgram::require(Variables added, Variables taken, ptrdiff_t bound) {
  for (uint32_t variable : added)
    constraints << " + x" << variable << '\n';
  for (uint32_t variable : taken)
    constraints << " - x" << variable << '\n';
  constraints << " >= " << bound << '\n';
}

/// Gives whether it ended by itself.
static Result<bool> runUntil(std::vector<std::string> words,
                             Clock::time_point deadline) {
  Result<pid_t> child = startProgram(std::move(words), std::nullopt);
  if (!child)
    return fail(ErrorKind::Unavailable,
                "cannot run cbc: ", child.error().message,
                "; install the solver CBC, which Debian has as coinor-cbc");
  for (; waitpid(*child, nullptr, WNOHANG) == 0;
       std::this_thread::sleep_for(std::chrono::milliseconds(2)))
    if (Clock::now() >= deadline) {
      kill(*child, SIGKILL);
      waitpid(*child, nullptr, 0);
      return false;
    }
  return true;
}

/// A first line with the outcome, and then `index name value cost`.
static Result<std::optional<BinaryProgram::Solution>>
readSolution(const std::filesystem::path &path) {
  std::ifstream file(path);
  std::string outcome, name;
  std::getline(file, outcome);
  if (outcome.find("no integer solution") != outcome.npos)
    return std::nullopt;
  if (!outcome.starts_with("Optimal") && !outcome.starts_with("Stopped"))
    return fail(ErrorKind::Driver, "cbc found no solution",
                outcome.empty() ? "" : ": ", outcome);
  BinaryProgram::Solution solution{{}, outcome.starts_with("Optimal")};
  for (double index, value, cost; file >> index >> name >> value >> cost;)
    if (value > 0.5)
      solution.ones.push_back(parseWhole<uint32_t>(name.substr(1)).value_or(0));
  return solution;
}

Result<std::optional<BinaryProgram::Solution>>
BinaryProgram::solve(Variables start, Clock::time_point deadline) const {
  VYRE_LET(temporary, makeTemporaryFolder());
  std::string folder = *temporary;
  auto run = [&]() -> Result<std::optional<Solution>> {
    VYRE_TRY(writeFile(folder + "/problem.lp",
                       "Minimize\n cost:" + objective.str() + "Subject To\n" +
                           constraints.str() + "Binaries\n" + binaries.str() +
                           "End\n"));
    std::string lines;
    for (uint32_t variable : start)
      lines += "0 x" + std::to_string(variable) + " 1\n";
    VYRE_TRY(writeFile(folder + "/start", lines));
    // It is told to stop a little early, so that it can still write its best.
    double seconds =
        std::chrono::duration<double>(deadline - Clock::now()).count();
    VYRE_LET(hasEnded,
             runUntil({"cbc", folder + "/problem.lp", "timeMode", "elapsed",
                       "seconds", std::to_string(std::max(0.8 * seconds, 0.01)),
                       "increment", "0", "mipstart", folder + "/start", "solve",
                       "solution", folder + "/solution"},
                      deadline));
    return hasEnded ? readSolution(folder + "/solution") : std::nullopt;
  };
  return catchOutOfMemory(run);
}

} // namespace vyre::rt::detail
