//===- Program.h - PTX, decoded for execution -------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_PROGRAM_H
#define VYRE_SIMULATOR_PROGRAM_H

#include "Vyre/Runtime/Cuda/Driver.h"
#include "Vyre/Runtime/Signature.h"
#include "simulator/Memory.h"

#include <algorithm>
#include <bit>
#include <map>
#include <string_view>

namespace vyre::rt::sim {

struct Instruction;
struct Warp;

/// One bit for each lane of a warp.
using Mask = uint32_t;
constexpr unsigned warpSize = 32;
constexpr Mask allLanes = ~Mask(0);

constexpr uint32_t maxBlockThreads = 1024;
constexpr uint32_t maxSharedBytes = 48 * 1024;
constexpr uint32_t maxLocalBytes = 512 * 1024;

/// The set bits of a mask, for a range-based loop.
struct Lanes {
  Mask rest;
  Lanes begin() const { return *this; }
  Lanes end() const { return {0}; }
  unsigned operator*() const { return std::countr_zero(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const Lanes &) const = default;
};

constexpr uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~uint64_t(0) : (uint64_t(1) << count) - 1;
}

/// The low `bits` of `value`, at least one, extended to 64.
constexpr uint64_t extend(uint64_t value, unsigned bits, bool isSigned) {
  unsigned spare = 64 - bits;
  return isSigned ? uint64_t(int64_t(value << spare) >> spare)
                  : value << spare >> spare;
}

struct Type {
  enum Kind : uint8_t { Bits, Unsigned, Signed, Float, BFloat, Predicate };
  Kind kind = Bits;
  /// 0 for a predicate.
  uint8_t bytes = 0;
  /// Two floats that share those bytes, as in `.f16x2`.
  bool isPair = false;

  unsigned bits() const { return bytes * 8; }
  bool isSigned() const { return kind == Signed; }
  bool isFloat() const { return kind == Float || kind == BFloat; }
  Type element() const { return {kind, uint8_t(bytes >> isPair)}; }
  /// `.f16`, `.bf16`, or a pair of those.
  bool isHalf() const { return isFloat() && element().bytes == 2; }
  bool operator==(const Type &) const = default;
};
constexpr Type predicateType{Type::Predicate, 0};
constexpr Type u32Type{Type::Unsigned, 4};
constexpr Type u64Type{Type::Unsigned, 8};
constexpr Type f32Type{Type::Float, 4};

/// A row of 32 values, or a mask for a predicate. Registers of 8 and 16 bits
/// are kept zero-extended in rows of 32 bits.
struct Operand {
  /// In bytes, into the warp's registers or the kernel's constants. Until
  /// registers are allocated, the number of a virtual one.
  uint32_t offset = 0;
  /// The width of the register, which may exceed that of the value.
  uint8_t registerBytes = 0;
  uint8_t valueBytes = 0;
  bool isConstant = true;
  bool isSigned : 1 = false;
  bool isNegated : 1 = false;
};

/// One lane's inputs, each extended as its type says.
struct Inputs {
  uint64_t a, b, c, d;
};

using Handler = void (*)(Warp &, const Instruction &, Mask);
using LaneFunction = uint64_t (*)(const Instruction &, const Inputs &);

enum class Flow : uint8_t { Next, Branch, Table, Exit, LoopBack };
/// `.cluster` is `Block`, since a cluster is one block here, and `.sys` is
/// `Device`, since the host never runs beside a kernel.
enum class Scope : uint8_t { None, Block, Device };
enum class Rounding : uint8_t { Nearest, Zero, Down, Up };

/// What a `.loc` says.
struct Location {
  uint32_t file = 0, line = 0, column = 0;
  /// Unless 0, the position in `Entry::callers` of the call that led here.
  uint32_t caller = 0;
};

struct Instruction {
  Handler run = nullptr;
  /// The default is the first constant, which is true in every lane.
  Operand guard;
  /// 0 for what the simulator itself inserted.
  uint8_t cost = 1;
  uint8_t outputCount = 0;
  uint8_t operandCount = 0;
  Flow flow = Flow::Next;
  /// A branch's destination, or the number of a table or a loop. To other
  /// handlers it is a second `variant`.
  uint32_t target = 0;
  /// Outputs, then inputs.
  std::array<Operand, 10> operands;

  LaneFunction function = nullptr;
  int64_t displacement = 0;
  Type type, sourceType;
  /// Its meaning is up to the handler.
  uint8_t variant = 0;
  Rounding rounding = Rounding::Nearest;
  bool flushes = false, saturates = false;
  /// `.relu`, `.satfinite` and `.xorsign.abs`, of floats.
  bool rectifies : 1 = false, staysFinite : 1 = false, xorsSigns : 1 = false;

  Space space = Space::Generic;
  /// `None` for a weak access.
  Scope scope = Scope::None;
  uint8_t accessBytes = 0;
  bool reads = false, writes = false, acquires = false, releases = false;
  bool isNonCoherent = false;
  /// Like `reads`, but for an exchange, which often serves as a store.
  bool usesOldValue = false;
  /// A bit for each byte of a vector that only pads it to a legal size.
  uint32_t unusedBytes = 0;

  uint32_t ptxLine = 0;
  Location location;

  const Operand &input(unsigned index) const {
    return operands[outputCount + index];
  }
  unsigned inputCount() const { return operandCount - outputCount; }
  /// Whether an access has a use for its element number `index`.
  bool uses(unsigned index) const {
    return ~unusedBytes >> index * type.bytes & lowBits(type.bytes);
  }
  /// The bytes of an access, up to the last element that it uses.
  unsigned reach() const {
    unsigned bytes = accessBytes;
    while (unusedBytes && bytes > type.bytes && !uses(bytes / type.bytes - 1))
      bytes -= type.bytes;
    return bytes;
  }
  bool isGuarded() const {
    return !guard.isConstant || guard.offset != 0 || guard.isNegated;
  }
};

/// The instructions from `enter` to `back`, which the simulator inserted. Every
/// iteration but the last ends at `back`.
struct Loop {
  uint32_t enter = 0, back = 0;
  /// Whether a branch from outside can avoid `enter`.
  bool hasSideEntry = false;
  /// The registers through which one iteration can differ from the last.
  std::vector<Operand> carried;
};

/// A register that the hardware sets when a thread starts.
struct SpecialRegister {
  uint64_t (*value)(const Warp &, unsigned lane, unsigned axis);
  unsigned axis;
  Operand operand;
};

/// The variables of one state space, packed together.
struct Frame {
  struct Variable {
    std::string name;
    uint32_t offset, bytes;
    /// An `.extern .shared` array, which the launch sizes.
    bool isDynamic = false;
    /// The driver's own shared memory, which starts as zeros.
    bool isReserved = false;
  };
  std::vector<Variable> variables;
  uint32_t bytes = 0;
};

struct Program;

struct Entry {
  const Program *program = nullptr;
  std::string name;
  /// Null until the driver is asked for it.
  cuda::Function handle = nullptr;
  std::vector<Instruction> code;
  std::vector<std::vector<uint32_t>> branchTables;
  std::vector<Loop> loops;
  std::vector<std::byte> constants;
  std::vector<SpecialRegister> specials;
  /// The predicate that holds the carry flag of `add.cc` and its like.
  static constexpr uint32_t carryRegister = 0;
  uint32_t virtualRegisters = carryRegister + 1;
  /// Of one warp.
  uint32_t registerBytes = 0;
  Frame parameters, shared, local;
  uint64_t maxThreads = maxBlockThreads;
  std::optional<Dim3> requiredBlock;
  /// Raises the usual limit.
  uint32_t allowedDynamicBytes = 0;
  std::vector<Location> callers{1};

  uint32_t maxDynamicBytes() const {
    return std::max(allowedDynamicBytes, maxSharedBytes - shared.bytes);
  }
  /// The place, then those of its callers, without any that is unknown.
  std::vector<SourcePlace> placesOf(Location location) const;
};

/// A loaded module, which owns the memory of its variables.
struct Program {
  explicit Program(Memory &memory) : memory(memory) {}
  Program(const Program &) = delete;
  ~Program() {
    for (const auto &[name, global] : globals)
      memory.free(global.address);
  }

  struct Global {
    Space space;
    uint64_t address, bytes;
  };
  Memory &memory;
  std::string text;
  std::map<std::string, Global, std::less<>> globals;
  std::map<std::string, Entry, std::less<>> entries;
  std::map<uint32_t, std::string> files;
};

/// Thrown while loading, and caught before the driver call returns.
struct LoadError {
  uint32_t line;
  std::string message;
  cuda::Code code = cuda::InvalidPtx;
};

std::unique_ptr<Program> loadProgram(std::string_view ptx, unsigned chip,
                                     Memory &memory);

/// Orders the code so that running the lanes with the lowest program counter
/// first makes them reconverge, and finds its loops.
void layOutCode(Entry &entry);

/// Lets registers whose lives do not overlap share a row, which keeps a warp in
/// the host's cache, and finds what each loop carries.
void allocateRegisters(Entry &entry);

/// Calls `visit` with each instruction that can follow the one at `pc`.
template <typename Visit>
void forEachSuccessor(const Entry &entry, uint32_t pc, Visit visit) {
  const Instruction &in = entry.code[pc];
  if (in.flow == Flow::Branch)
    visit(in.target);
  else if (in.flow == Flow::LoopBack)
    visit(entry.loops[in.target].enter + 1);
  else if (in.flow == Flow::Table)
    for (uint32_t target : entry.branchTables[in.target])
      visit(target);
  if (in.flow == Flow::Next || in.isGuarded())
    visit(pc + 1);
}

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_PROGRAM_H
