//===- Decoder.cpp - From a statement to an instruction -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/parse/Decoder.h"
#include "simulator/instructions/Lanewise.h"

#include <algorithm>
#include <cstring>

namespace vyre::rt::sim {

ConstantPool::ConstantPool(std::vector<std::byte> &rows) : rows(rows) {
  // The guard of an instruction that has none.
  get(1, predicateType);
}

Operand ConstantPool::get(uint64_t value, Type type) {
  unsigned width = type.bytes == 0 ? 0 : type.bytes == 8 ? 8 : 4;
  auto [position, isNew] = offsets.try_emplace({value, width}, rows.size());
  if (isNew) {
    if (width == 0)
      value = value ? allLanes : 0;
    auto bytes = std::bit_cast<std::array<std::byte, 8>>(value);
    for (unsigned lane = 0; lane < (width ? warpSize : 1); ++lane)
      rows.insert(rows.end(), bytes.begin(),
                  bytes.begin() + (width ? width : bytes.size()));
  }
  return {position->second, type.bytes, type.bytes, true, type.isSigned()};
}

void Decoder::decode() {
  if (!decodeMove(*this) && !decodeCompare(*this) && !decodeMemory(*this) &&
      !decodeCollective(*this) && !decodeBarrier(*this) &&
      !decodeControl(*this) && !decodeFloat(*this) && !decodeInteger(*this) &&
      !decodeBits(*this))
    fail("unknown instruction");
  if (!statement.modifiers.empty())
    fail("unknown modifier " + quote(statement.modifiers.front()));
  if (argumentsLeft())
    fail("too many operands");
}

bool Decoder::take(std::string_view modifier) {
  auto position = std::ranges::find(statement.modifiers, modifier);
  if (position == statement.modifiers.end())
    return false;
  statement.modifiers.erase(position);
  return true;
}

std::optional<unsigned> Decoder::takeOneOf(Names names) {
  for (const std::string_view &name : names)
    if (take(name))
      return &name - names.begin();
  return std::nullopt;
}

unsigned Decoder::expectOneOf(Names names) {
  if (std::optional<unsigned> position = takeOneOf(names))
    return *position;
  std::string message = "expected one of";
  for (std::string_view name : names)
    message.append(" ").append(name);
  fail(message);
}

bool Decoder::isFloat() const {
  return std::ranges::any_of(statement.modifiers, [](std::string_view name) {
    return typeNamed(name).value_or(Type()).isFloat();
  });
}

static bool hasWord(std::string_view list, std::string_view word) {
  for (size_t at = list.find(word); at != list.npos;
       at = list.find(word, at + 1)) {
    size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') &&
        (end == list.size() || list[end] == ' '))
      return true;
  }
  return false;
}

Type Decoder::takeType(std::string_view allowed) {
  for (std::string_view modifier : statement.modifiers) {
    std::optional<Type> type = typeNamed(modifier);
    if (!type)
      continue;
    if (!hasWord(allowed, modifier.substr(1)))
      break;
    take(modifier);
    return *type;
  }
  fail("expected a type among " + std::string(allowed));
}

void Decoder::requireChip(unsigned oldest) const {
  if (chip < oldest)
    fail("expected a target of sm_" + std::to_string(oldest) + " or newer");
}

const Argument &Decoder::peek(size_t ahead) const {
  if (ahead >= argumentsLeft())
    fail("too few operands");
  return statement.arguments[taken + ahead];
}

const Argument &Decoder::next() {
  const Argument &argument = peek();
  ++taken;
  return argument;
}

Operand &Decoder::append(const Argument &argument, Type type, Fit fit) {
  if (argument.kind != Argument::Register)
    fail("expected a register");
  bool isWider = fit == MayBeWider && argument.bytes > type.bytes;
  if (argument.bytes != type.bytes && !isWider)
    fail(type.bytes
             ? "expected a register of " + std::to_string(type.bits()) + " bits"
             : "expected a predicate");
  return in.operands.at(in.operandCount++) = {
             argument.number, argument.bytes,  type.bytes,
             false,           type.isSigned(), argument.isNegated};
}

void Decoder::output(const Argument &argument, Type type, Fit fit) {
  if (argument.isNegated || argument.isReadOnly)
    fail("expected a register that can be written");
  if (argument.kind == Argument::Sink)
    append({Argument::Register, entry.virtualRegisters++, type.bytes}, type,
           fit);
  else
    append(argument, type, fit);
  ++in.outputCount;
}

void Decoder::input(const Argument &argument, Type type, Fit fit) {
  if (argument.kind != Argument::Constant) {
    append(argument, type, fit);
    return;
  }
  std::optional<uint64_t> bits = argument.literal.as(type);
  if (!bits)
    fail("a constant does not suit the type");
  constant(*bits, type);
}

void Decoder::constant(uint64_t value, Type type) {
  in.operands.at(in.operandCount++) = constants.get(value, type);
}

void Decoder::outputPair(Type type) {
  const Argument &argument = next();
  if (argument.kind == Argument::Pair) {
    output(argument.parts[0], type);
    output(argument.parts[1], predicateType);
  } else {
    output(argument, type);
    output({Argument::Sink}, predicateType);
  }
}

void Decoder::operands(Type result, std::initializer_list<Type> inputs) {
  output(result);
  for (Type type : inputs)
    input(type);
}

void Decoder::perLane(LaneFunction function, Type result,
                      std::initializer_list<Type> inputs) {
  in.run = runPerLane;
  in.function = function;
  operands(result, inputs);
}

void Decoder::fail(const std::string &message) const {
  throw LoadError{statement.line, message + " in " + quote(statement.text)};
}

} // namespace vyre::rt::sim
