//===- Memory.cpp - The compiler's own memory, unchecked ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

Words vyre::detail::getStatus(ProgramBuilder &b) {
  return {b, b.make<StatusOp>(), /*inBounds=*/true};
}

AnyBuffer Pool::take(ProgramBuilder &b, const Twine &name, Type element,
                     uint32_t length) {
  auto type = BufferType::get(element, Access::ReadWrite, space, length);
  SmallVector<Value> &known = buffers[type];
  unsigned position = taken[type]++;
  if (position == known.size()) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(b.getProgram().getBody());
    known.push_back(b.make<AllocOp>(type));
  }
  Value buffer = known[position];
  suggestName(buffer, name);
  if (StringRef first = getValueName(buffer);
      first != name.str() && !first.contains("_or_"))
    buffer.setLoc(NameLoc::get(b.getStringAttr(first + "_or_" + name),
                               withoutName(buffer.getLoc())));
  return {b, buffer, /*inBounds=*/true};
}

Words Pool::takeWords(ProgramBuilder &b, const Twine &name, uint32_t length) {
  return {b, take(b, name, b.getI32Type(), length), /*inBounds=*/true};
}

Table::Table(ProgramBuilder &b, TypeRange types,
             function_ref<Value(Type)> allocate)
    : types(types) {
  for (Type type : types) {
    Type element = BufferType::isElementType(type) ? type
                   : type.isInteger(1)             ? b.getI8Type()
                                                   : b.getI64Type();
    columns.emplace_back(b, allocate(element), /*inBounds=*/true);
  }
}

Table::Table(ProgramBuilder &b, TypeRange types, Pool &pool, StringRef name,
             uint32_t rows)
    : Table(b, types, [&](Type element) -> Value {
        return pool.take(b, name, element, rows);
      }) {}

Table::Table(ProgramBuilder &b, TypeRange types, StringRef name, uint32_t rows)
    : Table(b, types, [&](Type element) {
        AtTopLevel top(b);
        return b.scratchValue(name, element, b.u32(rows),
                              /*uninitialized=*/true);
      }) {}

void Table::store(Index row, ValueRange values) const {
  for (auto [column, value] : llvm::zip_equal(columns, values)) {
    Type element = column.type().getElementType();
    column.storeValue(row, value.getType() == element
                               ? value
                               : toBits(column.builder(), value, element));
  }
}

Values Table::load(Index row) const {
  Values values;
  for (auto [column, type] : llvm::zip_equal(columns, types)) {
    Value stored = column.loadValue(row);
    values.push_back(stored.getType() == type
                         ? stored
                         : fromBits(column.builder(), stored, type));
  }
  return values;
}

Words Table::column(unsigned i) const {
  return {columns[i].builder(), columns[i], /*inBounds=*/true};
}

//===----------------------------------------------------------------------===//
