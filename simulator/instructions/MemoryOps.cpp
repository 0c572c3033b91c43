//===- MemoryOps.cpp - Loads, stores, atomics and fences ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Memory is sequentially consistent here: an ordering or a scope changes no
// result, and matters only to the checker.
//
//===----------------------------------------------------------------------===//

#include "simulator/Access.h"
#include "simulator/check/Checker.h"
#include "simulator/instructions/Floats.h"
#include "simulator/instructions/Lanewise.h"
#include "simulator/parse/Decoder.h"

namespace vyre::rt::sim {
namespace {

constexpr std::string_view memoryTypes =
    "b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64";

template <typename T>
T loadFrom(const std::byte *location) {
  T value;
  std::memcpy(&value, location, sizeof(T));
  return value;
}

/// Returns whether that changed memory.
template <typename T>
bool storeTo(std::byte *location, T value) {
  bool changes = loadFrom<T>(location) != value;
  std::memcpy(location, &value, sizeof(T));
  return changes;
}

void noteChange(Warp &warp, bool hasChanged) {
  warp.changes += hasChanged;
  warp.launch->hasProgressed |= hasChanged;
}

template <typename T>
void runLoad(Warp &warp, const Instruction &in, Mask lanes) {
  Targets targets(warp, in, lanes);
  for (unsigned i = 0; i < in.outputCount; ++i) {
    if (!in.uses(i))
      continue;
    const Operand &to = in.operands[i];
    auto at = [&](unsigned lane) {
      return loadFrom<T>(targets[lane] + i * sizeof(T));
    };
    using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
    bool needsExtension =
        to.registerBytes > sizeof(T) && (to.isSigned || to.registerBytes == 8);
    if (needsExtension) {
      Values values = warp.values(to);
      for (unsigned lane : Lanes{lanes})
        values.set(lane, at(lane));
    } else if (targets.isUniform()) {
      broadcast<Word>(warp.row<Word>(to), at(*Lanes{lanes}), lanes);
    } else {
      Word *row = warp.row<Word>(to);
      for (unsigned lane : Lanes{lanes})
        row[lane] = at(lane);
    }
  }
}

template <typename T>
void runStore(Warp &warp, const Instruction &in, Mask lanes) {
  Targets targets(warp, in, lanes);
  bool hasChanged = false;
  for (unsigned i = 1; i < in.operandCount; ++i) {
    if (!in.uses(i - 1))
      continue;
    Values values = warp.values(in.operands[i]);
    for (unsigned lane : Lanes{lanes})
      hasChanged |=
          storeTo(targets[lane] + (i - 1) * sizeof(T), T(values[lane]));
  }
  noteChange(warp, hasChanged);
}

enum AtomicOp : uint8_t { And, Or, Xor, Exch, Cas, Add, Inc, Dec, Min, Max };

uint64_t updateHalf(const Instruction &in, uint64_t old, uint64_t operand) {
  Type type = in.type.element();
  double a = fromHalf(old, type), b = fromHalf(operand, type);
  return toHalf(in.variant == Add   ? a + b
                : in.variant == Min ? std::fmin(a, b)
                                    : std::fmax(a, b),
                type);
}

uint64_t update(const Instruction &in, uint64_t old, uint64_t b, uint64_t c,
                bool isGlobal) {
  if (in.type.isHalf())
    return updateHalf(in, old, b) |
           (in.type.isPair ? updateHalf(in, old >> 16, b >> 16) << 16 : 0);
  auto isLess = [&] {
    return in.type.isSigned() ? int64_t(old) < int64_t(b) : old < b;
  };
  switch (AtomicOp(in.variant)) {
  case And:
    return old & b;
  case Or:
    return old | b;
  case Xor:
    return old ^ b;
  case Exch:
    return b;
  case Cas:
    return old == b ? c : old;
  case Inc:
    return old >= b ? 0 : old + 1;
  case Dec:
    return old == 0 || old > b ? b : old - 1;
  case Min:
    return isLess() ? old : b;
  case Max:
    return isLess() ? b : old;
  case Add:
    break;
  }
  if (!in.type.isFloat())
    return old + b;
  if (in.type.bytes == 8)
    return toBits(fromBits<double>(old) + fromBits<double>(b));
  // Only global memory flushes subnormal numbers.
  return toBits(fromBits<float>(old, isGlobal) + fromBits<float>(b, isGlobal),
                isGlobal);
}

template <typename T>
void runAtomic(Warp &warp, const Instruction &in, Mask lanes) {
  Targets targets(warp, in, lanes);
  bool hasChanged = false;
  for (unsigned i = 0; i < in.accessBytes / sizeof(T); ++i) {
    Values results = warp.values(in.operands[i]),
           b = warp.values(in.input(1 + i)),
           c = warp.values(in.operands[in.operandCount - 1]);
    for (unsigned lane : Lanes{lanes}) {
      std::byte *location = targets[lane] + i * sizeof(T);
      uint64_t old =
          extend(loadFrom<T>(location), sizeof(T) * 8, in.type.isSigned());
      hasChanged |=
          storeTo(location,
                  T(update(in, old, b[lane], c[lane], targets.isGlobal(lane))));
      if (in.outputCount)
        results.set(lane, old);
    }
  }
  noteChange(warp, hasChanged);
}

void runNothing(Warp &, const Instruction &, Mask) {}

void runFence(Warp &warp, const Instruction &in, Mask lanes) {
  if (Checker *checker = warp.launch->checker.get())
    checker->fence(warp, lanes, in);
}

Handler byWidth(Type type, const std::array<Handler, 4> &handlers) {
  return handlers[std::countr_zero(type.bytes)];
}

Space takeSpace(Decoder &decoder) {
  if (decoder.takeOneOf({".shared::cta", ".shared::cluster"}))
    return Space::Shared;
  if (decoder.takeOneOf({".param::entry", ".param::func"}))
    return Space::Param;
  std::optional<unsigned> position =
      decoder.takeOneOf({".shared", ".local", ".param", ".global", ".const"});
  return position ? Space(*position + 1) : Space::Generic;
}

std::optional<Scope> takeScope(Decoder &decoder) {
  std::optional<unsigned> position =
      decoder.takeOneOf({".cta", ".cluster", ".gpu", ".sys"});
  if (!position)
    return std::nullopt;
  return *position < 2 ? Scope::Block : Scope::Device;
}

Scope expectScope(Decoder &decoder) {
  std::optional<Scope> scope = takeScope(decoder);
  if (!scope)
    decoder.fail("expected a scope");
  return *scope;
}

/// Takes `.relaxed`, or a stronger ordering among those allowed.
bool takeOrdering(Decoder &decoder, bool mayAcquire, bool mayRelease) {
  Instruction &in = decoder.in;
  if (mayAcquire && mayRelease && decoder.take(".acq_rel"))
    return in.acquires = in.releases = true;
  in.acquires = mayAcquire && decoder.take(".acquire");
  in.releases = !in.acquires && mayRelease && decoder.take(".release");
  return in.acquires || in.releases || decoder.take(".relaxed");
}

void skipCacheHints(Decoder &decoder) {
  decoder.takeOneOf({".ca", ".cg", ".cs", ".lu", ".cv", ".wb", ".wt"});
  decoder.takeOneOf({".L1::evict_normal", ".L1::evict_unchanged",
                     ".L1::evict_first", ".L1::evict_last",
                     ".L1::no_allocate"});
  decoder.takeOneOf(
      {".L2::evict_normal", ".L2::evict_first", ".L2::evict_last"});
  decoder.takeOneOf({".L2::64B", ".L2::128B", ".L2::256B"});
}

/// Appends the base of an address, and settles the instruction's state space.
void decodeAddress(Decoder &decoder, const Argument &address, Space space) {
  Instruction &in = decoder.in;
  if (address.kind != Argument::Address)
    decoder.fail("expected an address");
  const Argument &base = address.parts[0];
  // The parameters of calls are local variables.
  if (base.space != Space::Generic &&
      (space == Space::Generic ||
       (space == Space::Param && base.space == Space::Local)))
    space = base.space;
  if (base.space != Space::Generic && base.space != space)
    decoder.fail("the variable is in another state space");
  if (in.writes && (space == Space::Param || space == Space::Const))
    decoder.fail("the state space is read-only");
  in.space = space == Space::Const ? Space::Global : space;
  in.displacement = address.literal.bits;
  bool isShort = base.kind == Argument::Register && base.bytes == 4 &&
                 windowOf(space) != 0;
  decoder.input(base, isShort ? u32Type : u64Type);
}

/// The `count` values that an operand lists.
std::span<const Argument> valuesOf(Decoder &decoder, const Argument &data,
                                   size_t count) {
  std::span<const Argument> values(&data, 1);
  if (data.kind == Argument::Vector)
    values = data.parts;
  if (values.size() != count)
    decoder.fail("expected " + std::to_string(count) + " values");
  return values;
}

void decodeLoadOrStore(Decoder &decoder, bool loads) {
  Instruction &in = decoder.in;
  in.reads = in.usesOldValue = loads;
  in.writes = !loads;
  Space space = takeSpace(decoder);
  if (decoder.take(".volatile"))
    in.scope = Scope::Device;
  else if (takeOrdering(decoder, loads, !loads))
    in.scope = expectScope(decoder);
  else if (!decoder.take(".weak"))
    in.isNonCoherent = decoder.is("ldu") ||
                       (loads && space == Space::Global && decoder.take(".nc"));
  if (in.scope != Scope::None)
    decoder.take(".mmio");
  skipCacheHints(decoder);

  std::optional<unsigned> vector = decoder.takeOneOf({".v2", ".v4", ".v8"});
  size_t count = vector ? 2 << *vector : 1;
  in.type = decoder.takeType(memoryTypes);
  if (count * in.type.bytes > 32)
    decoder.fail("expected an access of at most 32 bytes");
  in.accessBytes = count * in.type.bytes;

  const Argument &first = decoder.next(), &second = decoder.next();
  std::span<const Argument> values =
      valuesOf(decoder, loads ? first : second, count);
  if (loads) {
    in.unusedBytes = ~decoder.statement.usedBytes & lowBits(in.accessBytes);
    for (const Argument &value : values)
      decoder.output(value, in.type, Decoder::MayBeWider);
    decodeAddress(decoder, second, space);
    in.run = byWidth(in.type, {runLoad<uint8_t>, runLoad<uint16_t>,
                               runLoad<uint32_t>, runLoad<uint64_t>});
  } else {
    decodeAddress(decoder, first, space);
    for (size_t i = 0; i < count; ++i) {
      if (values[i].kind == Argument::Sink && vector) {
        in.unusedBytes |= lowBits(in.type.bytes) << i * in.type.bytes;
        decoder.constant(0, in.type);
      } else {
        decoder.input(values[i], in.type, Decoder::MayBeWider);
      }
    }
    in.run = byWidth(in.type, {runStore<uint8_t>, runStore<uint16_t>,
                               runStore<uint32_t>, runStore<uint64_t>});
  }
}

std::string_view typesOf(AtomicOp op, bool isVector) {
  if (isVector)
    return op == Add ? "f16 f16x2 bf16 bf16x2 f32" : "f16 f16x2 bf16 bf16x2";
  switch (op) {
  case Cas:
    return "b16 b32 b64";
  case Add:
    return "u32 u64 s32 s64 f16 f16x2 bf16 bf16x2 f32 f64";
  case Inc:
  case Dec:
    return "u32";
  case Min:
  case Max:
    return "u32 u64 s32 s64";
  default:
    return "b32 b64";
  }
}

void decodeAtomic(Decoder &decoder, bool hasResult) {
  Instruction &in = decoder.in;
  in.reads = in.writes = true;
  Space space = takeSpace(decoder);
  takeOrdering(decoder, hasResult, true);
  in.scope = takeScope(decoder).value_or(Scope::Device);
  auto op =
      AtomicOp(decoder.expectOneOf({".and", ".or", ".xor", ".exch", ".cas",
                                    ".add", ".inc", ".dec", ".min", ".max"}));
  if (!hasResult && (op == Exch || op == Cas))
    decoder.fail("expected an operation that needs no result");
  in.variant = op;
  in.usesOldValue = op != Exch;
  std::optional<unsigned> vector;
  if (op == Add || op == Min || op == Max)
    vector = decoder.takeOneOf({".v2", ".v4"});
  size_t count = vector ? 2 << *vector : 1;
  in.type = decoder.takeType(typesOf(op, vector.has_value()));
  if (in.type.isHalf())
    decoder.expectOneOf({".noftz"});
  in.accessBytes = count * in.type.bytes;
  if (hasResult)
    for (const Argument &result : valuesOf(decoder, decoder.next(), count))
      decoder.output(result, in.type);
  decodeAddress(decoder, decoder.next(), space);
  for (const Argument &value : valuesOf(decoder, decoder.next(), count))
    decoder.input(value, in.type);
  if (op == Cas)
    decoder.input(in.type);
  in.run = byWidth(in.type, {nullptr, runAtomic<uint16_t>, runAtomic<uint32_t>,
                             runAtomic<uint64_t>});
}

/// `variant` says whether the fence is sequentially consistent.
void decodeFence(Decoder &decoder) {
  Instruction &in = decoder.in;
  in.run = runFence;
  in.variant = decoder.is("membar") || decoder.take(".sc");
  if (in.variant || !takeOrdering(decoder, true, true))
    in.acquires = in.releases = true;
  if (!in.acquires && !in.releases)
    decoder.fail("a fence cannot be relaxed");
  in.scope = decoder.is("membar") && decoder.take(".gl") ? Scope::Device
                                                         : expectScope(decoder);
}

} // namespace

bool decodeMemory(Decoder &decoder) {
  if (decoder.is("ld") || decoder.is("ldu") || decoder.is("st")) {
    decodeLoadOrStore(decoder, !decoder.is("st"));
  } else if (decoder.is("atom") || decoder.is("red")) {
    decodeAtomic(decoder, decoder.is("atom"));
  } else if (decoder.is("fence") || decoder.is("membar")) {
    decodeFence(decoder);
  } else if (decoder.is("prefetch") || decoder.is("prefetchu")) {
    // A prefetch of any address is harmless.
    decoder.expectOneOf({".L1", ".L2", ".L2::evict_last", ".L2::evict_normal"});
    Space space = takeSpace(decoder);
    decodeAddress(decoder, decoder.next(), space);
    decoder.in.run = runNothing;
  } else {
    return false;
  }
  return true;
}

} // namespace vyre::rt::sim
