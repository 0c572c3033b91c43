//===- Graph.cpp - Graphs and their jobs ----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Borrowed.h"

#include "Vyre/Runtime/Graph/DeviceGraph.h"
#include "Vyre/Runtime/Graph/GraphFile.h"

#include <numeric>

namespace vyre::python {
using namespace rt;

namespace {
struct Graph {
  Device device;
  DeviceGraph graph;
};
} // namespace

template <typename T = uint32_t>
static std::vector<T> toVector(PyObject *array, std::string_view name) {
  if (array == Py_None)
    return {};
  Borrowed borrowed(array, name);
  std::span<const T> values = borrowed.as<T>();
  return {values.begin(), values.end()};
}

static decltype(Csr::weights) toWeights(PyObject *array) {
  if (array == Py_None)
    return {};
  switch (Borrowed(array, "weights").element->type) {
  case ScalarType::I32:
    return toVector<uint32_t>(array, "weights");
  case ScalarType::I64:
    return toVector<uint64_t>(array, "weights");
  default:
    return toVector<double>(array, "weights");
  }
}

static Object toMemory(const Device &device, const Lengths &lengths,
                       bool isReadOnly) {
  return std::visit(
      [&](const auto &buffer) { return toMemory(device, buffer, isReadOnly); },
      lengths);
}

static Object uploadGraph(PyObject *capsule, const Csr &csr) {
  const Device &device = unbox<Device>(capsule);
  DeviceGraph graph =
      device.run([&] { return DeviceGraph::upload(Primitives(*device), csr); });
  auto constant = [&](const Lengths &array) {
    return toMemory(device, array, /*isReadOnly=*/true);
  };
  Object arrays = toList(
      std::initializer_list<Lengths>{
          graph.forward().offsets, graph.forward().targets, graph.weights(),
          graph.reverse().offsets, graph.reverse().targets},
      constant);
  return build("OO", box(Graph{device, graph}).get(), arrays.get());
}

static Object graphFromRows(PyObject *arguments) {
  PyObject *device = nullptr, *offsets = nullptr, *targets = nullptr,
           *weights = nullptr;
  parse(arguments, "OOOO", &device, &offsets, &targets, &weights);
  return uploadGraph(device, {.offsets = toVector(offsets, "offsets"),
                              .targets = toVector(targets, "targets"),
                              .weights = toWeights(weights)});
}

/// Groups the edges by their sources, which are below `nodes`. `edges` holds
/// their weights and kinds.
static Result<Csr> groupEdges(uint32_t nodes, std::span<const uint32_t> sources,
                              const Csr &edges) {
  auto forEachArc = [&](auto visit) {
    for (size_t i = 0; i < sources.size(); ++i) {
      visit(sources[i], edges.targets[i], i);
      if (edges.symmetric && sources[i] != edges.targets[i])
        visit(edges.targets[i], sources[i], i);
    }
  };
  Csr csr{.offsets = std::vector<uint32_t>(size_t(nodes) + 1),
          .symmetric = edges.symmetric};
  uint64_t arcs = 0;
  forEachArc([&](uint32_t from, uint32_t, size_t) {
    ++csr.offsets[from + 1];
    ++arcs;
  });
  if (arcs > Csr::maxArcs)
    return fail(ErrorKind::InvalidArgument, "the graph would have ", arcs,
                " arcs; the limit is ", Csr::maxArcs);
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());
  std::vector<uint32_t> next = csr.offsets;
  csr.targets.resize(arcs);
  csr.kinds.resize(edges.kinds.empty() ? 0 : arcs);
  std::visit(
      [&]<typename Weights>(const Weights &given) {
        auto &weights = csr.weights.emplace<Weights>(given.empty() ? 0 : arcs);
        forEachArc([&](uint32_t from, uint32_t to, size_t edge) {
          uint32_t arc = next[from]++;
          csr.targets[arc] = to;
          if (!given.empty())
            weights[arc] = given[edge];
          if (!edges.kinds.empty())
            csr.kinds[arc] = edges.kinds[edge];
        });
      },
      edges.weights);
  return csr;
}

/// Python has checked the ids and the lengths.
static Object graphFromEdges(PyObject *arguments) {
  PyObject *device = nullptr, *from = nullptr, *to = nullptr,
           *weights = nullptr, *kinds = nullptr;
  unsigned nodes = 0;
  int isUndirected = 0;
  parse(arguments, "OIOOOOp", &device, &nodes, &from, &to, &weights, &kinds,
        &isUndirected);
  Csr csr = [&] {
    std::vector<uint32_t> sources = toVector(from, "sources");
    Csr edges{.targets = toVector(to, "targets"),
              .kinds = toVector(kinds, "kinds"),
              .symmetric = isUndirected != 0,
              .weights = toWeights(weights)};
    return check(withoutGil([&] { return groupEdges(nodes, sources, edges); }));
  }();
  return uploadGraph(device, csr);
}

static Object graphFromFile(PyObject *arguments) {
  PyObject *device = nullptr;
  const char *path = nullptr, *format = nullptr, *separator = nullptr;
  int isUndirected = 0, header = 0, names = 0, weights = 0;
  unsigned weightColumn = 0, kindColumn = 0;
  parse(arguments, "OyzzpippII", &device, &path, &format, &separator,
        &isUndirected, &header, &names, &weights, &weightColumn, &kindColumn);
  GraphFileOptions options{.undirected = isUndirected != 0,
                           .header = GraphFileOptions::Header(header),
                           .names = names != 0,
                           .weights = weights != 0,
                           .allRows = true};
  if (format)
    options.format = check(parseGraphFormat(format));
  if (separator)
    options.separator = check(parseSeparator(separator));
  if (weightColumn)
    options.weightColumn = weightColumn;
  if (kindColumn)
    options.kindColumn = kindColumn;
  GraphFile file = check(withoutGil([&] { return readGraph(path, options); }));
  Object graph = uploadGraph(device, file.csr);
  Object warnings = toList(file.warnings, [](const FileWarning &warning) {
    return toText(warning.message);
  });
  file.csr = {.offsets = std::move(file.csr.offsets)};
  return build("OOO", graph.get(), box(std::move(file)).get(), warnings.get());
}

static Object findNode(PyObject *arguments) {
  PyObject *file = nullptr, *id = nullptr;
  parse(arguments, "OU", &file, &id);
  return build("I", check(unbox<GraphFile>(file).resolve(fromText(id))));
}

static Object listIds(PyObject *arguments) {
  PyObject *capsule = nullptr;
  parse(arguments, "O", &capsule);
  const GraphFile &file = unbox<GraphFile>(capsule);
  std::vector<uint32_t> nodes(file.csr.nodeCount());
  std::iota(nodes.begin(), nodes.end(), 0);
  return toList(nodes, [&](uint32_t node) { return toText(file.idOf(node)); });
}

static Object searchOnce(PyObject *arguments) {
  PyObject *capsule = nullptr, *array = nullptr;
  SearchLimits limits;
  int withParents = 0;
  parse(arguments, "OOIIp", &capsule, &array, &limits.allowMask,
        &limits.maxSteps, &withParents);
  const auto &[device, graph] = unbox<Graph>(capsule);
  std::vector<uint32_t> sources = toVector(array, "sources");
  BfsResult found = device.run([&]() -> Result<BfsResult> {
    VYRE_LET(result, graph.prepareBfs(withParents));
    VYRE_TRY(graph.bfs(sources, result, limits));
    return result;
  });
  return toMemory(device, withParents ? found.parents() : found.depths());
}

static Object searchEach(PyObject *arguments) {
  PyObject *capsule = nullptr, *array = nullptr;
  SearchLimits limits;
  int withDepths = 0;
  parse(arguments, "OOIIp", &capsule, &array, &limits.allowMask,
        &limits.maxSteps, &withDepths);
  const auto &[device, graph] = unbox<Graph>(capsule);
  std::vector<uint32_t> sources = toVector(array, "sources");
  std::vector<Words> depths;
  auto summaries = device.run([&]() -> Result<std::vector<BfsSummary>> {
    VYRE_LET(result, graph.prepareBfsBatch(sources.size(), withDepths));
    VYRE_TRY(graph.bfsBatch(sources, result, limits));
    for (uint32_t i = 0; withDepths && i < sources.size(); ++i) {
      VYRE_LET(row, result.depthsOf(i));
      depths.push_back(row);
    }
    return result.summarize();
  });
  auto summary = [](const BfsSummary &each) {
    return build("IIK", each.reached, each.maxDepth,
                 static_cast<unsigned long long>(each.depthSum));
  };
  auto row = [&](const Words &each) { return toMemory(device, each); };
  return build("OO", toList(summaries, summary).get(),
               toList(depths, row).get());
}

static Object findDistances(PyObject *arguments) {
  PyObject *capsule = nullptr, *delta = nullptr;
  unsigned source = 0;
  parse(arguments, "OIO", &capsule, &source, &delta);
  const auto &[device, graph] = unbox<Graph>(capsule);
  PathOptions options;
  if (delta != Py_None)
    options.delta = PyFloat_AsDouble(own(PyNumber_Float(delta)).get());
  Distances found =
      device.run([&] { return graph.shortestPaths(source, options); });
  return toMemory(device, found.values, /*isReadOnly=*/false);
}

static Object findComponents(PyObject *arguments) {
  PyObject *capsule = nullptr;
  int isStrong = 0;
  parse(arguments, "Op", &capsule, &isStrong);
  const auto &[device, graph] = unbox<Graph>(capsule);
  return toMemory(device, device.run([&] {
    return isStrong ? graph.strongComponents() : graph.components();
  }));
}

static Object rankPages(PyObject *arguments) {
  PyObject *capsule = nullptr;
  PageRankOptions options;
  parse(arguments, "OdId", &capsule, &options.damping, &options.maxIterations,
        &options.tolerance);
  const auto &[device, graph] = unbox<Graph>(capsule);
  PageRanks ranks = device.run([&] { return graph.pageRank(options); });
  return build("OIN", toMemory(device, ranks.scores).get(), ranks.iterations,
               PyBool_FromLong(ranks.converged));
}

static Object countTriangles(PyObject *arguments) {
  PyObject *capsule = nullptr;
  parse(arguments, "O", &capsule);
  const auto &[device, graph] = unbox<Graph>(capsule);
  return own(PyLong_FromUnsignedLongLong(
      device.run([&] { return graph.countTriangles(); })));
}

static Object findBetweenness(PyObject *arguments) {
  PyObject *capsule = nullptr, *array = nullptr;
  parse(arguments, "OO", &capsule, &array);
  const auto &[device, graph] = unbox<Graph>(capsule);
  std::vector<uint32_t> sources = toVector(array, "sources");
  return toMemory(device,
                  device.run([&] { return graph.betweenness(sources); }));
}

PyMethodDef graphFunctions[] = {define<graphFromRows>("graph_from_rows"),
                                define<graphFromEdges>("graph_from_edges"),
                                define<graphFromFile>("graph_from_file"),
                                define<findNode>("find_node"),
                                define<listIds>("list_ids"),
                                define<searchOnce>("bfs"),
                                define<searchEach>("bfs_each"),
                                define<findDistances>("sssp"),
                                define<findComponents>("components"),
                                define<rankPages>("pagerank"),
                                define<countTriangles>("triangles"),
                                define<findBetweenness>("betweenness"),
                                {}};

} // namespace vyre::python
