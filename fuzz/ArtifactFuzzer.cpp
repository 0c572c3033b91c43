//===- ArtifactFuzzer.cpp - Fuzzes the artifact reader --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/core/Manifest.h"
#include "runtime/core/Shape.h"

#include <cstdlib>

using namespace vyre::rt;

/// Evaluating what `verify` accepted must stay in bounds.
static void evaluateAll(const Signature &program) {
  detail::Evaluator evaluate;
  for (size_t i = 0; i < program.parameters.size(); ++i)
    evaluate.arguments.push_back(i);
  for (const Requirement &requirement : program.requirements) {
    (void)evaluate(requirement.condition);
    for (const Expression &value : requirement.values)
      (void)evaluate(value);
  }
  for (const Expression &axis : program.defaultGrid)
    (void)evaluate(axis);
  for (const Kernel &kernel : {program.gpu, program.cpu.value_or(Kernel())})
    for (const Scratch &scratch : kernel.scratch)
      (void)evaluate(scratch.length);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string_view input(reinterpret_cast<const char *>(data), size);
  (void)Artifact::parse(input, "input");

  // Few changes survive the checksum, so the input is also read as a manifest.
  Result<Artifact> artifact = detail::readManifest(input, input);
  if (!artifact || !artifact->verify())
    return 0;
  for (const Signature &program : artifact->programs)
    evaluateAll(program);
  Result<Artifact> again = Artifact::parse(artifact->serialize(), "again");
  if (!again || *again != *artifact)
    std::abort();
  return 0;
}
