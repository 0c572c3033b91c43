//===- Fixture.cpp - Graph files made of strings --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"

#include <archive.h>
#include <archive_entry.h>

namespace vyre::test {

rt::Result<rt::GraphFile> GraphFileTest::read(std::string_view content) {
  return rt::readGraph(write(content, fileName), options);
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
