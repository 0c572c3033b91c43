//===- Library.h - Models of functions without a body -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/reference/pointers.md has the format of the tables.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIBRARIES_IFDS_PASSES_LIBRARY_H
#define VYRE_LIBRARIES_IFDS_PASSES_LIBRARY_H

#include "mlir/IR/Location.h"
#include "llvm/ADT/StringSet.h"

namespace vyre::detail {

struct Model {
  /// A pointer that a function has to do with.
  struct Term {
    enum Kind { Argument, Result, Named } kind = Argument;
    unsigned position = 0;
    std::string name = {};
    /// With `*`: what it points to.
    bool isIndirect = false;
    /// With `+`: and all later arguments.
    bool hasRest = false;
  };
  struct Effect {
    enum Kind { Assigns, AssignsInside, Allocates, Copies, Writes, Fills } kind;
    Term to, from = {};
    /// The arguments whose product is the number of bytes, if any.
    llvm::SmallVector<unsigned, 2> lengths = {};
    /// What a wrapper multiplies those by, if anything.
    std::optional<uint64_t> factor = {};
  };

  std::vector<Effect> effects;
  /// It does not stop at the end of a string; it reads through pointers in
  /// memory; it calls what has escaped; it returns again for each `longjmp`.
  bool isBinary = false, isDeep = false, calls = false, lands = false;
  /// It opens a way for data that taint does not follow.
  bool hides = false;
  /// It came from a user, and so stands in for a body too.
  bool replacesBody = false;
  /// It is a guess, for a function that no table has.
  bool isAssumed = false;
};

/// What the C library's headers turned into `name`, such as `scanf` for
/// `__isoc99_scanf`, and how its arguments moved.
struct PlainName {
  explicit PlainName(llvm::StringRef name);
  /// The place in the call of what the plain function has at `position`.
  unsigned placeOf(unsigned position) const {
    return position < firstAdded ? position : position + added;
  }

  llvm::StringRef name;
  unsigned firstAdded = 0, added = 0;
};

/// How a C++ function is written, such as `ns::Class::method`; else `name`.
std::string demangleName(llvm::StringRef name);

class Library {
public:
  /// The C library, and then the tables in `files`.
  static mlir::FailureOr<Library> load(mlir::MLIRContext *context,
                                       llvm::ArrayRef<std::string> files);
  /// Gives a function that has no body and no model these effects.
  void assume(llvm::StringRef name, llvm::StringRef effects);

  /// For the name of a symbol, with the arguments where that has them.
  std::optional<Model> find(llvm::StringRef name) const;

  /// Functions with a body whose result counts as a new object.
  llvm::StringSet<> returnsNew;
  /// Whether functions that only pass on an allocation get models too.
  bool modelsWrappers = false;
  /// Functions that taint what they are given or give, which no wrapper's model
  /// would show.
  llvm::StringSet<> sources;

private:
  /// Adds a line of a table, whose errors go to `place`.
  mlir::LogicalResult add(llvm::StringRef line, mlir::Location place,
                          bool replacesBody);

  llvm::StringMap<Model> models;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_LIBRARY_H
