//===- Signature.h - What the runtime knows of a program --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_SIGNATURE_H
#define VYRE_RUNTIME_SIGNATURE_H

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vyre::rt {

enum class ScalarType { I8, I16, I32, I64, F32, F64, F16, BF16 };
enum class Access { Read, Write, ReadWrite };

/// A C++ type that stands for a `ScalarType`. Signedness makes no difference.
template <typename T>
concept Element =
    (std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8) ||
    std::same_as<T, float> || std::same_as<T, double>;

template <Element T>
constexpr ScalarType scalarTypeOf =
    std::floating_point<T>
        ? (sizeof(T) == 4 ? ScalarType::F32 : ScalarType::F64)
    : sizeof(T) == 1 ? ScalarType::I8
    : sizeof(T) == 2 ? ScalarType::I16
    : sizeof(T) == 4 ? ScalarType::I32
                     : ScalarType::I64;

constexpr std::array scalarTypeNames = {"i8",  "i16", "i32", "i64",
                                        "f32", "f64", "f16", "bf16"};
/// In bytes.
constexpr size_t sizeOf(ScalarType type) {
  return std::array{1, 2, 4, 8, 4, 8, 2, 2}[size_t(type)];
}
constexpr std::string_view nameOf(ScalarType type) {
  return scalarTypeNames[size_t(type)];
}
constexpr bool isFloat(ScalarType type) { return type >= ScalarType::F32; }

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;
  bool operator==(const Dim3 &) const = default;
};

struct Parameter {
  std::string name;
  /// Of the scalar, or of the buffer's elements.
  ScalarType type = ScalarType::I32;
  /// Absent for a scalar.
  std::optional<Access> access;
  /// Set when the buffer must have exactly this length.
  std::optional<uint32_t> length;
  bool operator==(const Parameter &) const = default;
};

/// An unsigned 64-bit integer that the runtime computes before a launch.
struct Expression {
  enum class Op {
    /// `value` itself.
    Constant,
    /// Argument number `value`: an integer zero-extended, or a buffer's length.
    Argument,
    /// Workgroups in the grid, and invocations in a workgroup, over all axes.
    GridSize,
    WorkgroupSize,
    // Two operands. Arithmetic wraps, a shift by 64 or more gives 0, division
    // by zero is an error, and comparisons give 0 or 1.
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Min,
    Max,
    Equal,
    Less,
    /// The second operand if the first is not zero, else the third.
    Select,
  };
  struct Node {
    Op op = Op::Constant;
    uint64_t value = 0;
    /// Positions of earlier nodes.
    std::vector<uint32_t> operands;
    bool operator==(const Node &) const = default;
  };
  /// The last one is the result.
  std::vector<Node> nodes;
  bool operator==(const Expression &) const = default;
};

/// Where an op came from.
struct SourcePlace {
  /// Empty when unknown.
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  /// The enclosing regions, outermost first, joined by '/'.
  std::string region;
  bool operator==(const SourcePlace &) const = default;
};

/// A condition on the arguments, without which the launch is refused.
struct Requirement {
  Expression condition;
  /// Each `{}` stands for the next of `values`.
  std::string message;
  std::vector<Expression> values;
  SourcePlace place;
  bool operator==(const Requirement &) const = default;
};

/// A buffer that the runtime provides for one launch.
struct Scratch {
  std::string name;
  ScalarType type = ScalarType::I32;
  /// A result past 2^32 - 1 refuses the launch.
  Expression length;
  bool zeroed = true;
  /// A pool has a slice for each workgroup that runs tasks. The runtime may
  /// compute its length for a smaller grid, and fewer tasks then run at once.
  bool isPool = false;
  bool operator==(const Scratch &) const = default;
};

struct FaultSite {
  enum class Kind { OutOfBounds, DivisionByZero, Trap };
  Kind kind = Kind::Trap;
  /// A trap's message, or an access such as "load from 'offsets'".
  std::string text;
  SourcePlace place;
  bool operator==(const FaultSite &) const = default;
};

/// A program as it was lowered for one kind of device.
struct Kernel {
  std::string symbol;
  /// With these, all workgroups must be resident at once.
  bool hasGridBarriers = false;
  /// With these, a workgroup on the CPU must be one invocation.
  bool hasWorkgroupBarriers = false;
  /// Set on a GPU when grid barriers were lowered to ends of launches.
  bool resumable = false;
  /// Set on a GPU when the kernel obeys `abi::SkipWord`.
  bool skippable = false;
  std::vector<Scratch> scratch;
  std::vector<FaultSite> faults;
  /// The region of each position that the PTX names in a `.loc`, or the sites
  /// of a serial kernel's events.
  std::vector<SourcePlace> places;
  bool operator==(const Kernel &) const = default;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  /// Set when the program fixes it.
  std::optional<Dim3> workgroupSize;
  /// A work-level program cannot observe the shape of its launch, so the CPU
  /// runs each workgroup as one invocation whatever its size, and a GPU gets
  /// whole warps on one axis.
  bool workLevel = false;
  /// These use neither `GridSize` nor `WorkgroupSize`.
  std::vector<Requirement> requirements;
  /// Workgroups on up to three axes, for a caller who gives no grid. These may
  /// use `WorkgroupSize`. Empty means as many as are resident at once.
  std::vector<Expression> defaultGrid;
  Kernel gpu;
  std::optional<Kernel> cpu;
  /// Why `cpu` is absent, such as "it uses workgroup memory".
  std::string whyNoCpu;
  /// The kernels of `WatchAbi.h`, in the CPU code. In the first, `vyre.is_cpu`
  /// is false. If the program asks for it, it is true in a second.
  std::vector<Kernel> serial;
  bool operator==(const Signature &) const = default;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_SIGNATURE_H
