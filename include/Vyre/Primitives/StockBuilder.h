//===- StockBuilder.h - Declares a stock program's arguments ----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PRIMITIVES_STOCKBUILDER_H
#define VYRE_PRIMITIVES_STOCKBUILDER_H

#include "Vyre/Builder/ProgramBuilder.h"
#include "Vyre/Primitives/Stock.h"

namespace vyre::detail {

/// A builder that knows the user's settings.
class StockBuilder : public ProgramBuilder {
public:
  StockBuilder(mlir::ModuleOp module, llvm::StringRef name,
               const Settings &settings)
      : ProgramBuilder(module, name), settings(settings) {}

  /// The constant that `name` is set to, or else an argument.
  U32 number(llvm::StringRef name);
  /// The position in `choices` of the value of `name`, if that is set.
  std::optional<unsigned> choice(llvm::StringRef name,
                                 llvm::ArrayRef<llvm::StringRef> choices);
  bool flag(llvm::StringRef name, bool otherwise);
  /// An argument, unless `name` is set to 0.
  Words optionalBuffer(llvm::StringRef name, Access access);
  /// An argument whose length the setting `capacity` may fix.
  Words sizedBuffer(llvm::StringRef name, Access access,
                    llvm::StringRef capacity);

  /// Stores `value` to the one element that `result` is required to have.
  void storeOne(Words result, llvm::StringRef name, U32 value);

  /// Traps with `cause` if a result is short or unwritten, unless the setting
  /// `partial` says that the caller looks for that in the outputs.
  void trapIfPartial(llvm::function_ref<Bool()> isPartial,
                     const llvm::Twine &cause);

  /// Fails if a setting was wrong, or unknown to the primitive.
  mlir::FailureOr<ProgramOp> finishStock();

private:
  std::optional<llvm::StringRef> lookUp(llvm::StringRef name);
  std::optional<uint32_t> lookUpNumber(llvm::StringRef name);
  void refuse(llvm::StringRef name, const llvm::Twine &expected);

  const Settings &settings;
  llvm::SmallVector<std::string> known;
  bool hasBadSetting = false;
};

/// A primitive's name, and what builds it.
using StockEntry = std::pair<llvm::StringLiteral, void (*)(StockBuilder &)>;

/// Scans and bitsets.
llvm::ArrayRef<StockEntry> getGeneralStock();

} // namespace vyre::detail

#endif // VYRE_PRIMITIVES_STOCKBUILDER_H
