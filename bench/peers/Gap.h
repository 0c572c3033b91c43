//===- Gap.h - The GAP Benchmark Suite's programs ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BENCH_PEERS_GAP_H
#define VYRE_BENCH_PEERS_GAP_H

#include "Timing.h"
#include "Workload.h"

#include <filesystem>

namespace vyre::bench {

/// A graph in a file that GAP's programs load. Each round starts a program, and
/// reads the time that it prints for the last of `runs` trials. GAP shows too
/// little of its answers to check more than counts. In round `i`, a job that
/// has a source takes source `i` of the workload.
class Gap {
public:
  /// `programs` is the folder of a build. Only `paths` takes a `graph` with
  /// weights, and no other.
  static rt::Result<Gap> write(std::filesystem::path programs,
                               const Workload &workload, const rt::Csr &graph,
                               unsigned threads);

  /// Computes parents.
  Contender bfs() const;
  /// `program` is `pr` or `pr_spmv`. The time is that of one of the `rounds`.
  Contender pageRank(const char *program, unsigned rounds, unsigned runs) const;
  Contender components(uint64_t expected, unsigned runs) const;
  Contender paths(uint32_t delta, unsigned runs) const;
  Contender triangles(uint64_t expected, unsigned runs) const;
  Contender betweenness(unsigned runs) const;

private:
  struct Call {
    std::vector<std::string> flags;
    /// The numbers that must follow these labels in the output.
    std::vector<std::pair<const char *, uint64_t>> counts;
    unsigned divisor = 1;
  };
  Contender enter(const char *program, unsigned runs,
                  std::function<Call(const Answer &)> describe) const;

  const Workload *workload = nullptr;
  std::filesystem::path programs, file;
  std::shared_ptr<const std::filesystem::path> folder;
  unsigned threads = 0;
};

} // namespace vyre::bench

#endif // VYRE_BENCH_PEERS_GAP_H
