//===- Targets.h - The devices and launches under test ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_TARGETS_H
#define VYRE_UNITTESTS_LIBRARIES_TARGETS_H

#include "Libraries/Graphs.h"
#include "Support/Devices.h"
#include "Support/Testing.h"
#include "Vyre/Runtime/Graph/DeviceGraph.h"

#include <functional>

namespace vyre::rt {
void PrintTo(const BfsSummary &summary, std::ostream *stream);
void PrintTo(const ReachSummary &summary, std::ostream *stream);
} // namespace vyre::rt

namespace vyre::test {

/// One of those that CMakeLists.txt compiles into `artifacts`, beside this
/// executable.
rt::Artifact readArtifact(const std::string &name);

/// A device and a launch shape. The simulator runs with its checker.
struct Target {
  bool isSimulated() const {
    return primitives.device().info().kind == rt::DeviceKind::Sim;
  }
  rt::Words upload(const Numbers &values) const;
  /// Filled with a pattern that no result has.
  rt::Words dirty(size_t size) const;
  rt::DeviceGraph upload(const rt::Csr &graph) const;

  /// Launches a program directly, which the typed API would not let bad data
  /// reach.
  rt::Status launch(const rt::Artifact &artifact,
                    const std::vector<rt::Argument> &arguments) const;
  /// The arguments that describe `graph`, and then `others`.
  std::vector<rt::Argument>
  argumentsOf(const rt::Csr &graph,
              std::initializer_list<rt::Argument> others) const;

  std::string name;
  rt::Primitives primitives;
  rt::LaunchOptions shape;
};

constexpr uint32_t dirt = 0xDEADBEEF;

inline Numbers download(const rt::Words &words) {
  return unwrap(words.download());
}

class Targets {
public:
  using Body = std::function<void(const Target &)>;

  explicit Targets(const rt::Substitutes &substitutes = {});

  /// Every thread count and launch shape.
  void forEach(const Body &body) const;
  /// The same, but of the simulator's, which are slow, only the next in turn.
  void forSome(const Body &body);
  /// One of each device.
  void forEachDevice(const Body &body) const;

private:
  /// By device.
  std::vector<std::vector<Target>> groups;
  size_t turn = 0;
};

/// The first difference between two long arrays.
testing::AssertionResult same(const Numbers &found, const Numbers &expected);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_TARGETS_H
