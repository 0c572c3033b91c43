//===- StockBuilder.cpp - Declares a stock program's arguments ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/StockBuilder.h"
#include "Vyre/Primitives/Sets.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

std::optional<StringRef> StockBuilder::lookUp(StringRef name) {
  if (!llvm::is_contained(known, name))
    known.emplace_back(name);
  auto found = settings.find(name.str());
  if (found == settings.end())
    return std::nullopt;
  return found->second;
}

void StockBuilder::refuse(StringRef name, const Twine &expected) {
  emitError(getProgram()->getParentOp()->getLoc(), "expected ")
      << expected << " for '" << name << "', found '" << *lookUp(name) << "'";
  hasBadSetting = true;
}

std::optional<uint32_t> StockBuilder::lookUpNumber(StringRef name) {
  std::optional<StringRef> text = lookUp(name);
  if (!text)
    return std::nullopt;
  // A leading zero does not mean octal.
  unsigned radix = text->consume_front_insensitive("0x") ? 16 : 10;
  uint32_t value = 0;
  if (!text->getAsInteger(radix, value))
    return value;
  refuse(name, "a number from 0 to 4294967295");
  return std::nullopt;
}

U32 StockBuilder::number(StringRef name) {
  std::optional<uint32_t> value = lookUpNumber(name);
  return value ? u32(*value) : argument<uint32_t>(name);
}

std::optional<unsigned> StockBuilder::choice(StringRef name,
                                             ArrayRef<StringRef> choices) {
  std::optional<StringRef> text = lookUp(name);
  if (!text)
    return std::nullopt;
  for (auto [position, each] : llvm::enumerate(choices))
    if (text->equals_insensitive(each))
      return position;
  refuse(name, "one of " + llvm::join(choices, ", "));
  return std::nullopt;
}

bool StockBuilder::flag(StringRef name, bool otherwise) {
  return choice(name, {"0", "1", "false", "true"}).value_or(otherwise) % 2;
}

Words StockBuilder::optionalBuffer(StringRef name, Access access) {
  return flag(name, true) ? buffer(name, access) : Words();
}

Words StockBuilder::sizedBuffer(StringRef name, Access access,
                                StringRef capacity) {
  auto type = BufferType::get(getI32Type(), access, Space::Global,
                              lookUpNumber(capacity));
  return {*this, getProgram().addArgument(name, type, getLoc())};
}

void StockBuilder::storeOne(Words result, StringRef name, U32 value) {
  requireLength(result, u32(1), name);
  result.store(0, value);
}

void StockBuilder::trapIfPartial(llvm::function_ref<Bool()> isPartial,
                                 const Twine &cause) {
  if (!flag("partial", false))
    when(isPartial(), [&] {
      trap((cause + "; with --set partial=1, the outputs tell of this instead")
               .str());
    });
}

FailureOr<ProgramOp> StockBuilder::finishStock() {
  for (const auto &[name, value] : settings)
    if (!llvm::is_contained(known, name))
      return emitError(getProgram()->getParentOp()->getLoc(), "'")
             << getProgram().getSymName() << "' has no setting '" << name
             << "'; it has "
             << (known.empty() ? "none" : llvm::join(known, ", "));
  if (hasBadSetting)
    return failure();
  return finish();
}
