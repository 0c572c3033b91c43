//===- NodeFile.cpp - Nodes, as users write them --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/Files.h"
#include "io/Numbers.h"
#include "io/Table.h"
#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::ifds {
using namespace rt::detail;

static TableShape shapeOfNodes(const Problem &) {
  return {"a node as the numbers proc,block,fact",
          TableShape::Values::Numbers,
          {{"proc procedure"}, {"block"}, {"fact"}}};
}

static TableShape shapeOfNodes(const LabelledFile &) {
  return {"one integer id",
          TableShape::Values::Numbers,
          {{"node", idStems, "target targets sink sinks"}}};
}

static tl::unexpected<Error> expectedNode(const auto &input, Record record) {
  return fail(ErrorKind::InvalidArgument, "expected ",
              shapeOfNodes(input).content, ", found ", quote(record.row.text));
}

static Result<uint32_t> resolve(const Problem &problem, Record record) {
  uint32_t numbers[3];
  for (size_t i = 0; i < 3; ++i) {
    std::optional<int64_t> number = parseInteger(record[i].bare());
    if (!number || *number < 0 || *number > UINT32_MAX)
      return expectedNode(problem, record);
    numbers[i] = *number;
  }
  return problem.layout.numberOf({numbers[0], numbers[1], numbers[2]});
}

static Result<uint32_t> resolve(const LabelledFile &file, Record record) {
  std::optional<int64_t> id = parseInteger(record[0].bare());
  if (!id)
    return expectedNode(file, record);
  auto found = std::ranges::lower_bound(file.ids, *id);
  if (found == file.ids.end() || *found != *id)
    return fail(ErrorKind::InvalidArgument, "the graph has no node ", *id);
  return found - file.ids.begin();
}

static Result<uint32_t> resolveText(const auto &input, std::string_view text) {
  static constexpr size_t places[] = {0, 1, 2};
  Row row{.text = text};
  for (std::string_view word : splitWords(text))
    row.cells.push_back({trim(word)});
  if (row.cells.size() != shapeOfNodes(input).columns.size())
    return expectedNode(input, {row, places});
  return resolve(input, {row, places});
}

Result<uint32_t> findNode(const Problem &problem, std::string_view text) {
  return resolveText(problem, text);
}

Result<uint32_t> findNode(const LabelledFile &file, std::string_view text) {
  return resolveText(file, text);
}

static Result<std::vector<uint32_t>>
readNodeTable(const std::filesystem::path &path, const auto &input,
              const ReadOptions &options) {
  std::vector<uint32_t> nodes;
  VYRE_TRY(readTable(
      path, shapeOfNodes(input),
      [&](Record record) { return resolve(input, record); }, appendTo(nodes),
      options.progress, options.warn));
  return nodes;
}

Result<std::vector<uint32_t>> readNodes(const std::filesystem::path &path,
                                        const Problem &problem,
                                        const ReadOptions &options) {
  return readNodeTable(path, problem, options);
}

Result<std::vector<uint32_t>> readNodes(const std::filesystem::path &path,
                                        const LabelledFile &file,
                                        const ReadOptions &options) {
  return readNodeTable(path, file, options);
}

} // namespace vyre::rt::ifds
