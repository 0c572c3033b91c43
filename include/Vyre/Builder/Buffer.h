//===- Buffer.h - Typed buffers, bitsets and queues -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_BUILDER_BUFFER_H
#define VYRE_BUILDER_BUFFER_H

#include "Vyre/Builder/Scalar.h"

namespace vyre {

/// How an atomic is ordered, and among whom.
struct Sync {
  Ordering ordering = Ordering::Relaxed;
  Scope scope = Scope::Device;
};

/// A buffer whose element type is known only to its value.
class AnyBuffer {
public:
  AnyBuffer() = default;
  /// With `inBounds`, accesses are not checked.
  AnyBuffer(ProgramBuilder &b, mlir::Value value, bool inBounds = false)
      : b(&b), value(value), inBounds(inBounds) {}

  operator mlir::Value() const { return value; }
  /// False for a buffer that was left out.
  bool exists() const { return static_cast<bool>(value); }
  ProgramBuilder &builder() const { return *b; }
  BufferType type() const { return llvm::cast<BufferType>(value.getType()); }
  bool isUnchecked() const { return inBounds; }

  U32 size() const;
  void prefetch(Index index) const;

  mlir::Value loadValue(Index index) const;
  void storeValue(Index index, mlir::Value element) const;
  mlir::Value atomicLoadValue(Index index, Sync sync) const;
  void atomicStoreValue(Index index, mlir::Value element, Sync sync) const;
  mlir::Value atomicValue(Combiner kind, Index index, mlir::Value operand,
                          Sync sync) const;
  mlir::Value casValue(Index index, mlir::Value expected, mlir::Value element,
                       Sync sync) const;
  void reduceValue(Combiner kind, Index index, mlir::Value operand,
                   Scope scope = Scope::Device) const;
  mlir::Value sliceValue(Index offset, Index length) const;

private:
  ProgramBuilder *b = nullptr;
  mlir::Value value;
  bool inBounds = false;
};

template <typename T>
class Buffer : public AnyBuffer {
public:
  using AnyBuffer::AnyBuffer;
  Buffer with(mlir::Value other) const {
    return {builder(), other, isUnchecked()};
  }
  /// The same buffer, whose accesses the caller promises to be in bounds.
  Buffer unchecked(bool promise = true) const {
    return exists() ? Buffer(builder(), *this, promise) : *this;
  }
  Buffer slice(Index offset, Index length) const {
    return with(sliceValue(offset, length));
  }

  Scalar<T> operator[](Index index) const { return wrap(loadValue(index)); }
  void store(Index index, Operand<T> element) const {
    storeValue(index, element.get(builder()));
  }
  void reduce(Combiner kind, Index index, Operand<T> operand) const {
    reduceValue(kind, index, operand.get(builder()));
  }

  Scalar<T> atomicLoad(Index index, Sync sync = {}) const {
    return wrap(atomicLoadValue(index, sync));
  }
  void atomicStore(Index index, Operand<T> element, Sync sync = {}) const {
    atomicStoreValue(index, element.get(builder()), sync);
  }
  /// These two give the old element.
  Scalar<T> atomic(Combiner kind, Index index, Operand<T> operand,
                   Sync sync = {}) const {
    return wrap(atomicValue(kind, index, operand.get(builder()), sync));
  }
  Scalar<T> compareAndSwap(Index index, Operand<T> expected, Operand<T> element,
                           Sync sync = {}) const {
    mlir::Value old = expected.get(builder());
    return wrap(casValue(index, old, element.get(builder()), sync));
  }

private:
  Scalar<T> wrap(mlir::Value element) const { return {builder(), element}; }
};

using Words = Buffer<uint32_t>;

/// A set of numbers: `i` is bit `i % 32` of word `i / 32`.
struct Bitset {
  Words words;

  static constexpr uint32_t wordBits = 32;
  /// The words that `bits` bits take.
  static U32 wordsFor(U32 bits) { return ceilDiv(bits, wordBits); }

  operator mlir::Value() const { return words; }
  Bitset with(mlir::Value other) const { return {words.with(other)}; }

  Bool contains(Index bit) const;
  /// True for exactly one of those who insert a clear bit.
  Bool insert(Index bit) const;
  void set(Index bit) const;
};

/// Slots, and a one-word count of pushes that may pass their number.
struct Queue {
  Words slots;
  Words counter;

  U32 capacity() const { return slots.size(); }
  /// How many slots are filled.
  U32 size() const { return min(counter[0], capacity()); }
  U32 operator[](Index slot) const { return slots[slot]; }

  void clear() const { counter.store(0, 0); }
  void push(Index value) const;
  /// The first of `count` consecutive slots, which may not exist.
  U32 reserve(Index count) const;
};

} // namespace vyre

#endif // VYRE_BUILDER_BUFFER_H
