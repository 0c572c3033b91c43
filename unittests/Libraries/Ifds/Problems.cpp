//===- Problems.cpp - Problems for the tests ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Ifds/Problems.h"

#include <fstream>
#include <sys/mman.h>
#include <unistd.h>

namespace vyre::test {
using namespace rt::ifds;
using nlohmann::json;

TextFile::TextFile(std::string_view text)
    : descriptor(memfd_create("text", 0)) {
  if (!(std::ofstream(path()) << text << std::flush))
    throw std::runtime_error("cannot write a file in memory");
}

TextFile::~TextFile() { close(descriptor); }

std::filesystem::path TextFile::path() const {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

Problem parseProblem(const json &problem) {
  return unwrap(
      readProblem(TextFile(problem.dump()).path(), {.skipsInvalid = true}));
}

/// The solver's workgroup memory lets the simulator hold fewer workgroups than
/// the largest grid has.
static rt::Primitives primitivesOf(const Target &target) {
  rt::LaunchOptions shape = target.shape;
  if (shape.grid)
    shape.grid->x = std::min(shape.grid->x, 8u);
  return target.primitives.withLaunch(shape);
}

Supergraph uploadTo(const Target &target, const LabelledGraph &graph) {
  return unwrap(Supergraph::upload(primitivesOf(target), graph));
}

Supergraph explodeOn(const Target &target, const Problem &problem) {
  return unwrap(Supergraph::explode(
      primitivesOf(target), problem.layout,
      unwrap(upload(target.primitives.device(), problem.tables)),
      /*skipsInvalid=*/true));
}

json makeProblem(Random &random, uint32_t procs, uint32_t maxBlocks,
                 uint32_t maxFacts) {
  bool isUniform = random.below(4) == 0;
  Numbers blocks(procs, maxBlocks), facts(procs, maxFacts);
  for (uint32_t proc = 0; proc < procs && !isUniform; ++proc) {
    blocks[proc] -= random.below(maxBlocks);
    facts[proc] -= random.below(maxFacts);
  }
  json problem = {{"procs", procs},
                  {"blocks", isUniform ? json(maxBlocks) : json(blocks)},
                  {"facts", isUniform ? json(maxFacts) : json(facts)}};

  auto below = [&](int64_t end) -> int64_t {
    const int64_t bad[] = {end, end + 1, -1, 0xFFFFFFFF, int64_t(1) << 32};
    return random.below(60) ? random.below(end) : bad[random.below(5)];
  };
  auto proc = [&](uint32_t valid) { return random.below(80) ? valid : procs; };
  auto repeat = [&](uint32_t most, auto add) {
    for (uint32_t i = random.below(most + 1); i > 0; --i)
      add(random.below(procs), random.below(procs));
  };
  uint32_t size = procs * maxBlocks;
  repeat(3 * size, [&](uint32_t p, uint32_t) {
    problem["intra"].push_back({proc(p), below(blocks[p]), below(blocks[p])});
  });
  for (const char *key : {"kill", "kill", "gen"})
    repeat(size, [&](uint32_t p, uint32_t) {
      problem[key].push_back({proc(p), below(blocks[p]), below(facts[p])});
    });
  repeat(2 * size, [&](uint32_t p, uint32_t) {
    problem["flow"].push_back(
        {proc(p), below(blocks[p]), below(facts[p]), below(facts[p])});
  });
  auto ends = [&](uint32_t p, uint32_t q) {
    return json{proc(p), below(blocks[p]), proc(q), below(blocks[q])};
  };
  repeat(procs / 2, [&](uint32_t p, uint32_t q) {
    problem["inter"].push_back(ends(p, q));
  });

  auto addLabelled = [&](const char *key, uint32_t p, uint32_t q,
                         int64_t site) {
    json edge = ends(p, q);
    edge.push_back(site);
    if (random.below(3) != 0) {
      json &list = edge.emplace_back(json::array());
      for (uint32_t i = random.below(5); i > 0; --i)
        list.push_back({below(facts[p]), below(facts[q])});
    }
    problem[key].push_back(edge);
  };
  uint32_t sites = 1 + random.below(2 * size);
  repeat(size, [&](uint32_t caller, uint32_t callee) {
    int64_t site = below(sites);
    site = random.below(2) ? site : maxSite - site;
    addLabelled("call", caller, callee, site);
    for (uint32_t exits = random.below(4); exits > 0; --exits)
      addLabelled("return", callee, caller, site);
  });
  repeat(2, [&](uint32_t p, uint32_t) {
    problem["seeds"].push_back(
        {p, random.below(blocks[p]), random.below(2) * random.below(facts[p])});
  });
  return problem;
}

} // namespace vyre::test
