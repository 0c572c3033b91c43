//===- Module.h - Loaded programs and their launches ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_MODULE_H
#define VYRE_RUNTIME_MODULE_H

#include "Vyre/Runtime/Buffer.h"

#include <variant>

namespace vyre::rt {
namespace detail {
struct LoadedModule;
} // namespace detail

/// A value for the parameter of that name. An integer binds to an integer
/// parameter whose width holds it, as signed or unsigned, or to a float.
struct Argument {
  Argument(std::string_view name, AnyBuffer buffer)
      : name(name), value(std::move(buffer)) {}
  template <std::signed_integral T>
  Argument(std::string_view name, T scalar)
      : name(name), value(static_cast<int64_t>(scalar)) {}
  template <std::unsigned_integral T>
  Argument(std::string_view name, T scalar)
      : name(name), value(static_cast<uint64_t>(scalar)) {}
  Argument(std::string_view name, double scalar) : name(name), value(scalar) {}

  std::string name;
  std::variant<int64_t, uint64_t, double, AnyBuffer> value;
};

/// The device chooses what is left out.
struct LaunchOptions {
  /// In workgroups.
  std::optional<Dim3> grid;
  /// In invocations.
  std::optional<Dim3> workgroup;
};

/// An artifact's programs on one device. It is a handle, and keeps the device
/// alive.
class Module {
public:
  std::span<const Signature> programs() const;
  /// Whether `sim::Options::check` is on, but cannot judge the items of
  /// programs. That takes CPU code that this machine can run.
  bool checksOnlyThreads() const;
  /// The error lists the programs that there are.
  Result<const Signature *> find(std::string_view program) const;

  /// Checks the arguments, runs the program and waits for its end.
  Status launch(std::string_view program, std::span<const Argument> arguments,
                const LaunchOptions &options = {}) const;
  Status launch(std::string_view program,
                std::initializer_list<Argument> arguments,
                const LaunchOptions &options = {}) const {
    return launch(program, std::span(arguments.begin(), arguments.size()),
                  options);
  }

private:
  friend class CommandQueue;
  friend class Device;
  explicit Module(std::shared_ptr<detail::LoadedModule> loaded)
      : loaded(std::move(loaded)) {}

  std::shared_ptr<detail::LoadedModule> loaded;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_MODULE_H
