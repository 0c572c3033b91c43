//===- Parser.h - What the module and body parsers share --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_PARSE_PARSER_H
#define VYRE_SIMULATOR_PARSE_PARSER_H

#include "simulator/parse/Lexer.h"

#include <unordered_map>

namespace vyre::rt::sim {

/// A variable or parameter, without its state space.
struct Declaration {
  std::string_view name;
  Type type;
  /// 0 for an array of unstated length.
  uint64_t bytes = 0;
  uint32_t line = 0, alignment = 1;
  bool isArray = false, isPointer = false;
};

Declaration parseDeclaration(Cursor &cursor);

/// Parses a list of `.param` in parentheses, if there is one.
std::vector<Declaration> parseParameters(Cursor &cursor);

/// Parses what follows `.pragma`. Pragmas are hints to the assembler.
void skipPragma(Cursor &cursor);

struct Function {
  std::vector<Declaration> results, parameters;
  Cursor body;
  /// The length of its text, parameters included.
  uint64_t bytes;
};

/// What a module declares outside its kernels.
struct ModuleScope {
  std::unordered_map<std::string_view, Declaration> shared;
  std::unordered_map<std::string_view, Function> functions;
  /// The number in `.target`.
  unsigned chip = 0;
  /// What is left of the limit on the text of bodies, counted again for each
  /// call and for each use of a table of labels.
  uint64_t bodyBytesLeft = 32 << 20;
  uint32_t instructionsLeft = 1 << 19;
};

/// Fills `entry` with the code of `kernel`, and of all that it calls.
void parseBody(Entry &entry, const Function &kernel, ModuleScope &module);

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_PARSE_PARSER_H
