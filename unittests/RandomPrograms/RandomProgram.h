//===- RandomProgram.h - Programs from a seed -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_RANDOMPROGRAMS_RANDOMPROGRAM_H
#define VYRE_UNITTESTS_RANDOMPROGRAMS_RANDOMPROGRAM_H

#include "Semantics/Random.h"
#include "Semantics/Sort.h"
#include "Vyre/Dialect/Vyre.h"
#include "Vyre/Runtime/Signature.h"

namespace vyre::test {

/// A program that is valid and free of races, and whose results do not depend
/// on the order of its items or invocations.
struct RandomProgram {
  /// Positions of arguments. Only the order of the filled slots may vary.
  struct Queue {
    unsigned slots, counter;
  };

  mlir::OwningOpRef<mlir::ModuleOp> module;
  ProgramOp program;
  /// One for each argument.
  std::vector<Contents> inputs;
  std::vector<Queue> queues;
};

RandomProgram generateProgram(mlir::MLIRContext &context, Level level,
                              uint64_t seed);

/// Moves stretches of `program` into helpers, which may call one another.
void outlineHelpers(ProgramOp program, Random &random);
/// Gives each op and block argument a location of any kind.
void scatterLocations(mlir::ModuleOp module, Random &random);
/// Runs some of upstream's passes that keep Vyre's semantics, and gives their
/// flags.
mlir::FailureOr<std::string> runUpstreamPasses(mlir::ModuleOp module,
                                               Random &random);
/// Runs upstream's --remove-dead-values, which leaves poison behind. Gives
/// false, and changes nothing, where that pass goes wrong.
bool removeDeadValues(RandomProgram &sample);

struct Outcome {
  /// Words of the message of the fault, or empty.
  std::string fault;
  /// One for each argument, unless there was a fault.
  std::vector<Contents> arguments;

  bool operator==(const Outcome &) const = default;
};

/// Runs `program` by the ops' specifications, with nothing from the passes. A
/// work-level program takes a launch of one invocation.
Outcome interpret(ProgramOp program, llvm::ArrayRef<Contents> inputs,
                  rt::Dim3 grid = {}, rt::Dim3 workgroup = {});

} // namespace vyre::test

#endif // VYRE_UNITTESTS_RANDOMPROGRAMS_RANDOMPROGRAM_H
