//===- Lexer.cpp - PTX as tokens ------------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/parse/Lexer.h"
#include "Vyre/Runtime/Support.h"

#include <algorithm>

namespace vyre::rt::sim {
using rt::detail::parseWhole;

static bool isDigit(char c) { return c >= '0' && c <= '9'; }
static bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool isWordPart(char c) {
  return isDigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' ||
         c == '$';
}

std::string quote(std::string_view text) {
  constexpr size_t limit = 120;
  std::string result;
  for (char c : text) {
    if (result.size() == limit)
      return "'" + result + "...'";
    if (!isSpace(c))
      result += c > ' ' && c <= '~' ? c : '?';
    else if (!result.ends_with(' '))
      result += ' ';
  }
  return "'" + result + "'";
}

/// The kind and length of the token that starts `rest`.
static std::pair<Token::Kind, size_t> scan(std::string_view rest,
                                           uint32_t line) {
  auto at = [&](size_t index) { return index < rest.size() ? rest[index] : 0; };
  char first = rest[0];
  size_t end = 1;
  if (first == '"') {
    for (; at(end) != '"';
         end += at(end) == '\\' && at(end + 1) != '\n' ? 2 : 1)
      if (end >= rest.size() || at(end) == '\n')
        throw LoadError{line, "a string does not end"};
    return {Token::String, end + 1};
  }
  if (isDigit(first)) {
    bool isHex = first == '0' && isWordPart(at(1)) && !isDigit(at(1));
    while (isWordPart(at(end)) || at(end) == '.' ||
           (!isHex && (at(end - 1) | 32) == 'e' &&
            (at(end) == '-' || at(end) == '+')))
      ++end;
    return {Token::Number, end};
  }
  if (first == '.' || first == '%' || isWordPart(first)) {
    while (true) {
      if (isWordPart(at(end)))
        ++end;
      else if (first == '.' && at(end) == ':' && at(end + 1) == ':')
        end += 2;
      else
        return {first == '.' ? Token::Directive : Token::Name, end};
    }
  }
  if (std::string_view("{}[]()<>,;:@!|+-=").find(first) ==
      std::string_view::npos)
    throw LoadError{line, "unexpected character " + quote(rest.substr(0, 1))};
  return {Token::Punctuation, 1};
}

std::vector<Token> tokenize(std::string_view ptx) {
  std::vector<Token> tokens;
  uint32_t line = 1;
  while (!ptx.empty()) {
    size_t length = 1;
    if (isSpace(ptx[0])) {
      line += ptx[0] == '\n';
    } else if (ptx.starts_with("//")) {
      length = std::min(ptx.find('\n'), ptx.size());
    } else if (ptx.starts_with("/*")) {
      length = ptx.find("*/", 2);
      if (length == std::string_view::npos)
        throw LoadError{line, "a comment does not end"};
      length += 2;
      line += std::ranges::count(ptx.substr(0, length), '\n');
    } else {
      auto [kind, size] = scan(ptx, line);
      tokens.push_back({kind, line, ptx.substr(0, size)});
      length = size;
    }
    ptx.remove_prefix(length);
  }
  tokens.push_back({Token::End, line, ptx});
  return tokens;
}

std::optional<uint64_t> Literal::as(Type type) const {
  if (kind == Integer) {
    // Halves and pairs have no literals but their bits.
    if (type.isFloat() && !type.isHalf() && !type.isPair)
      return std::nullopt;
    return type == predicateType ? bits != 0 : bits & lowBits(type.bits());
  }
  if (!type.isFloat() && type.kind != Type::Bits)
    return std::nullopt;
  if (type.bytes == (kind == Float32 ? 4 : 8))
    return bits;
  if (type == f32Type)
    return std::bit_cast<uint32_t>(float(std::bit_cast<double>(bits)));
  if (type == Type{Type::Float, 8})
    return std::bit_cast<uint64_t>(
        double(std::bit_cast<float>(uint32_t(bits))));
  return std::nullopt;
}

std::optional<Type> typeNamed(std::string_view directive) {
  if (directive == ".pred")
    return predicateType;
  if (directive.ends_with("x2") && directive.size() <= sizeof ".bf16x2") {
    std::optional<Type> half =
        typeNamed(directive.substr(0, directive.size() - 2));
    if (!half || !half->isFloat() || half->bytes > 4 || half->isPair)
      return std::nullopt;
    return Type{half->kind, uint8_t(2 * half->bytes), true};
  }
  if (directive == ".bf16")
    return Type{Type::BFloat, 2};
  if (directive.size() < 3)
    return std::nullopt;
  size_t kind = std::string_view("busf").find(directive[1]);
  std::string_view width = directive.substr(2);
  uint8_t bytes = width == "8"    ? 1
                  : width == "16" ? 2
                  : width == "32" ? 4
                  : width == "64" ? 8
                                  : 0;
  if (kind == std::string_view::npos || bytes < (kind == Type::Float ? 2 : 1))
    return std::nullopt;
  return Type{Type::Kind(kind), bytes};
}

const Token &Cursor::next() {
  if (position->kind == Token::End)
    fail("the text ends too early");
  lastLine = position->line;
  return *position++;
}

bool Cursor::take(std::string_view text) {
  if (!at(text))
    return false;
  next();
  return true;
}

void Cursor::expect(std::string_view text) {
  if (!take(text))
    failExpecting(quote(text));
}

std::string_view Cursor::name() {
  if (position->kind != Token::Name)
    failExpecting("a name");
  return next().text;
}

static std::optional<Literal> parseLiteral(std::string_view text) {
  char prefix = text.size() > 2 && text[0] == '0' ? text[1] | 32 : 0;
  if (prefix == 'f' || prefix == 'd') {
    auto bits = parseWhole<uint64_t>(text.substr(2), 16);
    if (!bits || text.size() != (prefix == 'f' ? 10 : 18))
      return std::nullopt;
    return Literal{prefix == 'f' ? Literal::Float32 : Literal::Float64, *bits};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    auto value = parseWhole<double>(text);
    if (!value)
      return std::nullopt;
    return Literal{Literal::Float64, std::bit_cast<uint64_t>(*value)};
  }
  int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text[0] == '0' ? 8 : 10;
  if (base == 16 || base == 2)
    text.remove_prefix(2);
  if (text.ends_with('U'))
    text.remove_suffix(1);
  auto bits = parseWhole<uint64_t>(text, base);
  if (!bits)
    return std::nullopt;
  return Literal{.bits = *bits};
}

Literal Cursor::literal() {
  bool isNegative = take("-");
  std::optional<Literal> literal;
  if (position->kind == Token::Number)
    literal = parseLiteral(position->text);
  if (!literal)
    failExpecting("a number");
  next();
  if (isNegative && literal->kind == Literal::Integer)
    literal->bits = -literal->bits;
  else if (isNegative)
    literal->bits ^= uint64_t(1)
                     << (literal->kind == Literal::Float32 ? 31 : 63);
  return *literal;
}

uint32_t Cursor::count() {
  Cursor start = *this;
  Literal value = literal();
  if (value.kind != Literal::Integer || value.bits > UINT32_MAX)
    start.failExpecting("an integer from 0 to 4294967295");
  return value.bits;
}

std::string Cursor::string() {
  if (position->kind != Token::String)
    failExpecting("a string");
  std::string_view text = next().text;
  text = text.substr(1, text.size() - 2);
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      result += text[i];
      continue;
    }
    std::string_view escape = text.substr(++i, 3);
    size_t letter = std::string_view("bfnrt").find(escape[0]);
    if (auto code = parseWhole<unsigned>(escape, 8);
        code && escape.size() == 3) {
      result += char(*code);
      i += 2;
    } else {
      result +=
          letter == std::string_view::npos ? escape[0] : "\b\f\n\r\t"[letter];
    }
  }
  return result;
}

void Cursor::skipGroup(std::string_view open, std::string_view close) {
  expect(open);
  for (size_t depth = 1; depth;) {
    std::string_view text = next().text;
    depth += int(text == open) - int(text == close);
  }
}

void Cursor::fail(const std::string &message) const {
  throw LoadError{lastLine, message};
}

void Cursor::failExpecting(const std::string &what) const {
  throw LoadError{
      position->line,
      "expected " + what + ", found " +
          (position->kind == Token::End ? "the end" : quote(position->text))};
}

} // namespace vyre::rt::sim
