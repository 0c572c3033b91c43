//===- HeldEdges.cpp - The edges that one rank has been given -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/files/ranks/HeldEdges.h"
#include "Vyre/Runtime/Support.h"
#include "io/Numbers.h"

namespace vyre::rt::detail {

Result<bool> BatchingSink::startRows(LineReader &) {
  if (!range)
    return false;
  uint64_t heading = range->begin == 0 ? lines.lineNumber() : 0;
  VYRE_TRY(lines.restrictTo(*range));
  for (std::string_view line; lines.lineNumber() < heading;)
    if (!lines.next(line))
      return lines.error("the heading does not end in the first piece");
  return true;
}

Status BatchingSink::startStream(LineReader &) {
  return range ? lines.error("the file cannot be read in pieces") : Status();
}

Status BatchingSink::finish() {
  if (state && batch.size())
    state = deliver(batch);
  batch = {batch.position + 2 * batch.size()};
  return state;
}

void BatchingSink::countEdge() {
  constexpr size_t largest = 1 << 15;
  if (batch.size() == batchSize) {
    if (!finish())
      lines.abandon();
    batchSize = std::min(2 * batchSize, largest);
  }
  ++edges;
  lastLine = lines.lineNumber();
}

void BatchingSink::add(uint64_t source, uint64_t target) {
  countEdge();
  if (batch.names.empty()) {
    batch.integers.push_back(source);
    return batch.integers.push_back(target);
  }
  batch.names.push_back(std::to_string(source));
  batch.names.push_back(std::to_string(target));
  batch.lines.push_back(lastLine);
}

void BatchingSink::add(std::string_view source, std::string_view target) {
  std::optional<Integer> from = parsePlainInteger(source),
                         to = parsePlainInteger(target);
  if (from && to && !from->negative && !to->negative)
    return add(from->bits, to->bits);
  countEdge();
  batch.names.emplace_back(source);
  batch.names.emplace_back(target);
  batch.lines.push_back(lastLine);
}

void HeldEdges::widenToNames() {
  if (std::exchange(hasNames, true))
    return;
  // Both tables number by first appearance, so the edges stay as they are.
  PagedArray<uint64_t> values = integers.takeKeys();
  values.drain([&](size_t i) {
    std::string text = std::to_string(values[i]);
    std::string_view id = text;
    uint32_t number = 0;
    names.insert({&id, 1}, &number);
    firstLines.push(0);
  });
}

Status HeldEdges::take(const EdgeBatch &batch) {
  size_t ids = hasNames ? names.keys().size() : integers.keys().size();
  if (std::max(edges.list.size(), ids) + 2 * batch.size() > Csr::maxNodes)
    return fail(invalid, "a rank's share is past the limit of ", Csr::maxNodes,
                " edges or ids; use more ranks");
  batches.emplace_back(batch.position, batch.size());
  edges.kinds.append(batch.kinds.data(), batch.kinds.size());
  uint32_t source = 0;
  auto addEnd = [&](size_t i, uint32_t number) {
    if (i % 2)
      edges.list.push({source, number});
    source = number;
  };
  auto addNames = [&](const std::vector<std::string> &list, bool hasLines) {
    names.insertAll(
        list.size(), [&](size_t i) { return std::string_view(list[i]); },
        [&](size_t i, uint32_t number) {
          if (number == firstLines.size())
            firstLines.push(hasLines ? batch.lines[i / 2] : 0);
          addEnd(i, number);
        });
  };
  if (hasNames) {
    std::vector<std::string> spelled(batch.integers.size());
    std::ranges::transform(batch.integers, spelled.begin(),
                           [](uint64_t id) { return std::to_string(id); });
    addNames(spelled, false);
  } else {
    integers.insertAll(
        batch.integers.size(), [&](size_t i) { return batch.integers[i]; },
        addEnd);
  }
  if (!batch.names.empty())
    widenToNames();
  addNames(batch.names, true);
  return {};
}

void HeldEdges::forEachEnd(
    const std::function<void(uint64_t, uint32_t)> &visit) const {
  const Edge *edge = edges.list.begin();
  for (auto [position, size] : batches)
    for (size_t i = 0; i < size; ++i, ++edge) {
      visit(position + 2 * i, edge->source);
      visit(position + 2 * i + 1, edge->target);
    }
}

} // namespace vyre::rt::detail
