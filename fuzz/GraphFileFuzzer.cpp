//===- GraphFileFuzzer.cpp - Fuzzes the graph file readers ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The input is a file. Its last byte also chooses the options, such that text
// ending in a line end is read with the defaults.

#include "Vyre/Runtime/Graph/GraphFile.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

using namespace vyre::rt;

static void require(bool holds, const char *what) {
  if (holds)
    return;
  std::fprintf(stderr, "violated: %s\n", what);
  std::abort();
}

static GraphFileOptions optionsFrom(uint8_t bits) {
  GraphFileOptions options;
  if (unsigned format = bits & 7; format >= 1 && format <= 5)
    options.format = static_cast<GraphFormat>(format - 1);
  options.undirected = bits & 8;
  options.header = static_cast<GraphFileOptions::Header>((bits >> 4 & 3) % 3);
  if (unsigned column = bits >> 6)
    options.kindColumn = column + 1;
  // The formats and the headers each leave values of their bits unused.
  options.weights = (bits & 7) >= 6 || (bits >> 4 & 3) == 3;
  return options;
}

static void checkGraph(const GraphFile &graph) {
  const Csr &csr = graph.csr;
  require(csr.offsets.front() == 0 && csr.offsets.back() == csr.arcCount() &&
              std::ranges::is_sorted(csr.offsets),
          "the rows cover the arcs");
  require(csr.kinds.empty() || csr.kinds.size() == csr.targets.size(),
          "each arc has kinds, or none has");
  require(csr.nodeCount() <= graph.nodeCount(), "each row is a node");
  require(validate(csr).has_value(), "the graph is valid");
  std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> arcs, reversed;
  for (uint32_t arc = 0; arc < csr.arcCount(); ++arc) {
    uint32_t source =
        std::ranges::upper_bound(csr.offsets, arc) - csr.offsets.begin() - 1;
    uint32_t target = csr.targets[arc];
    uint32_t kinds = csr.kinds.empty() ? 0 : csr.kinds[arc];
    require(target < csr.nodeCount(), "each target is a node");
    require(graph.find(graph.idOf(target)) == target, "an id finds its node");
    arcs.emplace_back(source, target, kinds);
    reversed.emplace_back(target, source, kinds);
  }
  std::ranges::sort(arcs);
  std::ranges::sort(reversed);
  require(!csr.symmetric || arcs == reversed,
          "symmetric means its own reverse");
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static int file = memfd_create("graph", 0);
  static std::string path = "/proc/self/fd/" + std::to_string(file);
  require(ftruncate(file, 0) == 0 &&
              pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
          "the input can be stored");

  Result<GraphFile> graph =
      readGraph(path, optionsFrom(size ? data[size - 1] ^ '\n' : 0));
  if (!graph) {
    require(graph.error().message.starts_with(path), "errors name the file");
    return 0;
  }
  if (Result<std::vector<uint32_t>> nodes = readSources(path, *graph))
    require(std::ranges::max(*nodes) < graph->csr.nodeCount(),
            "sources have rows");
  checkGraph(*graph);
  return 0;
}
