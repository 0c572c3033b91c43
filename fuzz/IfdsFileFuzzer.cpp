//===- IfdsFileFuzzer.cpp - Fuzzes the IFDS readers -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The input is a file, which is read as a problem, a graph and a list of nodes.

#include "Vyre/Runtime/Ifds/Files.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sys/mman.h>

using namespace vyre::rt;
using namespace vyre::rt::ifds;

static const std::string path =
    "/proc/self/fd/" + std::to_string(memfd_create("input", 0));

static void require(bool holds, const char *what) {
  if (!holds) {
    std::cerr << "violated: " << what << '\n';
    std::abort();
  }
}

template <typename T>
static bool succeeded(const Result<T> &result) {
  require(result || result.error().message.starts_with(path),
          "errors name the file");
  return result.has_value();
}

static bool allBelow(const std::vector<uint32_t> &nodes, size_t end) {
  return nodes.empty() || std::ranges::max(nodes) < end;
}

static void checkProblem(const Problem &problem) {
  const Layout &layout = problem.layout;
  require(allBelow(problem.seeds, layout.nodeCount()), "seeds are nodes");
  uint32_t last = layout.nodeCount() - 1;
  require(layout.numberOf(layout.nodeAt(last)).value() == last,
          "a node finds its number");
  size_t pairs = 0;
  for (const auto *table : {&problem.tables.call, &problem.tables.ret})
    for (uint32_t length : table->pairs)
      pairs += length == noList ? 0 : length;
  require(pairs == problem.tables.pair.to.size(), "the lists hold all pairs");
}

static void checkGraph(const LabelledFile &file) {
  const Csr &csr = file.graph.csr;
  require(csr.nodeCount() == file.ids.size() &&
              std::ranges::is_sorted(csr.offsets) &&
              csr.offsets.back() == file.graph.sites.size(),
          "the rows cover the arcs");
  require(allBelow(csr.targets, csr.nodeCount()) &&
              allBelow(file.seeds, csr.nodeCount()),
          "targets and seeds are nodes");
  for (uint32_t node = 0; node < csr.nodeCount(); ++node)
    require(findNode(file, std::to_string(file.ids[node])).value() == node,
            "an id finds its node");
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::ofstream(path).write(reinterpret_cast<const char *>(data), size);
  ReadOptions options{.warn = [](std::string_view) {},
                      .skipsInvalid = size % 2 == 1};
  if (Result<Problem> problem = readProblem(path, options); succeeded(problem))
    checkProblem(*problem);
  if (auto file = readLabelledGraph(path, options); succeeded(file))
    checkGraph(*file);
  Problem small{*Layout::make(2, {3}, {4, 5})};
  if (auto nodes = readNodes(path, small, options); succeeded(nodes))
    require(allBelow(*nodes, small.layout.nodeCount()), "nodes are in range");
  return 0;
}
