//===- Targets.cpp - The devices and launches under test ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Targets.h"

#include <algorithm>

using namespace vyre::rt;

void vyre::rt::PrintTo(const BfsSummary &summary, std::ostream *stream) {
  *stream << "reached " << summary.reached << ", max depth " << summary.maxDepth
          << ", depth sum " << summary.depthSum;
}

void vyre::rt::PrintTo(const ReachSummary &summary, std::ostream *stream) {
  *stream << "changed " << summary.changed << ", converged "
          << summary.converged << ", steps " << summary.steps;
}

namespace vyre::test {

Artifact readArtifact(const std::string &name) {
  return unwrap(Artifact::read(ownFolder() / "artifacts" / (name + ".vyre")));
}

Words Target::upload(const Numbers &values) const {
  return unwrap(primitives.device().upload(values));
}

Words Target::dirty(size_t size) const { return upload(Numbers(size, dirt)); }

DeviceGraph Target::upload(const Csr &graph) const {
  return unwrap(DeviceGraph::upload(primitives, graph));
}

Status Target::launch(const Artifact &artifact,
                      const std::vector<Argument> &arguments) const {
  VYRE_LET(module, primitives.device().load(artifact));
  return module.launch(artifact.programs.front().name, arguments, shape);
}

std::vector<Argument>
Target::argumentsOf(const Csr &graph,
                    std::initializer_list<Argument> others) const {
  std::vector<Argument> arguments = {{"node_count", graph.nodeCount()},
                                     {"offsets", upload(graph.offsets)},
                                     {"targets", upload(graph.targets)},
                                     {"kinds", upload(graph.kinds)}};
  arguments.insert(arguments.end(), others);
  return arguments;
}

static LaunchOptions shapeOf(uint32_t grid, uint32_t workgroup) {
  return {Dim3{grid}, Dim3{workgroup}};
}

/// The first has the device's defaults.
static std::vector<Target> targetsOf(DeviceKind kind,
                                     const Substitutes &substitutes) {
  std::vector<Target> targets;
  auto add = [&](const DeviceOptions &options,
                 std::initializer_list<LaunchOptions> shapes) {
    Primitives primitives(unwrap(Device::open(options)), substitutes);
    const DeviceInfo &device = primitives.device().info();
    for (const LaunchOptions &shape : shapes) {
      std::ostringstream name;
      name << nameOf(kind) << " with " << device.processors << " processors";
      if (shape.grid)
        name << ", a grid of " << shape.grid->x << " by " << shape.workgroup->x;
      targets.push_back({name.str(), primitives.withLaunch(shape), shape});
    }
  };
  if (kind == DeviceKind::Cpu) {
    add({.kind = kind, .threads = 2}, {{}});
    add({.kind = kind, .threads = 1}, {{}});
    add({.kind = kind, .threads = 3}, {{}, shapeOf(2, 1), shapeOf(1000, 7)});
    add({.kind = kind, .threads = 8}, {{}});
    return targets;
  }
  add({.kind = kind, .sim = {.seed = seedFrom(1), .check = true}},
      {{}, shapeOf(1, 1), shapeOf(3, 70), shapeOf(16, 33), shapeOf(2, 1024)});
  if (kind == DeviceKind::Sim)
    add({.kind = kind,
         .sim = {.seed = seedFrom(2),
                 .check = true,
                 .chip = 75,
                 .multiprocessors = 3}},
        {shapeOf(5, 128)});
  return targets;
}

Targets::Targets(const Substitutes &substitutes) {
  for (DeviceKind kind : testedDevices())
    groups.push_back(targetsOf(kind, substitutes));
}

/// An error says where it happened, which an exception's own report would not.
static void runOn(const Target &target, const Targets::Body &body) {
  SCOPED_TRACE(target.name);
  try {
    body(target);
  } catch (const std::runtime_error &error) {
    ADD_FAILURE() << error.what();
  }
}

void Targets::forEach(const Body &body) const {
  for (const std::vector<Target> &group : groups)
    for (const Target &target : group)
      runOn(target, body);
}

void Targets::forSome(const Body &body) {
  for (const std::vector<Target> &group : groups)
    for (size_t i = 0; i < group.size(); ++i)
      if (!group[i].isSimulated() || i == turn % group.size())
        runOn(group[i], body);
  ++turn;
}

void Targets::forEachDevice(const Body &body) const {
  for (const std::vector<Target> &group : groups)
    runOn(group.front(), body);
}

testing::AssertionResult same(const Numbers &found, const Numbers &expected) {
  if (found.size() != expected.size())
    return testing::AssertionFailure() << "expected " << expected.size()
                                       << " elements, found " << found.size();
  auto [left, right] = std::ranges::mismatch(found, expected);
  if (left == found.end())
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "expected " << *right << " at " << left - found.begin()
         << ", found " << *left;
}

} // namespace vyre::test
