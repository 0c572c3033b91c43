//===- ParallelOps.h - What the parallel ops share --------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_DIALECT_PARALLELOPS_H
#define VYRE_LIB_DIALECT_PARALLELOPS_H

#include "Vyre/Dialect/Vyre.h"

namespace vyre::detail {

/// Parses `%item = %begin to %end [in %mask : type]`.
mlir::ParseResult parseItems(mlir::OpAsmParser &parser,
                             mlir::OperationState &state,
                             mlir::OpAsmParser::Argument &item, bool allowMask);
void printItems(mlir::OpAsmPrinter &printer, ParallelOpInterface op);

/// Parses the first region, then `keyword (arguments) {...}` for each keyword,
/// then the attributes. The region of `until` may be left out.
mlir::ParseResult
parseRegions(mlir::OpAsmParser &parser, mlir::OperationState &state,
             llvm::ArrayRef<mlir::OpAsmParser::Argument> first,
             llvm::ArrayRef<llvm::StringRef> keywords = {});
void printRegions(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                  llvm::ArrayRef<llvm::StringRef> keywords = {});

// In these, `name` is what a message calls the region.
mlir::LogicalResult verifyArguments(mlir::Operation *op, mlir::Region &region,
                                    llvm::StringRef name,
                                    mlir::TypeRange expected);
mlir::LogicalResult verifyRegion(mlir::Operation *op, mlir::Region &region,
                                 llvm::StringRef name,
                                 mlir::TypeRange arguments,
                                 mlir::TypeRange yielded = {});
mlir::LogicalResult verifyWriteFree(mlir::Operation *op, mlir::Region &region,
                                    llvm::StringRef name);

template <typename Terminator>
Terminator verifyTerminator(mlir::Operation *op, mlir::Region &region,
                            llvm::StringRef name) {
  mlir::Block &block = region.front();
  if (!block.empty() && llvm::isa<Terminator>(block.back()))
    return llvm::cast<Terminator>(block.back());
  op->emitOpError("expected ")
      << name << " to end with '" << Terminator::getOperationName() << "'";
  return nullptr;
}

/// Checks a region that ends with a range. Gives the types of an element and of
/// the carried values.
mlir::FailureOr<llvm::SmallVector<mlir::Type>>
verifyRange(mlir::Operation *op, mlir::Region &region, llvm::StringRef name,
            mlir::TypeRange arguments);
mlir::LogicalResult verifyMask(ParallelOpInterface op);
mlir::LogicalResult verifyCombiner(mlir::Operation *op, Combiner kind,
                                   mlir::Type type);

bool hasNoItems(ParallelOpInterface op);
mlir::LogicalResult eraseWithoutItems(ParallelOpInterface op,
                                      mlir::PatternRewriter &rewriter);

/// Drops a carried value that none of the op's other regions uses, since each
/// costs a shuffle or a private array.
mlir::LogicalResult dropUnusedCarried(RangeOp range,
                                      mlir::PatternRewriter &rewriter);

/// How many of the carried values are for the op itself: the starts of a fold,
/// or the own row of an intersection.
unsigned countLeading(RangeOp range);

} // namespace vyre::detail

#endif // VYRE_LIB_DIALECT_PARALLELOPS_H
