//===- Binding.h - Matches arguments with parameters ------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_CORE_BINDING_H
#define VYRE_RUNTIME_CORE_BINDING_H

#include "Vyre/Runtime/Support.h"
#include "runtime/core/Backend.h"

namespace vyre::rt::detail {

/// A buffer that a kernel can reach.
struct BoundBuffer {
  /// Such as "argument" or "scratch buffer".
  std::string_view role;
  std::string_view name;
  ScalarType type;
  uint64_t address;
  uint32_t length;
  bool written;

  uint64_t end() const { return address + length * sizeOf(type); }
};

/// The parameters of one launch. It is reused, so that launches do not
/// allocate.
class Binding {
public:
  /// Starts afresh, and checks the arguments and the program's requirements.
  Status bindArguments(const Signature &program,
                       std::span<const Argument> arguments,
                       const Backend &device);
  /// Appends the scratch buffers and the status block, whose address it
  /// returns.
  Result<uint64_t> bindScratch(const Kernel &kernel, const Shape &shape,
                               Backend &device);
  Result<uint32_t> evaluateLength(const Scratch &scratch);

  std::vector<uint64_t> slots;
  std::vector<BoundBuffer> buffers;
  Evaluator evaluate;

private:
  Status matchNames(const Signature &program,
                    std::span<const Argument> arguments);
  Status bindScalar(ScalarType type, const Argument &argument);
  Status bindBuffer(const Parameter &parameter, const Argument &argument,
                    const Backend &device);
  Status checkRequirement(const Requirement &requirement);
  /// With pools for `workers` workgroups, which may take `poolBytes` in all.
  Status provideScratch(const Kernel &kernel, const Shape &shape,
                        uint64_t workers, uint64_t poolBytes, Backend &device);

  std::vector<const Argument *> ordered;
  std::vector<Piece> pieces;
};

/// " in region 'a/b' at file:1:2", without the parts that are unknown.
std::string describe(const SourcePlace &place);

/// `outcome` holds a fault.
std::string describeFault(const Kernel &kernel, const Outcome &outcome);

/// "'a', 'b'", or "none".
template <typename Named>
std::string listNames(const std::vector<Named> &things) {
  std::string list;
  for (const Named &thing : things)
    list += (list.empty() ? "'" : ", '") + thing.name + "'";
  return list.empty() ? "none" : list;
}

} // namespace vyre::rt::detail

#endif // VYRE_RUNTIME_CORE_BINDING_H
