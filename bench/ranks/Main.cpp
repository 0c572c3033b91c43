//===- Main.cpp - Measures vyre-run among MPI ranks -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each figure is from runs of the vyre-run beside this program, on one file.
// docs/internals/scaling.md has the results and their method.
//
//===----------------------------------------------------------------------===//

#include "Graphs.h"
#include "Process.h"
#include "Timing.h"
#include "Vyre/Runtime/OutputFile.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sys/resource.h>

using namespace vyre;
using namespace vyre::bench;
using Json = nlohmann::json;
using Command = std::vector<std::string>;
namespace fs = std::filesystem;

namespace {

Command operator+(Command first, const Command &rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

fs::path self() { return fs::read_symlink("/proc/self/exe"); }

using EdgeList = std::vector<std::pair<uint32_t, uint32_t>>;

void shuffle(auto &list, Random &random) {
  for (size_t left = list.size(); left > 1; --left)
    std::swap(list[left - 1], list[random.below(left)]);
}

rt::Status writeEdges(const fs::path &path, const EdgeList &list) {
  VYRE_LET(edges, rt::OutputFile::create(path));
  for (auto [source, target] : list)
    edges.write(fmt::format("{} {}\n", source, target));
  return edges.commit();
}

struct Job {
  std::string name;
  Command flags;
  /// The searches or iterations in a run.
  unsigned units = 1;
  /// If it is not the graph of the other jobs.
  fs::path input = {};
};

struct Measuring {
  /// With 0 `ranks` it is one process of two threads, and without MPI.
  Command commandOf(const Job &job, unsigned ranks, const fs::path &input,
                    const Command &wrapper = {}) const;
  rt::Result<Json> run(const Job &job, unsigned ranks, const Command &more);
  rt::Status prepare(const rt::Csr &graph);
  rt::Status speed(std::span<const Job> timed);
  rt::Status memory();
  rt::Status traffic();
  rt::Status sparse();

  unsigned scale = 20, rounds = 5;
  std::string shape = "kronecker", graph500;
  std::shared_ptr<const fs::path> folder;
  fs::path file, tiny;
  std::vector<Job> jobs;
  /// What each job gave first.
  std::map<std::string, Json> answers;
};

Command Measuring::commandOf(const Job &job, unsigned ranks,
                             const fs::path &input,
                             const Command &wrapper) const {
  Command command =
      wrapper + Command{self().parent_path() / "vyre-run"} + job.flags +
      Command{input, "--undirected", "--no-header", "--json", "--device=cpu"};
  if (ranks == 0)
    return command + Command{"--threads=2"};
  return Command{VYRE_MPIEXEC, "-n", std::to_string(ranks)} + command +
         Command{"--threads=1", "--distributed"};
}

rt::Result<Json> Measuring::run(const Job &job, unsigned ranks,
                                const Command &more) {
  VYRE_LET(output,
           capture(commandOf(job, ranks, job.input.empty() ? file : job.input) +
                   more));
  size_t start = std::min(output.find("{\"device\""), output.size());
  Json report = Json::parse(
      output.substr(start, output.find('\n', start) - start), nullptr, false);
  if (!report.is_object())
    return rt::fail(rt::ErrorKind::Check, "expected a report, found ", output);
  Json answer = report;
  for (const char *key : {"seconds", "ranks", "shares", "rounds", "path"})
    answer.erase(key);
  for (Json &query : answer["queries"])
    query["path"] = query["path"].size();
  for (Json &best : answer["top"])
    best = fmt::format("{:.3e}", best["score"].get<double>());
  if (answers.try_emplace(job.name, answer).first->second != answer)
    return rt::fail(rt::ErrorKind::Check, job.name, " on ", ranks,
                    " ranks gives ", answer.dump(), " and not ",
                    answers[job.name].dump());
  return report;
}

rt::Status Measuring::prepare(const rt::Csr &graph) {
  VYRE_LET(made, makeTemporaryFolder());
  folder = made;
  // In no order, as Graph500 gives its edges.
  EdgeList list;
  for (uint32_t node = 0; node < graph.nodeCount(); ++node)
    for (uint32_t target : graph.targetsOf(node))
      if (node < target)
        list.emplace_back(node, target);
  Random random(1, 0);
  shuffle(list, random);
  VYRE_TRY(writeEdges(file = *folder / "graph.el", list));

  // As in Graph500, a source is any node with an edge.
  constexpr unsigned sources = 16;
  Command search = {"bfs", "--batch-size=1"};
  std::string last, few;
  for (unsigned found = 0; found < sources;)
    if (uint32_t node = random.below(graph.nodeCount());
        !graph.targetsOf(node).empty()) {
      search.push_back("--source=" + (last = std::to_string(node)));
      few += last + " 0\n";
      ++found;
    }
  jobs = {{"bfs", search, sources},
          {"bfs with parents", search + Command{"--path-to=" + last}, sources},
          {"components", {"components"}},
          {"pagerank", {"pagerank", "--iterations=10"}, 10}};
  return rt::writeFile(tiny = *folder / "tiny.el", few);
}

rt::Status Measuring::speed(std::span<const Job> timed) {
  fmt::print("\n{:18}{:>14}{:>14}{:>8}\n", "ms", "one process", "2 ranks",
             "ratio");
  for (const Job &job : timed) {
    std::vector<double> loading[2];
    auto on = [&](unsigned ranks) {
      return [&, ranks](size_t) -> rt::Result<double> {
        VYRE_LET(report, run(job, ranks, {"--repeat=5"}));
        const Json &seconds = report["seconds"];
        loading[ranks != 0].push_back(seconds["load"].get<double>() +
                                      seconds["prepare"].get<double>());
        return median(seconds["run"]) / job.units;
      };
    };
    std::vector<Contender> sides = {{"one", on(0)}, {"two", on(2)}};
    VYRE_TRY(interleave(sides, rounds));
    double ours = median(sides[1].seconds);
    fmt::print("{:18}{:14.2f}{:14.2f}{:8.2f}\n", job.name,
               1e3 * median(sides[0].seconds), 1e3 * ours,
               speedup(sides[0], sides[1]));
    if (&job == &jobs.back())
      fmt::print("{:18}{:14.0f}{:14.0f}{:8.2f}\n", "load and prepare",
                 1e3 * median(loading[0]), 1e3 * median(loading[1]),
                 median(loading[1]) / median(loading[0]));
    if (graph500.empty() || job.name != "bfs with parents")
      continue;
    VYRE_LET(output,
             capture({VYRE_MPIEXEC, "-n", "2", graph500, std::to_string(scale)},
                     {"SKIP_VALIDATION=1"}));
    VYRE_LET(theirs, numberAfter(output, "bfs  mean_time:"));
    fmt::print("{:32}{:14.2f}, {:.0f} times ours\n", "  Graph500's reference",
               1e3 * theirs, theirs / ours);
  }
  return {};
}

rt::Status Measuring::memory() {
  auto peakOf = [&](const Job &job, unsigned ranks,
                    const fs::path &input) -> rt::Result<double> {
    VYRE_LET(output, capture(commandOf(job, ranks, input, {self(), "--peak"})));
    std::istringstream lines(output);
    double most = 0;
    for (std::string line; std::getline(lines, line);)
      most = std::max(most, numberAfter(line, "peak KiB").value_or(0) / 1024);
    return most;
  };
  fmt::print("\n{:18}{:>14}{:>14}{:>14}{:>8}\n", "peak MiB", "one process",
             "of 8 ranks", "tiny graph", "share");
  for (const Job &job : std::span(jobs).subspan(1)) {
    VYRE_LET(one, peakOf(job, 0, file));
    VYRE_LET(shared, peakOf(job, 8, file));
    VYRE_LET(idle, peakOf(job, 8, tiny));
    fmt::print("{:18}{:14.0f}{:14.0f}{:14.0f}{:8.2f}\n", job.name, one, shared,
               idle, (shared - idle) / one);
  }
  return {};
}

rt::Status Measuring::traffic() {
  for (unsigned ranks : {2, 4, 8, 16}) {
    for (const Job &job : std::span(jobs).subspan(1)) {
      VYRE_LET(report, run(job, ranks, {"--traffic"}));
      if (&job == &jobs[1]) {
        double ghosts = 0, most = 0;
        for (const Json &share : report["shares"]) {
          ghosts += share["ghosts"].get<double>();
          most = std::max(most, share["edges"].get<double>());
        }
        fmt::print(
            "\n{} ranks: {} nodes, {} arcs, {} ghosts; the most arcs are "
            "{:.3f} times the mean\n{:18}{:>8}{:>14}{:>10}{:>9}\n",
            ranks, report["nodes"].dump(), report["edges"].dump(), ghosts,
            most * ranks / report["edges"].get<double>(), "mean round",
            "rounds", "bytes", "messages", "notices");
      }
      std::map<std::string, std::array<double, 4>> sums;
      for (const Json &round : report["rounds"]) {
        auto &[count, bytes, messages, notices] = sums[round["round"]];
        ++count;
        bytes += round["bytes"].get<double>();
        messages += round["messages"].get<double>();
        notices += round["notices"].get<double>();
      }
      for (const auto &[name, sum] : sums)
        fmt::print("{:18}{:8.1f}{:14.0f}{:10.1f}{:9.1f}\n", name,
                   sum[0] / (&job == &jobs[1] ? job.units : 1), sum[1] / sum[0],
                   sum[2] / sum[0], sum[3] / sum[0]);
    }
  }
  return {};
}

/// Components where few arcs stay on their rank, and the hosts join many sets.
rt::Status Measuring::sparse() {
  std::vector<uint32_t> order(size_t{1} << scale);
  std::iota(order.begin(), order.end(), 0);
  Random random(2, 0);
  shuffle(order, random);
  EdgeList scattered, chain;
  for (size_t i = 1; i < order.size(); ++i) {
    scattered.push_back(
        {random.below(order.size()), random.below(order.size())});
    chain.emplace_back(order[i - 1], order[i]);
  }
  const Job hard[] = {{"random", {"components"}, 1, *folder / "random.el"},
                      {"chain", {"components"}, 1, *folder / "chain.el"}};
  VYRE_TRY(writeEdges(hard[0].input, scattered));
  VYRE_TRY(writeEdges(hard[1].input, chain));
  VYRE_TRY(speed(hard));
  for (const Job &job : hard)
    for (unsigned ranks : {2, 8}) {
      VYRE_LET(report, run(job, ranks, {"--traffic"}));
      fmt::print("{} on {} ranks, kB:", job.name, ranks);
      for (const Json &round : report["rounds"])
        fmt::print(" {} {:.0f}", round["round"].get<std::string>(),
                   round["bytes"].get<double>() / 1e3);
      fmt::print("\n");
    }
  return {};
}

/// Runs `command`, and prints its peak of resident memory.
rt::Status printPeak(const Command &command) {
  VYRE_TRY(capture(command));
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  fmt::print("peak KiB {}\n", usage.ru_maxrss);
  return {};
}

rt::Status measure(Measuring &measuring, const Command &sections) {
  uint32_t nodes = 1U << measuring.scale;
  VYRE_TRY(measuring.prepare(measuring.shape == "roads" ? makeRoads(nodes, 1)
                             : measuring.shape == "uniform"
                                 ? makeUniform(nodes, 1)
                                 : makeKronecker(measuring.scale, 1)));
  for (const std::string &section : sections)
    VYRE_TRY(section == "speed"    ? measuring.speed(measuring.jobs)
             : section == "memory" ? measuring.memory()
             : section == "sparse" ? measuring.sparse()
                                   : measuring.traffic());
  return {};
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app("Measures vyre-run among MPI ranks.", "vyre-bench-ranks");
  Measuring measuring;
  Command sections = {"speed", "memory", "traffic", "sparse"};
  app.add_option("SECTION", sections, "By default all")
      ->check(CLI::IsMember(Command(sections)));
  app.add_option("--generate", measuring.shape, "The kind of graph")
      ->check(CLI::IsMember({"kronecker", "uniform", "roads"}));
  app.add_option("--scale", measuring.scale, "The graph has 2^N nodes")
      ->check(CLI::Range(6, 26));
  app.add_option("--rounds", measuring.rounds, "The turns of each side")
      ->check(CLI::Range(1, 1000));
  app.add_option("--graph500", measuring.graph500,
                 "The path of graph500_reference_bfs")
      ->check(CLI::ExistingFile);

  bool isWrapper = argc > 2 && argv[1] == std::string_view("--peak");
  if (!isWrapper)
    CLI11_PARSE(app, argc, argv);
  rt::Status status = isWrapper ? printPeak({argv + 2, argv + argc})
                                : measure(measuring, sections);
  if (!status)
    fmt::print(stderr, "vyre-bench-ranks: error: {}\n", status.error().message);
  return status ? 0 : 1;
}
