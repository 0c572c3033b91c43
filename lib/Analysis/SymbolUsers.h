//===- SymbolUsers.h - The ops that name a module's symbols -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_ANALYSIS_SYMBOLUSERS_H
#define VYRE_LIB_ANALYSIS_SYMBOLUSERS_H

#include "mlir/IR/BuiltinOps.h"

namespace vyre::detail {

/// Upstream's `SymbolUserMap` cannot take an unregistered op with one region,
/// which might be a symbol table. Here a name inside such an op is a use.
class SymbolUsers {
public:
  explicit SymbolUsers(mlir::ModuleOp module) {
    using namespace mlir;
    module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr use) {
        users[use.getRootReference()].push_back(op);
        return WalkResult::skip();
      });
      return op->hasTrait<OpTrait::SymbolTable>() ? WalkResult::skip()
                                                  : WalkResult::advance();
    });
  }

  llvm::ArrayRef<mlir::Operation *> of(mlir::Operation *symbol) const {
    auto found = users.find(mlir::SymbolTable::getSymbolName(symbol));
    if (found == users.end())
      return {};
    return found->second;
  }

private:
  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<mlir::Operation *>> users;
};

} // namespace vyre::detail

#endif // VYRE_LIB_ANALYSIS_SYMBOLUSERS_H
