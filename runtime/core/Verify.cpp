//===- Verify.cpp - Consistency of an artifact's signatures ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A launch indexes by these numbers without checking them again.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/Artifact.h"
#include "Vyre/Runtime/Support.h"

#include <set>

namespace vyre::rt {
using namespace detail;
namespace {

using Op = Expression::Op;

/// What is known of a launch when an expression is evaluated.
enum class Known { Arguments, Workgroup, Grid };

Status verifyExpression(const Expression &expression, const Signature &program,
                        Known known) {
  if (expression.nodes.empty())
    return fail(bad, "the expression is empty");
  for (size_t i = 0; i < expression.nodes.size(); ++i) {
    const Expression::Node &node = expression.nodes[i];
    size_t count =
        node.op <= Op::WorkgroupSize ? 0 : 2 + (node.op == Op::Select);
    if (node.operands.size() != count)
      return fail(bad, "node ", i, " expected ", count, " operands, found ",
                  node.operands.size());
    for (uint32_t operand : node.operands)
      if (operand >= i)
        return fail(bad, "node ", i, " uses node ", operand,
                    ", which does not come before it");
    if ((node.op == Op::GridSize && known < Known::Grid) ||
        (node.op == Op::WorkgroupSize && known < Known::Workgroup))
      return fail(bad, "node ", i, " uses a launch size that is not yet known");
    if (node.op != Op::Argument)
      continue;
    if (node.value >= program.parameters.size())
      return fail(bad, "node ", i, " uses argument ", node.value, " of ",
                  program.parameters.size());
    const Parameter &parameter = program.parameters[node.value];
    if (!parameter.access && isFloat(parameter.type))
      return fail(bad, "node ", i, " uses the float '", parameter.name, "'");
  }
  return {};
}

Status verifyKernel(const Kernel &kernel, const Signature &program) {
  if (kernel.symbol.find('\0') != std::string::npos)
    return fail(bad, "a kernel's symbol holds a null byte");
  for (const Scratch &scratch : kernel.scratch)
    VYRE_TRY(about(verifyExpression(scratch.length, program, Known::Grid),
                   "length of scratch buffer '", scratch.name, "'"));
  return {};
}

Status verifyProgram(const Signature &program) {
  std::set<std::string_view> names;
  for (const Parameter &parameter : program.parameters) {
    if (!names.insert(parameter.name).second)
      return fail(bad, "two parameters are named '", parameter.name, "'");
    if (parameter.length && !parameter.access)
      return fail(bad, "the scalar '", parameter.name, "' has a length");
  }
  if (auto size = program.workgroupSize;
      size && !(size->x && size->y && size->z))
    return fail(bad, "the workgroup size has an axis of 0");
  for (const Requirement &requirement : program.requirements) {
    VYRE_TRY(about(
        verifyExpression(requirement.condition, program, Known::Arguments),
        "requirement"));
    for (const Expression &value : requirement.values)
      VYRE_TRY(about(verifyExpression(value, program, Known::Arguments),
                     "value of a requirement"));
  }
  if (program.defaultGrid.size() > 3)
    return fail(bad, "the default grid has more than three axes");
  for (const Expression &axis : program.defaultGrid)
    VYRE_TRY(about(verifyExpression(axis, program, Known::Workgroup),
                   "default grid"));
  VYRE_TRY(verifyKernel(program.gpu, program));
  for (const Kernel &kernel : program.serial)
    VYRE_TRY(verifyKernel(kernel, program));
  return program.cpu ? verifyKernel(*program.cpu, program) : Status();
}

Status verifyArtifact(const Artifact &artifact) {
  std::set<std::string_view> names;
  for (const Signature &program : artifact.programs) {
    if (!names.insert(program.name).second)
      return fail(bad, "two programs are named '", program.name, "'");
    VYRE_TRY(about(verifyProgram(program), "program '", program.name, "'"));
  }
  std::set<unsigned> chips;
  for (const GpuImage &image : artifact.gpuImages)
    if (!chips.insert(image.chip).second)
      return fail(bad, "two images are for sm_", image.chip);
  return {};
}

} // namespace

Status Artifact::verify() const {
  return catchOutOfMemory(
      [&] { return about(verifyArtifact(*this), "inconsistent artifact"); });
}

} // namespace vyre::rt
