//===- Solver.cpp - Integer programs, solved by CBC -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/dag/Solver.h"

#include "Vyre/Runtime/OutputFile.h"
#include "Vyre/Runtime/Support.h"

#include <fcntl.h>
#include <fstream>
#include <iomanip>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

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
  std::vector<char *> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string &word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  pid_t child = 0;
  int error = posix_spawnp(&child, arguments[0], &actions, nullptr,
                           arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    return fail(ErrorKind::Unavailable,
                "cannot run cbc: ", describeErrno(error),
                "; install the solver CBC, which Debian has as coinor-cbc");
  for (; waitpid(child, nullptr, WNOHANG) == 0;
       std::this_thread::sleep_for(std::chrono::milliseconds(2)))
    if (Clock::now() >= deadline) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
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
  std::error_code ignored;
  std::string folder =
      std::filesystem::temp_directory_path(ignored) / "vyre-XXXXXX";
  if (!mkdtemp(folder.data()))
    return fail(ErrorKind::Io, "cannot create ", folder, ": ", describeErrno());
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
  Result<std::optional<Solution>> solution = catchOutOfMemory(run);
  std::filesystem::remove_all(folder, ignored);
  return solution;
}

} // namespace vyre::rt::detail
