//===- Gap.cpp - The GAP Benchmark Suite's programs -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "peers/Gap.h"
#include "Process.h"
#include "Vyre/Runtime/OutputFile.h"

namespace vyre::bench {

rt::Result<Gap> Gap::write(std::filesystem::path programs,
                           const Workload &workload, const rt::Csr &graph,
                           unsigned threads) {
  const auto &weights = std::get<std::vector<uint32_t>>(graph.weights);
  VYRE_LET(folder, makeTemporaryFolder());
  Gap gap;
  gap.workload = &workload;
  gap.programs = std::move(programs);
  // The serialised form, which GAP loads without parsing or sorting.
  gap.file = *folder / (weights.empty() ? "graph.sg" : "graph.wsg");
  gap.folder = folder;
  gap.threads = threads;

  VYRE_LET(file, rt::OutputFile::create(gap.file));
  auto put = [&]<typename T>(const std::vector<T> &values) {
    file.write({reinterpret_cast<const char *>(values.data()),
                values.size() * sizeof(T)});
  };
  put(std::vector<uint8_t>{/*directed=*/0});
  put(std::vector<int64_t>{graph.arcCount(), graph.nodeCount()});
  put(std::vector<int64_t>(graph.offsets.begin(), graph.offsets.end()));
  std::vector<std::pair<uint32_t, uint32_t>> arcs(weights.size());
  for (size_t arc = 0; arc < arcs.size(); ++arc)
    arcs[arc] = {graph.targets[arc], weights[arc]};
  weights.empty() ? put(graph.targets) : put(arcs);
  VYRE_TRY(file.commit());
  return gap;
}

Contender Gap::enter(const char *program, unsigned runs,
                     std::function<Call(const Answer &)> describe) const {
  auto run = [program, runs, describe = std::move(describe),
              *this](size_t round) -> rt::Result<double> {
    Call call = describe(workload->answers[round]);
    call.flags.insert(call.flags.begin(), {programs / program, "-f", file, "-n",
                                           std::to_string(runs)});
    if (!call.counts.empty())
      call.flags.emplace_back("-a");
    VYRE_LET(output, capture(call.flags,
                             {"OMP_NUM_THREADS=" + std::to_string(threads)}));
    // The counts come after the last trial's time.
    std::string_view last = "Trial Time:";
    VYRE_LET(seconds, numberAfter(output, last));
    size_t end = output.find('\n', output.rfind(last));
    output.replace(0, end, "Result:");
    for (auto [label, expected] : call.counts) {
      VYRE_LET(found, numberAfter(output, label));
      if (found != double(expected))
        return rt::fail(rt::ErrorKind::Check, program, " should print ",
                        expected, " after '", label, "', not ",
                        uint64_t(found));
    }
    return seconds / call.divisor;
  };
  return {"GAP", run};
}

Contender Gap::bfs() const {
  return enter("bfs", trials, [](const Answer &answer) {
    return Call{
        {"-r", std::to_string(answer.source)},
        {{"BFS Tree has", answer.summary.reached}, {"nodes and", answer.arcs}}};
  });
}

Contender Gap::pageRank(const char *program, unsigned rounds,
                        unsigned runs) const {
  // No error is below a tolerance of 0, so it cannot stop early.
  return enter(program, runs, [=](const Answer &) {
    return Call{{"-i", std::to_string(rounds), "-t", "0"}, {}, rounds};
  });
}

Contender Gap::components(uint64_t expected, unsigned runs) const {
  return enter("cc", runs, [=](const Answer &) {
    return Call{{}, {{"There are", expected}}};
  });
}

Contender Gap::paths(uint32_t delta, unsigned runs) const {
  return enter("sssp", runs, [=](const Answer &answer) {
    return Call{
        {"-r", std::to_string(answer.source), "-d", std::to_string(delta)},
        {{"SSSP Tree reaches", answer.summary.reached}}};
  });
}

Contender Gap::triangles(uint64_t expected, unsigned runs) const {
  return enter("tc", runs, [=](const Answer &) {
    return Call{{}, {{"Result:\n", expected}}};
  });
}

Contender Gap::betweenness(unsigned runs) const {
  return enter("bc", runs, [](const Answer &answer) {
    return Call{{"-r", std::to_string(answer.source)}};
  });
}

} // namespace vyre::bench
