//===- Lexer.h - PTX as tokens ----------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_PARSE_LEXER_H
#define VYRE_SIMULATOR_PARSE_LEXER_H

#include "simulator/Program.h"

#include <span>

namespace vyre::rt::sim {

struct Token {
  /// A `Directive` is any word that starts with a dot, so `ld.global.u32` is a
  /// `Name` and two of those.
  enum Kind : uint8_t { Name, Directive, Number, String, Punctuation, End };
  Kind kind;
  uint32_t line;
  std::string_view text;
};

/// The last token is `End`.
std::vector<Token> tokenize(std::string_view ptx);

/// `text` in quotes for a message: on one line, printable and short.
std::string quote(std::string_view text);

struct Literal {
  enum Kind : uint8_t { Integer, Float32, Float64 };
  Kind kind = Integer;
  uint64_t bits = 0;

  /// Nothing when the literal does not suit the type.
  std::optional<uint64_t> as(Type type) const;
};

/// The type that a directive such as `.u32` names.
std::optional<Type> typeNamed(std::string_view directive);

/// A position among tokens. Whatever expects something throws `LoadError`.
class Cursor {
public:
  explicit Cursor(const Token *position)
      : position(position), lastLine(position->line) {}

  const Token &peek() const { return *position; }
  const Token &next();
  bool at(std::string_view text) const { return position->text == text; }
  bool take(std::string_view text);
  void expect(std::string_view text);
  std::string_view name();
  Literal literal();
  /// An integer that fits 32 bits.
  uint32_t count();
  std::string string();
  /// Skips from an opening bracket to just past its partner.
  void skipGroup(std::string_view open, std::string_view close);

  /// These blame the token just taken, and the next one.
  [[noreturn]] void fail(const std::string &message) const;
  [[noreturn]] void failExpecting(const std::string &what) const;

private:
  const Token *position;
  uint32_t lastLine;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_PARSE_LEXER_H
