//===- Offload.h - What offloaded loops call ----------------------*- C -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_C_OFFLOAD_H
#define VYRE_C_OFFLOAD_H

#include "Vyre-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What `vyre.offload` becomes. It is `vyreLaunchEmbedded`, but a GPU keeps its
/// copies of arrays for this thread's next call. `isWritten` says of each
/// argument whether the program may write it.
///
/// It gives `VyreErrorInvalidArgument` if the arguments are refused; all copies
/// have then come back. Any other failure ends the process.
VYRE_C_API VyreStatus vyreOffload(VyreModule *cache, const void *artifact,
                                  size_t size, const char *program,
                                  const VyreArgument *arguments, size_t count,
                                  const bool *isWritten);

// NOLINTNEXTLINE(modernize-use-using): this is C.
typedef enum VyreHostUse {
  VyreHostRead,
  VyreHostWrite,
  VyreHostFree
} VyreHostUse;

/// What `vyre.device.sync` becomes. Null and `SIZE_MAX` stand for all memory.
VYRE_C_API void vyreOffloadSync(const void *first, size_t bytes,
                                VyreHostUse use);

#ifdef __cplusplus
}
#endif

#endif // VYRE_C_OFFLOAD_H
