//===- Binding.cpp - Matches arguments with parameters --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "runtime/core/Binding.h"

#include <algorithm>
#include <bit>

namespace vyre::rt::detail {

std::string describe(const SourcePlace &place) {
  std::ostringstream text;
  if (!place.region.empty())
    text << " in region '" << place.region << "'";
  if (!place.file.empty())
    text << " at " << place.file << ':' << place.line << ':' << place.column;
  return text.str();
}

std::string describeFault(const Kernel &kernel, const Outcome &outcome) {
  uint32_t number = outcome[abi::FaultSiteWord] - 1;
  if (number >= kernel.faults.size())
    return "fault " + std::to_string(number) +
           ", which the artifact does not list";
  const FaultSite &site = kernel.faults[number];
  std::string text = site.text;
  if (site.kind == FaultSite::Kind::OutOfBounds)
    text += " is out of bounds: index " +
            std::to_string(outcome[abi::FaultIndexWord]) + ", length " +
            std::to_string(outcome[abi::FaultLengthWord]);
  else
    text = site.kind == FaultSite::Kind::Trap ? "trap: " + text
                                              : "division by zero";
  return text + describe(site.place);
}

Status Binding::matchNames(const Signature &program,
                           std::span<const Argument> arguments) {
  const std::vector<Parameter> &parameters = program.parameters;
  ordered.assign(parameters.size(), nullptr);
  for (const Argument &argument : arguments) {
    auto found = std::ranges::find(parameters, argument.name, &Parameter::name);
    if (found == parameters.end())
      return fail(invalid, "unknown argument '", argument.name, "'; it takes ",
                  listNames(parameters));
    if (std::exchange(ordered[found - parameters.begin()], &argument))
      return fail(invalid, "argument '", argument.name, "' is given twice");
  }
  for (size_t i = 0; i < parameters.size(); ++i)
    if (!ordered[i])
      return fail(invalid, "missing argument '", parameters[i].name, "'");
  return {};
}

static Result<uint64_t> toBits(const AnyBuffer &, ScalarType type) {
  return fail(invalid, "expected a scalar ", nameOf(type), ", found a buffer");
}

static Result<uint64_t> toBits(double value, ScalarType type) {
  if (type == ScalarType::F64)
    return std::bit_cast<uint64_t>(value);
  if (!isFloat(type))
    return fail(invalid, "expected an ", nameOf(type), ", found the float ",
                value);
  uint32_t bits = roundToBits(value, type);
  if (std::isfinite(value) && bits == roundToBits(value * INFINITY, type))
    return fail(invalid, value, " does not fit in an ", nameOf(type));
  return bits;
}

static Result<uint64_t> toBits(std::integral auto value, ScalarType type) {
  if (isFloat(type))
    return toBits(static_cast<double>(value), type);
  uint64_t mask = UINT64_MAX >> (64 - 8 * sizeOf(type));
  if (std::cmp_greater(value, mask) ||
      std::cmp_less(value, -int64_t(mask / 2) - 1))
    return fail(invalid, value, " does not fit in an ", nameOf(type));
  return uint64_t(value) & mask;
}

Status Binding::bindScalar(ScalarType type, const Argument &argument) {
  auto convert = [&](const auto &value) { return toBits(value, type); };
  VYRE_LET(bits, std::visit(convert, argument.value));
  slots.push_back(bits);
  evaluate.arguments.push_back(bits);
  return {};
}

Status Binding::bindBuffer(const Parameter &parameter, const Argument &argument,
                           const Backend &device) {
  const auto *buffer = std::get_if<AnyBuffer>(&argument.value);
  if (!buffer || buffer->type() != parameter.type)
    return fail(invalid, "expected a buffer of ", nameOf(parameter.type),
                ", found ", buffer ? "one of " : "a scalar",
                buffer ? nameOf(buffer->type()) : "");
  if (parameter.length && *parameter.length != buffer->size())
    return fail(invalid, "expected ", *parameter.length, " elements, found ",
                buffer->size());
  if (!buffer->empty() && buffer->backend().get() != &device)
    return fail(invalid, "the buffer belongs to another device");

  BoundBuffer bound{"argument",
                    parameter.name,
                    parameter.type,
                    buffer->address(),
                    uint32_t(buffer->size()),
                    parameter.access != Access::Read};
  for (const BoundBuffer &other : buffers)
    if ((bound.written || other.written) &&
        std::max(bound.address, other.address) <
            std::min(bound.end(), other.end()))
      return fail(invalid, "it overlaps argument '", other.name, "', and '",
                  bound.written ? bound.name : other.name, "' is written");
  buffers.push_back(bound);
  slots.insert(slots.end(), {bound.address, bound.length});
  evaluate.arguments.push_back(bound.length);
  return {};
}

Status Binding::checkRequirement(const Requirement &requirement) {
  Result<uint64_t> holds = evaluate(requirement.condition);
  if (!holds)
    return fail(invalid, holds.error().message, " in a requirement",
                describe(requirement.place));
  if (*holds)
    return {};
  std::string message;
  std::string_view rest = requirement.message;
  for (const Expression &expression : requirement.values) {
    size_t hole = rest.find("{}");
    if (hole == std::string_view::npos)
      break;
    Result<uint64_t> value = evaluate(expression);
    message += rest.substr(0, hole);
    message += value ? std::to_string(*value) : "?";
    rest.remove_prefix(hole + 2);
  }
  return fail(invalid, message, rest, describe(requirement.place));
}

Status Binding::bindArguments(const Signature &program,
                              std::span<const Argument> arguments,
                              const Backend &device) {
  slots.clear();
  buffers.clear();
  evaluate.arguments.clear();
  VYRE_TRY(matchNames(program, arguments));
  for (size_t i = 0; i < ordered.size(); ++i) {
    const Parameter &parameter = program.parameters[i];
    VYRE_TRY(about(parameter.access ? bindBuffer(parameter, *ordered[i], device)
                                    : bindScalar(parameter.type, *ordered[i]),
                   "argument '", parameter.name, "'"));
  }
  for (const Requirement &requirement : program.requirements)
    VYRE_TRY(checkRequirement(requirement));
  return {};
}

Result<uint32_t> Binding::evaluateLength(const Scratch &scratch) {
  VYRE_LET(length, about(evaluate(scratch.length), "length of scratch buffer '",
                         scratch.name, "'"));
  if (length > UINT32_MAX)
    return fail(invalid, "scratch buffer '", scratch.name, "' would have ",
                length, " elements; the limit is ", UINT32_MAX);
  return length;
}

Status Binding::provideScratch(const Kernel &kernel, const Shape &shape,
                               uint64_t workers, uint64_t poolBytes,
                               Backend &device) {
  evaluate.workgroupSize = volume(shape.workgroup);
  pieces.clear();
  uint64_t pooled = 0;
  for (const Scratch &scratch : kernel.scratch) {
    evaluate.gridSize = scratch.isPool ? workers : volume(shape.grid);
    VYRE_LET(length, evaluateLength(scratch));
    pieces.push_back({length * sizeOf(scratch.type), scratch.zeroed});
    pooled += scratch.isPool ? pieces.back().size : 0;
  }
  if (pooled > poolBytes)
    return fail(ErrorKind::OutOfMemory, "the pools are too large");
  pieces.push_back({abi::StatusWords * sizeof(uint32_t), true});
  return about(device.provideScratch(pieces), "scratch memory");
}

Result<uint64_t> Binding::bindScratch(const Kernel &kernel, const Shape &shape,
                                      Backend &device) {
  // Fewer tasks run at once until their pools fit, and leave most of the memory
  // to others. A single task may take what it needs.
  uint64_t workers = std::ranges::any_of(kernel.scratch, &Scratch::isPool)
                         ? volume(shape.grid)
                         : 1;
  while (workers > 1 && !provideScratch(kernel, shape, workers,
                                        device.memoryBytes / 4, device))
    workers = workers * 7 / 8;
  if (workers == 1)
    VYRE_TRY(provideScratch(kernel, shape, 1, UINT64_MAX, device));

  for (size_t i = 0; i < kernel.scratch.size(); ++i) {
    const Scratch &scratch = kernel.scratch[i];
    uint32_t length = pieces[i].size / sizeOf(scratch.type);
    buffers.push_back({"scratch buffer", scratch.name, scratch.type,
                       pieces[i].address, length, true});
    slots.insert(slots.end(), {pieces[i].address, length});
  }
  uint64_t status = pieces.back().address;
  buffers.push_back({"the runtime's buffer", "status", ScalarType::I32, status,
                     abi::StatusWords, true});
  slots.insert(slots.end(), {status, abi::StatusWords});
  return status;
}

} // namespace vyre::rt::detail
