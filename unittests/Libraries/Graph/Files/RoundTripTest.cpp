//===- RoundTripTest.cpp - Random graphs, written and read ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"

#include <numeric>
#include <random>

using namespace vyre::rt;
using namespace vyre::test;

namespace {

struct Edge {
  uint32_t source, target, kinds;
};

/// Seeds that this divides give graphs large enough for several batches of ids,
/// blocks of text and stretches of rows.
constexpr unsigned largeEvery = 7;

class RoundTrip : public GraphFileTest,
                  public testing::WithParamInterface<unsigned> {
protected:
  RoundTrip() {
    bool isLarge = GetParam() % largeEvery == 0;
    nodes = 1 + below(isLarge ? 60000 : 50);
    edges.resize(isLarge ? 100000 : 1 + below(200));
    // Low numbers are hubs, with duplicates and self-loops among them.
    for (Edge &edge : edges)
      edge = {below(1 + below(nodes)), below(1 + below(nodes)),
              below(UINT32_MAX)};
    options.undirected = below(2);
    if (below(2))
      options.kindColumn = 3;
  }

  uint32_t below(uint32_t bound) { return random() % bound; }

  template <typename T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// The rows that the edges give, by the plainest means.
  Csr expectedCsr(const std::vector<uint32_t> &numberOf, size_t count) const {
    std::vector<std::vector<Edge>> rows(count);
    for (Edge edge : edges) {
      uint32_t source = numberOf[edge.source], target = numberOf[edge.target];
      rows[source].push_back({source, target, edge.kinds});
      if (options.undirected && source != target)
        rows[target].push_back({target, source, edge.kinds});
    }
    Csr csr{.symmetric = options.undirected};
    for (const std::vector<Edge> &row : rows) {
      for (Edge edge : row) {
        csr.targets.push_back(edge.target);
        if (options.kindColumn)
          csr.kinds.push_back(edge.kinds);
      }
      csr.offsets.push_back(csr.targets.size());
    }
    return csr;
  }

  Csr expectedCsr() const {
    std::vector<uint32_t> numberOf(nodes);
    std::iota(numberOf.begin(), numberOf.end(), 0);
    return expectedCsr(numberOf, nodes);
  }

  /// Reads `text` with some line end, perhaps compressed.
  GraphFile saveAndRead(const std::string &text) {
    const char *lineEnd = oneOf({"\n", "\r\n", "\r"});
    std::string saved;
    for (char c : text)
      saved += c == '\n' ? lineEnd : std::string_view(&c, 1);
    const char *filter =
        oneOf<const char *>({nullptr, nullptr, "gzip", "zstd"});
    return unwrap(read(filter ? compress(saved, filter) : saved));
  }

  std::string entries(const std::string &tag) const {
    std::ostringstream text;
    for (Edge edge : edges)
      text << tag << edge.source + 1 << ' ' << edge.target + 1 << ' '
           << edge.kinds << '\n';
    return text.str();
  }

  /// Checks an edge list whose ids `spell` gives, in rising order if they are
  /// integers.
  void checkEdgeList(const std::function<std::string(uint32_t)> &spell,
                     bool areIntegers) {
    char separator = oneOf({' ', '\t', ',', ';'});
    std::ostringstream text;
    if (below(2))
      text << "src" << separator << "dst" << separator << "kinds\n";
    std::vector<uint32_t> order;
    std::vector<bool> seen(nodes);
    for (Edge edge : edges) {
      for (uint32_t node : {edge.source, edge.target}) {
        const char *quote = below(50) ? "" : "\"";
        text << quote << spell(node) << quote << separator;
        if (!seen[node])
          order.push_back(node);
        seen[node] = true;
      }
      text << edge.kinds << (below(50) ? "\n" : "\n\n# a comment\n");
    }
    if (areIntegers)
      std::ranges::sort(order);

    GraphFile graph = saveAndRead(text.str());
    ASSERT_EQ(graph.nodeCount(), order.size());
    std::vector<uint32_t> numberOf(nodes);
    for (uint32_t number = 0; number < order.size(); ++number) {
      numberOf[order[number]] = number;
      ASSERT_EQ(graph.idOf(number), spell(order[number]));
      if (number % 16 == 0) {
        ASSERT_EQ(graph.find(spell(order[number])), number);
      }
    }
    EXPECT_TRUE(graph.csr == expectedCsr(numberOf, order.size()));
  }

  std::mt19937_64 random{GetParam()};
  uint32_t nodes;
  std::vector<Edge> edges;
};

TEST_P(RoundTrip, FormatsThatDeclareSizes) {
  std::string count = std::to_string(nodes) + " ";
  std::string sizes = count + std::to_string(edges.size()) + "\n";
  EXPECT_TRUE(saveAndRead("%%MatrixMarket matrix coordinate integer general\n" +
                          count + sizes + entries(""))
                  .csr == expectedCsr());
  if (options.kindColumn)
    options.kindColumn = 4;
  EXPECT_TRUE(saveAndRead("p sp " + sizes + entries("a ")).csr ==
              expectedCsr());

  options = {.undirected = true};
  Csr expected = expectedCsr();
  options = {};
  EXPECT_TRUE(saveAndRead("p tw " + sizes + entries("")).csr == expected);
  std::string rows;
  for (uint32_t node = 0; node < nodes; ++node) {
    for (uint32_t target : expected.targetsOf(node))
      rows.append(" ").append(std::to_string(target + 1));
    rows += '\n';
  }
  options.format = GraphFormat::Metis;
  EXPECT_TRUE(saveAndRead(sizes + rows).csr == expected);
}

TEST_P(RoundTrip, EdgeListsOfIntegers) {
  for (int64_t stride : {int64_t{1}, int64_t{70001}, int64_t{1} << 46})
    checkEdgeList([&](uint32_t node) { return std::to_string(node * stride); },
                  true);
  checkEdgeList(
      [](uint32_t node) { return std::to_string(node * int64_t{3} - 40); },
      true);
}

TEST_P(RoundTrip, EdgeListsWhoseIdsWidenLate) {
  // The last nodes are the rarest, so they tend to come late.
  auto isRare = [&](uint32_t node) { return node + 1 + nodes / 100 >= nodes; };
  edges.push_back({0, nodes - 1, 1});
  for (size_t zeros : {9, 20})
    checkEdgeList(
        [&](uint32_t node) {
          return std::to_string(node + 1) +
                 std::string(isRare(node) ? zeros : 0, '0');
        },
        true);

  edges.insert(edges.begin(), {0, 0, 1});
  options.names = true;
  checkEdgeList(
      [&](uint32_t node) {
        return std::to_string(node) + (isRare(node) ? "x" : "");
      },
      false);
}

TEST_P(RoundTrip, EdgeListsOfNames) {
  checkEdgeList(
      [](uint32_t node) {
        return std::string(1 + node % 40, 'n') + std::to_string(node) +
               (node % 5 ? "" : "$\xC3\xA9");
      },
      false);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RoundTrip,
                         testing::Range(1U, 2 * largeEvery + 1));

} // namespace
