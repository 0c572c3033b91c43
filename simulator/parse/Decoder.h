//===- Decoder.h - From a statement to an instruction -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_PARSE_DECODER_H
#define VYRE_SIMULATOR_PARSE_DECODER_H

#include "simulator/parse/Lexer.h"

namespace vyre::rt::sim {

/// An operand as written, with its names resolved.
struct Argument {
  enum Kind : uint8_t {
    Register,
    /// A number, or the address of a variable.
    Constant,
    /// `_`
    Sink,
    /// `%clock` and its like.
    Clock,
    /// `{a, b}`
    Vector,
    /// `a|b`
    Pair,
    /// `[a + displacement]`
    Address,
  };
  Kind kind = Constant;
  /// Of a register.
  uint32_t number = 0;
  uint8_t bytes = 0;
  bool isNegated = false;
  bool isReadOnly = false;
  /// A constant's value, or an address's displacement.
  Literal literal;
  /// Where the variable that a constant names is kept.
  Space space = Space::Generic;
  std::vector<Argument> parts;
};

struct Statement {
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Argument> arguments;
  std::string_view text;
  uint32_t line = 0;
  /// A bit for each byte of a load, from the pragma `used_bytes_mask`.
  uint32_t usedBytes = UINT32_MAX;
};

/// Gives each distinct constant of a kernel one row.
class ConstantPool {
public:
  explicit ConstantPool(std::vector<std::byte> &rows);
  Operand get(uint64_t value, Type type);

private:
  std::vector<std::byte> &rows;
  std::map<std::pair<uint64_t, unsigned>, uint32_t> offsets;
};

/// Decoding takes modifiers and arguments from a statement one by one. Any that
/// are left at the end are unknown, and refuse the module.
class Decoder {
public:
  using Names = std::initializer_list<std::string_view>;

  Decoder(Statement &statement, Instruction &in, Entry &entry,
          ConstantPool &constants, unsigned chip)
      : statement(statement), in(in), entry(entry), constants(constants),
        chip(chip) {}

  /// Fills the instruction, or throws `LoadError`.
  void decode();

  bool is(std::string_view opcode) const { return statement.opcode == opcode; }
  bool take(std::string_view modifier);
  /// The position among `names` of the one that was taken.
  std::optional<unsigned> takeOneOf(Names names);
  unsigned expectOneOf(Names names);
  /// Whether a floating-point type is left to take.
  bool isFloat() const;
  /// Takes the first type, which must be in a list such as "u32 s32".
  Type takeType(std::string_view allowed);
  void requireChip(unsigned oldest) const;

  size_t argumentsLeft() const { return statement.arguments.size() - taken; }
  const Argument &peek(size_t ahead = 0) const;
  const Argument &next();

  /// Only loads, stores and conversions may use a register that is too wide.
  enum Fit { Exact, MayBeWider };
  /// These append an operand; outputs come first.
  void output(const Argument &argument, Type type, Fit fit = Exact);
  void input(const Argument &argument, Type type, Fit fit = Exact);
  void output(Type type, Fit fit = Exact) { output(next(), type, fit); }
  void input(Type type, Fit fit = Exact) { input(next(), type, fit); }
  void constant(uint64_t value, Type type);
  /// An output that may be written `d|p`; a sink stands in for a missing `p`.
  void outputPair(Type type);
  /// One output, and an input for each of `inputs`.
  void operands(Type result, std::initializer_list<Type> inputs);
  /// Operands as above, for an instruction that is `function` in each lane.
  void perLane(LaneFunction function, Type result,
               std::initializer_list<Type> inputs);

  [[noreturn]] void fail(const std::string &message) const;

  Statement &statement;
  Instruction &in;

private:
  Operand &append(const Argument &argument, Type type, Fit fit);

  Entry &entry;
  ConstantPool &constants;
  unsigned chip;
  size_t taken = 0;
};

/// Each returns false, having taken nothing, if the opcode is not its own.
bool decodeMove(Decoder &decoder);
bool decodeCompare(Decoder &decoder);
bool decodeFloat(Decoder &decoder);
bool decodeInteger(Decoder &decoder);
bool decodeBits(Decoder &decoder);
bool decodeMemory(Decoder &decoder);
bool decodeCollective(Decoder &decoder);
bool decodeBarrier(Decoder &decoder);
bool decodeControl(Decoder &decoder);

/// `cvt` to or from a floating-point type, once its types have been taken.
void decodeFloatConversion(Decoder &decoder);

/// A function that the driver provides. The inputs of `run` are the addresses
/// of its arguments, and then of its result.
struct SystemCall {
  std::string_view name;
  size_t arguments, results;
  Handler run;
};
const SystemCall *systemCallNamed(std::string_view name);

/// The register that a name such as `%tid.x` stands for, without an operand.
std::optional<SpecialRegister> specialRegisterNamed(std::string_view name,
                                                    std::string_view axis);

constexpr std::string_view arithmeticTypes = "u16 u32 u64 s16 s32 s64";
constexpr std::string_view registerTypes =
    "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64";

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_PARSE_DECODER_H
