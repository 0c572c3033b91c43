//===- Fixture.cpp - Graph files made of strings --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"
#include "Ranks/ThreadRanks.h"
#include "Vyre/Runtime/Graph/SharedGraphFile.h"

#include <archive.h>
#include <archive_entry.h>
#include <numeric>

namespace vyre::test {

namespace {
struct Description {
  std::string text() {
    std::ranges::sort(arcs);
    std::ostringstream text;
    text << nameOf(format) << ' ' << nodes << '\n';
    for (const std::string &id : ids)
      text << id << ' ';
    for (auto [source, target, kinds] : arcs)
      text << '\n' << source << '>' << target << '/' << kinds;
    for (const rt::GraphFileWarning &warning : warnings)
      text << '\n' << warning.line << ' ' << warning.message;
    return text.str();
  }

  rt::GraphFormat format;
  uint64_t nodes;
  std::vector<rt::GraphFileWarning> warnings;
  std::vector<std::string> ids;
  std::vector<std::array<uint64_t, 3>> arcs;
};
} // namespace

std::string describe(const rt::Result<rt::GraphFile> &graph) {
  if (!graph)
    return graph.error().message;
  Description found{graph->format, graph->nodeCount(), graph->warnings};
  const rt::Csr &csr = graph->csr;
  for (uint32_t node = 0; node < csr.nodeCount(); ++node) {
    found.ids.push_back(graph->idOf(node));
    for (uint32_t arc = csr.offsets[node]; arc < csr.offsets[node + 1]; ++arc)
      found.arcs.push_back(
          {node, csr.targets[arc], csr.kinds.empty() ? 0 : csr.kinds[arc]});
  }
  return found.text();
}

std::string describeShared(const std::filesystem::path &path,
                           const rt::GraphFileOptions &options,
                           unsigned count) {
  Description found{};
  rt::Status status = onRanks(count, [&](const rt::Ranks &ranks) -> rt::Status {
    VYRE_LET(file, rt::SharedGraphFile::read(ranks, path, options));
    const rt::EdgeShare &share = file.share;
    for (size_t i = 0; i < share.edges.size(); ++i) {
      uint64_t source = share.nodes[share.edges[i].source],
               target = share.nodes[share.edges[i].target],
               kinds = share.kinds.empty() ? 0 : share.kinds[i];
      found.arcs.push_back({source, target, kinds});
      if (share.undirected && source != target)
        found.arcs.push_back({target, source, kinds});
    }
    std::vector<uint64_t> nodes(ranks.rank() ? 0 : share.nodeCount);
    std::iota(nodes.begin(), nodes.end(), 0);
    VYRE_LET(ids, file.idsOf(nodes));
    if (ranks.rank() == 0)
      found = {file.format, file.nodeCount(), file.warnings, ids, found.arcs};
    return {};
  });
  return status ? found.text() : status.error().message;
}

rt::Result<rt::GraphFile> GraphFileTest::read(std::string_view content) {
  std::filesystem::path path = write(content, fileName);
  rt::Result<rt::GraphFile> graph = rt::readGraph(path, options);
  // Ranks read no weights, and have wider limits.
  if (options.weights || options.weightColumn || options.progress ||
      content.size() > 1 << 20 || (graph && graph->csr.nodeCount() > 1 << 17) ||
      messageOf(graph).find("past the limit") != std::string::npos)
    return graph;
  std::string expected = describe(graph);
  for (unsigned count : {1, 2, 3}) {
    std::string found = describeShared(path, options, count);
    EXPECT_TRUE(found == expected) << count << " ranks read\n"
                                   << found.substr(0, 400) << "\nand not\n"
                                   << expected.substr(0, 400) << "\nfrom\n"
                                   << content.substr(0, 400);
  }
  return graph;
}

std::string GraphFileTest::summary(std::string_view content) {
  return summarize(read(content));
}

std::string GraphFileTest::withoutFolder(std::string message) const {
  if (message.starts_with(folder.native()))
    message.erase(0, folder.native().size() + 1);
  return message;
}

std::string
GraphFileTest::summarize(const rt::Result<rt::GraphFile> &graph) const {
  if (!graph)
    return withoutFolder(graph.error().message);
  const rt::Csr &csr = graph->csr;
  std::ostringstream text;
  for (uint32_t node = 0; node < csr.nodeCount(); ++node) {
    for (uint32_t arc = csr.offsets[node]; arc < csr.offsets[node + 1]; ++arc) {
      text << (arc ? " " : "") << graph->idOf(node) << '>'
           << graph->idOf(csr.targets[arc]);
      if (!csr.kinds.empty())
        text << '/' << csr.kinds[arc];
      std::visit(
          [&](const auto &weights) {
            if (!weights.empty())
              text << '=' << weights[arc];
          },
          csr.weights);
    }
  }
  for (const rt::GraphFileWarning &warning : graph->warnings)
    text << " | " << withoutFolder(warning.message);
  return text.str();
}

std::string compress(std::string_view text, const char *filter) {
  std::string bytes(text.size() + 1024, '\0');
  size_t size = 0;
  archive *writer = archive_write_new();
  archive_write_add_filter_by_name(writer, filter);
  archive_write_set_filter_option(writer, filter, "compression-level", "1");
  archive_write_set_format_raw(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  archive_entry *entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
  archive_write_data(writer, text.data(), text.size());
  EXPECT_EQ(archive_write_close(writer), ARCHIVE_OK);
  archive_entry_free(entry);
  archive_write_free(writer);
  bytes.resize(size);
  return bytes;
}

} // namespace vyre::test
