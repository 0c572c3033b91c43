//===- Reports.cpp - What jobs on graphs print ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports.h"
#include "Files.h"
#include "io/Tsv.h"

namespace vyre::run {
using namespace rt;

void reportSize(Session &session, uint64_t nodes, uint64_t arcs) {
  session.json = {{"nodes", nodes}, {"edges", arcs}};
  session.summary << "nodes " << nodes << ", edges " << arcs << '\n';
}

static void addSearches(Json &json, const std::vector<SearchAnswer> &answers,
                        bool hasPaths) {
  auto pathOf = [](const SearchAnswer &answer) {
    return answer.path.empty() ? Json() : Json(answer.path);
  };
  for (const SearchAnswer &answer : answers) {
    Json query = {{"source", answer.source},
                  {"reached", answer.reached},
                  {"max_depth", answer.maxDepth},
                  {"depth_sum", answer.depthSum}};
    if (hasPaths)
      query["path"] = pathOf(answer);
    json["queries"].push_back(std::move(query));
  }
  // No path counts as the longest.
  auto hops = [](const SearchAnswer &answer) { return answer.path.size() - 1; };
  if (hasPaths)
    json["path"] = pathOf(*std::ranges::min_element(answers, {}, hops));
}

void reportSearches(Session &session, const std::vector<SearchAnswer> &answers,
                    const std::optional<std::string> &target) {
  if (session.wantsJson)
    return addSearches(session.json, answers, target.has_value());
  std::ostream &text = session.summary;
  for (const auto &[source, reached, maxDepth, depthSum, path] : answers) {
    text << "source " << oneLine(source) << ": reached " << reached
         << ", max depth " << maxDepth << ", depth sum " << depthSum << '\n';
    if (!target)
      continue;
    if (path.empty())
      text << "  no path to " << oneLine(*target);
    for (size_t i = 0; i < path.size(); ++i)
      text << (i ? " -> " : "  path ") << oneLine(path[i]);
    text << '\n';
  }
}

std::string searchRow(const std::string &source, const std::string &node,
                      uint32_t depth, const std::string &parent) {
  std::string row = tsvCell(source) + '\t';
  row.append(tsvCell(node)) += '\t';
  row.append(std::to_string(depth)) += '\t';
  row.append(tsvCell(parent)) += '\n';
  return row;
}

void reportComponents(Session &session, uint64_t count, uint64_t largest) {
  session.json.update({{"components", count}, {"largest", largest}});
  session.summary << "components " << count << ", largest " << largest << '\n';
}

void reportIterations(Session &session, const PageRankOptions &options,
                      const PageRanks &ranks) {
  session.json["iterations"] = ranks.iterations;
  session.summary << "iterations " << ranks.iterations << '\n';
  if (options.tolerance == 0)
    return;
  session.json["converged"] = ranks.converged;
  if (!ranks.converged)
    tell("warning: the tolerance " + formatReal(options.tolerance) +
         " was not met in " + std::to_string(ranks.iterations) +
         " iterations; raise --iterations or --tolerance");
}

void keepTop(std::vector<Scored> &nodes) {
  auto end = nodes.begin() + std::min<ptrdiff_t>(std::ssize(nodes), topSize);
  std::ranges::partial_sort(nodes, end, {}, [](Scored each) {
    return std::pair(-each.score, each.node);
  });
  nodes.erase(end, nodes.end());
}

std::vector<Scored> findTop(std::span<const double> scores, uint64_t first) {
  std::vector<Scored> top;
  for (double score : scores) {
    top.push_back({first++, score});
    if (top.size() == 4096)
      keepTop(top);
  }
  keepTop(top);
  return top;
}

void reportTop(Session &session, std::span<const Scored> top,
               std::span<const std::string> ids) {
  Json &list = session.json["top"] = Json::array();
  for (size_t i = 0; i < top.size(); ++i) {
    list.push_back({{"node", ids[i]}, {"score", toJson(top[i].score)}});
    session.summary << "  " << oneLine(ids[i]) << ' ' << top[i].score << '\n';
  }
}

} // namespace vyre::run
