//===- Patterns.h - The patterns that all targets share ---------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_CONVERSION_VYRETOLLVM_PATTERNS_H
#define VYRE_LIB_CONVERSION_VYRETOLLVM_PATTERNS_H

#include "Vyre/Builder/ProgramBuilder.h"
#include "Vyre/Conversion/KernelTypeConverter.h"

#include "mlir/Transforms/DialectConversion.h"

namespace vyre::detail {

/// Replaces an `Op` by what `lower(b, op, adaptor)` gives, or erases it if that
/// is void. The builder folds as it goes, which the driver could not follow, so
/// `lower` may make only ops that are legal, and cannot fail.
template <typename Op, typename Lower>
class BuildingPattern : public mlir::OpConversionPattern<Op> {
public:
  BuildingPattern(const mlir::TypeConverter &types, mlir::MLIRContext *context,
                  Lower lower, unsigned benefit)
      : mlir::OpConversionPattern<Op>(types, context, benefit), lower(lower) {}

  mlir::LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  mlir::ConversionPatternRewriter &rewriter) const override {
    ProgramBuilder b(op);
    if constexpr (std::is_void_v<decltype(lower(b, op, adaptor))>) {
      lower(b, op, adaptor);
      rewriter.eraseOp(op);
    } else {
      rewriter.replaceOp(op, mlir::Value(lower(b, op, adaptor)));
    }
    return mlir::success();
  }

private:
  Lower lower;
};

/// A set of patterns, and their converter.
struct KernelPatterns {
  /// A later pattern for an op wins over an earlier one.
  template <typename... Ops, typename Lower>
  void add(Lower lower) {
    set.add<BuildingPattern<Ops, Lower>...>(types, set.getContext(), lower,
                                            ++benefit);
  }
  /// For ops that mean nothing on a target.
  template <typename... Ops>
  void erase() {
    add<Ops...>([](ProgramBuilder &, auto, auto) {});
  }

  const KernelTypeConverter &types;
  mlir::RewritePatternSet &set;
  unsigned benefit = 1;
};

/// The address that an op with a buffer and an index names.
mlir::Value addressOf(ProgramBuilder &b, auto op, auto adaptor) {
  return BufferDescriptor(adaptor.getBuffer(), op.getBuffer())
      .getAddress(b, b.getLoc(), adaptor.getIndex());
}

mlir::LLVM::AtomicOrdering toLLVM(Ordering ordering);
/// For a load or a store of LLVM's.
void makeAtomic(auto access, Ordering ordering, llvm::StringRef scope) {
  access.setOrdering(toLLVM(ordering));
  if (!scope.empty())
    access.setSyncscope(scope);
}

/// Gives what was at an address, and stores the last value if that was the
/// other.
using Swap =
    llvm::function_ref<mlir::Value(mlir::Value, mlir::Value, mlir::Value)>;
/// An update for which there is no instruction, from compare-and-swap, by
/// default LLVM's. `hasFences` is about the program.
mlir::Value updateBySwapping(ProgramBuilder &b, AtomicRmwOp op,
                             mlir::Value address, mlir::Value value,
                             llvm::StringRef scope, bool hasFences,
                             Swap swap = nullptr);

mlir::Value compareAndSwap(ProgramBuilder &b, AtomicCasOp op,
                           AtomicCasOp::Adaptor adaptor, llvm::StringRef scope);

/// Buffers, loads, stores, atomics and fences.
void populateMemoryPatterns(KernelPatterns &patterns);
/// The ops of arith, math, cf and ub, with Vyre's meaning.
void populateUpstreamPatterns(const KernelTypeConverter &types,
                              mlir::RewritePatternSet &patterns);

/// What a device has instructions for.
enum class F16Support { None, Conversions, Arithmetic };
inline bool isHalf(mlir::Type type) { return type.isF16() || type.isBF16(); }
/// Rewrites the ops of arith and math on f16 and bf16.
void computeHalvesInF32(mlir::LLVM::LLVMFuncOp function, F16Support support);
/// Lets the LLVM dialect load, store, choose and pass halves only as `i16`.
void moveHalvesAsBits(mlir::LLVM::LLVMFuncOp function);

/// C's name of the function on doubles that computes `op`, or empty if `op`
/// needs no library.
llvm::StringRef getLibraryFunction(mlir::Operation *op);
/// Replaces such ops by calls, of names that start with `prefix`.
void callLibrary(mlir::LLVM::LLVMFuncOp function, llvm::StringRef prefix);

/// A loop's attribute of this name becomes its `llvm.loop` metadata.
constexpr llvm::StringLiteral loopHintsName = "loop_annotation";
/// Lowers the ops of `scf` in `function` to those of `cf`.
mlir::LogicalResult flattenControlFlow(mlir::LLVM::LLVMFuncOp function);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_VYRETOLLVM_PATTERNS_H
