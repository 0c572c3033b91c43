//===- Supergraph.cpp - An exploded supergraph on a device ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/Supergraph.h"
#include "Vyre/Runtime/Support.h"
#include "libraries/ifds/host/Kernels.h"

#include <algorithm>

namespace vyre::rt::ifds {
using namespace rt::detail;

Result<DeviceTables> upload(const Device &device,
                            const Tables<std::vector<uint32_t>> &tables) {
  // The columns share one allocation, and no cache line.
  auto roomFor = [](const auto &column) { return roundUp(column.size(), 32); };
  size_t size = 0;
  forEachColumn(
      [&](auto, auto, const auto &column) { size += roomFor(column); }, tables);
  VYRE_LET(all, device.allocate<uint32_t>(size));

  DeviceTables uploaded;
  Status status;
  size_t first = 0;
  auto copy = [&](auto, auto, const auto &from, Words &to) {
    if (!status || from.empty())
      return;
    to = *all.slice(first, from.size());
    first += roomFor(from);
    status = to.startUpload(std::as_bytes(std::span(from)));
  };
  forEachColumn(copy, tables, uploaded);
  VYRE_TRY(status);
  return uploaded;
}

namespace {
struct Counted : ExplodeCounts {
  std::optional<uint32_t> calls;
};
} // namespace

/// Counts, and fills the buffers if they are long enough.
static Result<Counted> launchExplode(const Primitives &primitives,
                                     const Layout &layout,
                                     const DeviceTables &tables,
                                     const SupergraphBuffers &buffers,
                                     bool skipsInvalid) {
  const Device &device = primitives.device();
  // A substitute need not count the calls.
  constexpr uint64_t uncounted = UINT64_MAX;
  std::array<uint64_t, 4> found = {0, 0, 0, uncounted};
  VYRE_LET(blocks, device.allocate<uint32_t>(layout.blocks().size()));
  VYRE_LET(facts, device.allocate<uint32_t>(layout.facts().size()));
  VYRE_LET(counts, device.allocate<uint64_t>(found.size()));
  VYRE_LET(rowPtr, buffers.rowPtr.slice(0, layout.nodeCount() + 1));
  std::vector<Argument> arguments = {{"procs", layout.procs()},
                                     {"blocks", blocks},
                                     {"facts", facts},
                                     {"row_ptr", rowPtr},
                                     {"col_idx", buffers.colIdx},
                                     {"edge_kinds", buffers.kinds},
                                     {"edge_sites", buffers.sites},
                                     {"counts", counts}};
  auto bind = [&](const std::string &table, const char *field,
                  const Words &column) {
    arguments.emplace_back(table + '_' + field, column);
  };
  forEachColumn(bind, tables);
  CommandQueue queue(device);
  queue.upload(blocks, layout.blocks());
  queue.upload(facts, layout.facts());
  queue.upload(counts, found);
  ifdsKernels.start(queue, primitives, "ifds_explode", std::move(arguments));
  queue.download(counts, found);
  VYRE_TRY(queue.wait());

  if (found[1] > Csr::maxArcs)
    return fail(invalid, "the ", layout.nodeCount(), " nodes have ", found[1],
                " edges, but 32 bits allow at most ", Csr::maxArcs,
                "; split the problem");
  if (found[2] != 0 && !skipsInvalid)
    return fail(invalid, "a field is out of range in ", found[2],
                " of the rules and edges; correct them, or pass skipsInvalid "
                "to leave them out");
  Counted counted{{uint32_t(found[1]), uint32_t(found[2])}};
  if (found[3] != uncounted)
    counted.calls = found[3];
  return counted;
}

static Status checkRoom(const char *name, const AnyBuffer &buffer,
                        size_t needed) {
  if (buffer.size() < needed)
    return fail(invalid, "expected ", needed, " elements for ", name,
                ", found ", buffer.size(), "; give a longer buffer");
  return {};
}

Result<ExplodeCounts> explode(const Primitives &primitives,
                              const Layout &layout, const DeviceTables &tables,
                              const SupergraphBuffers &buffers,
                              bool skipsInvalid) {
  return catchOutOfMemory([&]() -> Result<ExplodeCounts> {
    VYRE_TRY(checkRoom("row_ptr", buffers.rowPtr, layout.nodeCount() + 1));
    VYRE_LET(counts,
             launchExplode(primitives, layout, tables, buffers, skipsInvalid));
    VYRE_TRY(checkRoom("col_idx", buffers.colIdx, counts.edges));
    if (!buffers.kinds.empty()) {
      VYRE_TRY(checkRoom("the kinds", buffers.kinds, counts.edges));
      VYRE_TRY(checkRoom("the sites", buffers.sites, counts.edges));
    }
    return ExplodeCounts{counts.edges, counts.skipped};
  });
}

Result<Supergraph> Supergraph::explode(Primitives primitives,
                                       const Layout &layout,
                                       const DeviceTables &tables,
                                       bool skipsInvalid) {
  return catchOutOfMemory([&]() -> Result<Supergraph> {
    const Device &device = primitives.device();
    VYRE_LET(rowPtr, device.allocate<uint32_t>(layout.nodeCount() + 1));
    VYRE_LET(counts,
             launchExplode(primitives, layout, tables, {rowPtr}, skipsInvalid));
    bool hasLabels = !tables.call.site.empty() || !tables.ret.site.empty();
    uint32_t labels = hasLabels ? counts.edges : 0;
    VYRE_LET(colIdx, device.allocate<uint32_t>(counts.edges));
    VYRE_LET(kinds, device.allocate<uint8_t>(labels));
    VYRE_LET(sites, device.allocate<uint32_t>(labels));
    SupergraphBuffers buffers{rowPtr, colIdx, kinds, sites};
    if (counts.edges != 0)
      VYRE_TRY(
          launchExplode(primitives, layout, tables, buffers, skipsInvalid));
    Supergraph graph(primitives, buffers, counts.skipped);
    graph.calls = counts.calls;
    return graph;
  });
}

static Status validateLabels(const LabelledGraph &graph) {
  size_t labels = graph.kinds.empty() ? 0 : graph.csr.targets.size();
  if (graph.kinds.size() != labels || graph.sites.size() != labels)
    return fail(invalid, "expected a kind and a site for each of ",
                graph.csr.targets.size(), " arcs, or none, found ",
                graph.kinds.size(), " and ", graph.sites.size());
  auto isBad = [](EdgeKind kind) { return kind > EdgeKind::Return; };
  if (auto bad = std::ranges::find_if(graph.kinds, isBad);
      bad != graph.kinds.end())
    return fail(invalid, "arc ", bad - graph.kinds.begin(), " has the kind ",
                int(*bad), ", which is not plain, call or return");
  return {};
}

Result<Supergraph> Supergraph::upload(Primitives primitives,
                                      const LabelledGraph &graph) {
  VYRE_TRY(validate(graph.csr));
  VYRE_TRY(validateLabels(graph));
  return catchOutOfMemory([&]() -> Result<Supergraph> {
    const Device &device = primitives.device();
    VYRE_LET(rowPtr, device.allocate<uint32_t>(graph.csr.offsets.size()));
    VYRE_LET(colIdx, device.allocate<uint32_t>(graph.csr.targets.size()));
    VYRE_LET(kinds, device.allocate<uint8_t>(graph.kinds.size()));
    VYRE_LET(sites, device.allocate<uint32_t>(graph.sites.size()));
    CommandQueue queue(device);
    queue.upload(rowPtr, graph.csr.offsets);
    queue.upload(colIdx, graph.csr.targets);
    queue.uploadBytes(kinds, std::as_bytes(std::span(graph.kinds)));
    queue.upload(sites, graph.sites);
    VYRE_TRY(queue.wait());
    return Supergraph(std::move(primitives), {rowPtr, colIdx, kinds, sites}, 0);
  });
}

Result<LabelledGraph> Supergraph::download() const {
  return catchOutOfMemory([&]() -> Result<LabelledGraph> {
    VYRE_LET(offsets, arrays.rowPtr.download());
    VYRE_LET(targets, arrays.colIdx.download());
    VYRE_LET(sites, arrays.sites.download());
    std::vector<EdgeKind> kinds(sites.size());
    VYRE_TRY(
        arrays.kinds.downloadBytes(std::as_writable_bytes(std::span(kinds))));
    for (size_t edge = 0; edge < kinds.size(); ++edge)
      sites[edge] = kinds[edge] == EdgeKind::Plain ? 0 : sites[edge];
    return LabelledGraph{{std::move(offsets), std::move(targets)},
                         std::move(kinds),
                         std::move(sites)};
  });
}

} // namespace vyre::rt::ifds
