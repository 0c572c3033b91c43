//===- Stock.h - Finds and launches stock programs --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_GRAPH_STOCK_H
#define VYRE_RUNTIME_GRAPH_STOCK_H

#include "Vyre/Runtime/CommandQueue.h"
#include "Vyre/Runtime/Graph/Primitives.h"

#include <mutex>

namespace vyre::rt::detail {

/// The artifact of a variant that CMakeLists.txt names, or nothing.
std::string_view embeddedArtifact(std::string_view variant);

class StockModules {
public:
  StockModules(Device device, Substitutes substitutes)
      : device(std::move(device)), substitutes(std::move(substitutes)) {}

  Result<Module> load(std::string_view variant);

  const Device device;

private:
  const Substitutes substitutes;
  std::mutex mutex;
  std::map<std::string, Module, std::less<>> loaded;
};

struct StockAccess {
  static Status load(const Primitives &primitives, std::string_view variant);
  /// `arguments` are those of the primitive without settings. A GPU gets
  /// `gpuWorkgroup` unless the user chose a size.
  static void start(CommandQueue &queue, const Primitives &primitives,
                    std::string_view variant, std::vector<Argument> arguments,
                    std::optional<Dim3> gpuWorkgroup = std::nullopt);
  /// The same, and waits for it.
  static Status launch(const Primitives &primitives, std::string_view variant,
                       std::vector<Argument> arguments);
};

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_GRAPH_STOCK_H
