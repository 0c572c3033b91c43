//===- Entries.cpp - The kernels that PTX defines -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Sim/Entries.h"
#include "simulator/parse/Parser.h"

#include <algorithm>

namespace vyre::rt::sim {

/// For older chips, nvcc shows a pointer only by converting it to a global one.
static void markPointers(std::vector<Declaration> &parameters,
                         std::span<const Token> body) {
  std::unordered_map<std::string_view, Declaration *> holders;
  for (; body.size() > 8; body = body.subspan(1)) {
    auto at = [&](size_t index) { return body[index].text; };
    // ld.param.u64 %rd1, [name]; cvta.to.global.u64 %rd2, %rd1
    if (at(0) == "ld" && at(1) == ".param") {
      auto loaded = std::ranges::find(parameters, at(6), &Declaration::name);
      if (loaded != parameters.end() && !loaded->isArray)
        holders[at(3)] = &*loaded;
    } else if (at(0) == "cvta" && at(1) == ".to" && holders.contains(at(6))) {
      holders[at(6)]->isPointer = true;
    }
  }
}

static EntryParameter::Kind kindOf(const Declaration &parameter) {
  return parameter.isPointer ? EntryParameter::Pointer
         : parameter.isArray || parameter.type.kind == Type::Bits
             ? EntryParameter::Bits
         : parameter.type.isFloat() ? EntryParameter::Float
                                    : EntryParameter::Integer;
}

static std::vector<EntryPoint> findEntryPoints(std::string_view ptx) {
  std::vector<Token> tokens = tokenize(ptx);
  std::vector<EntryPoint> entries;
  Cursor cursor(tokens.data());
  cursor.expect(".version");
  while (cursor.peek().kind != Token::End) {
    const Token &first = cursor.peek();
    std::ignore = cursor.take(".visible") || cursor.take(".weak");
    if (cursor.next().text != ".entry")
      continue;
    EntryPoint entry{std::string(cursor.name())};
    std::vector<Declaration> parameters = parseParameters(cursor);
    if (cursor.at(";"))
      continue;
    while (!cursor.at("{"))
      cursor.next();
    const Token *body = &cursor.peek();
    cursor.skipGroup("{", "}");
    markPointers(parameters, {body, &cursor.peek()});
    for (const Declaration &parameter : parameters)
      entry.parameters.push_back({kindOf(parameter), parameter.bytes});
    entry.text = {first.text.begin(), cursor.peek().text.begin()};
    entries.push_back(std::move(entry));
  }
  return entries;
}

Result<std::vector<EntryPoint>> readEntryPoints(std::string_view ptx) {
  try {
    return findEntryPoints(ptx);
  } catch (const LoadError &error) {
    return fail(ErrorKind::BadInput, "line ", error.line, ": ", error.message);
  }
}

} // namespace vyre::rt::sim
