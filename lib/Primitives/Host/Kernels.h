//===- Kernels.h - Stock programs compiled into a library -------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_PRIMITIVES_HOST_KERNELS_H
#define VYRE_LIB_PRIMITIVES_HOST_KERNELS_H

#include "Vyre/Runtime/CommandQueue.h"
#include "Vyre/Runtime/Primitives.h"

namespace vyre::rt::detail {

/// What `vyre_embed_kernels` compiles into one library. A variant's name is its
/// primitive's, perhaps followed by a dot and more.
struct Kernels {
  struct Variant {
    std::string_view name;
    const char *begin, *end;

    Result<Artifact> parse() const {
      return Artifact::parse({begin, end}, name);
    }
  };

  /// Loads the variant or its substitute, unless `primitives` has done so.
  Result<Module> load(const Primitives &primitives,
                      std::string_view variant) const;
  /// `arguments` are those of the primitive without settings. A GPU gets
  /// `gpuWorkgroup` unless the user chose a size.
  void start(CommandQueue &queue, const Primitives &primitives,
             std::string_view variant, std::vector<Argument> arguments,
             std::optional<Dim3> gpuWorkgroup = std::nullopt) const;
  /// The same, and waits for it.
  Status launch(const Primitives &primitives, std::string_view variant,
                std::vector<Argument> arguments) const;

  std::span<const Variant> variants;
};

/// Scans and bitsets.
extern const Kernels generalKernels;

} // namespace vyre::rt::detail

#endif // VYRE_LIB_PRIMITIVES_HOST_KERNELS_H
