//===- ModuleParser.cpp - The top level of a PTX module -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/parse/Parser.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace vyre::rt::sim {

constexpr size_t maxPtxBytes = 32 << 20;
constexpr unsigned newestPtxMajor = 9;
constexpr uint64_t maxVariableBytes = uint64_t(1) << 31;

Declaration parseDeclaration(Cursor &cursor) {
  Declaration result;
  result.line = cursor.peek().line;
  uint64_t elements = 1;
  while (cursor.peek().kind == Token::Directive) {
    result.isPointer |= cursor.at(".ptr");
    // Every variable is aligned beyond what any access needs.
    if (cursor.take(".align"))
      result.alignment = cursor.count();
    else if (cursor.take(".attribute"))
      cursor.skipGroup("(", ")");
    else if (cursor.take(".v2"))
      elements = 2;
    else if (cursor.take(".v4"))
      elements = 4;
    else if (cursor.take(".ptr"))
      std::ignore = cursor.take(".global") || cursor.take(".shared") ||
                    cursor.take(".const") || cursor.take(".local");
    else if (std::optional<Type> type = typeNamed(cursor.peek().text))
      result.type = *type, cursor.next();
    else
      break;
  }
  if (!result.type.bytes)
    cursor.failExpecting("a variable's type");
  result.name = cursor.name();
  result.bytes = elements * result.type.bytes;
  while (cursor.take("[")) {
    result.isArray = true;
    result.bytes *= cursor.at("]") ? 0 : cursor.count();
    if (result.bytes > maxVariableBytes)
      cursor.fail(quote(result.name) + " is larger than 2 GiB");
    cursor.expect("]");
  }
  return result;
}

std::vector<Declaration> parseParameters(Cursor &cursor) {
  std::vector<Declaration> parameters;
  if (!cursor.take("(") || cursor.take(")"))
    return parameters;
  do {
    cursor.expect(".param");
    parameters.push_back(parseDeclaration(cursor));
  } while (cursor.take(","));
  cursor.expect(")");
  return parameters;
}

void skipPragma(Cursor &cursor) {
  do
    cursor.string();
  while (cursor.take(","));
  cursor.expect(";");
}

namespace {

class ModuleParser {
public:
  ModuleParser(const Token *tokens, Program &program)
      : cursor(tokens), program(program) {}

  void parse(unsigned chip) {
    parseHeader(chip);
    while (cursor.peek().kind != Token::End)
      parseDirective();
    // Only now, since a kernel may call a function that follows it.
    for (auto &[entry, kernel] : kernels) {
      parseBody(*entry, kernel, scope);
      layOutCode(*entry);
      allocateRegisters(*entry);
    }
  }

private:
  static unsigned leadingNumber(std::string_view text) {
    unsigned number = 0;
    std::from_chars(std::to_address(text.begin()), std::to_address(text.end()),
                    number);
    return number;
  }

  void parseHeader(unsigned chip) {
    cursor.expect(".version");
    if (cursor.peek().kind != Token::Number)
      cursor.failExpecting("a version");
    const Token &version = cursor.next();
    if (leadingNumber(version.text) > newestPtxMajor)
      throw LoadError{version.line,
                      "PTX version " + quote(version.text) + " is too new",
                      cuda::UnsupportedPtxVersion};

    cursor.expect(".target");
    if (!cursor.peek().text.starts_with("sm_"))
      cursor.failExpecting("a chip such as 'sm_75'");
    scope.chip = leadingNumber(cursor.peek().text.substr(3));
    if (scope.chip > chip)
      cursor.fail("the target " + quote(cursor.peek().text) +
                  " is newer than this device, sm_" + std::to_string(chip));
    cursor.next();
    if (cursor.take(","))
      cursor.expect("debug");
    cursor.expect(".address_size");
    cursor.expect("64");
  }

  void parseDirective() {
    if (cursor.take(".file"))
      return parseFile();
    if (cursor.take(".pragma"))
      return skipPragma(cursor);
    if (cursor.take(".section")) {
      if (!cursor.peek().text.starts_with(".debug_"))
        cursor.failExpecting("a debug section");
      cursor.next();
      return cursor.skipGroup("{", "}");
    }

    bool isExtern = cursor.take(".extern");
    std::ignore = isExtern || cursor.take(".visible") || cursor.take(".weak") ||
                  cursor.take(".common");
    if (cursor.take(".entry"))
      return parseEntry();
    if (cursor.take(".func"))
      return parseFunction();
    if (cursor.take(".shared")) {
      Declaration variable = parseDeclaration(cursor);
      scope.shared.insert_or_assign(variable.name, variable);
      return cursor.expect(";");
    }
    if (isExtern)
      cursor.fail("nothing can define an external variable");
    if (cursor.take(".global"))
      return parseGlobal(Space::Global);
    if (cursor.take(".const"))
      return parseGlobal(Space::Const);
    cursor.failExpecting("a kernel, a function or a variable");
  }

  void parseFile() {
    uint32_t number = cursor.count();
    std::string path = cursor.string();
    if (cursor.peek().kind == Token::String)
      path += (path.empty() ? "" : "/") + cursor.string();
    program.files[number] = path;
    // A time stamp and a size.
    while (cursor.take(","))
      cursor.literal();
  }

  Dim3 parseShape() {
    Dim3 shape{cursor.count()};
    if (cursor.take(","))
      shape.y = cursor.count();
    if (cursor.take(","))
      shape.z = cursor.count();
    return shape;
  }

  void parseEntry() {
    const Token &start = cursor.peek();
    std::string_view name = cursor.name();
    auto [position, isNew] = program.entries.try_emplace(std::string(name));
    if (!isNew)
      cursor.fail(quote(name) + " is defined twice");
    Entry &entry = position->second;
    entry.program = &program;
    entry.name = name;
    std::vector<Declaration> parameters = parseParameters(cursor);
    while (!cursor.at("{")) {
      if (cursor.take(".maxntid")) {
        Dim3 shape = parseShape();
        entry.maxThreads = 1;
        for (uint32_t extent : {shape.x, shape.y, shape.z})
          entry.maxThreads =
              std::min<uint64_t>(entry.maxThreads * extent, maxBlockThreads);
      } else if (cursor.take(".reqntid")) {
        entry.requiredBlock = parseShape();
      } else if (cursor.take(".minnctapersm") || cursor.take(".maxnreg")) {
        cursor.count();
      } else if (cursor.take(".pragma")) {
        skipPragma(cursor);
      } else {
        cursor.failExpecting("the kernel's body");
      }
    }
    kernels.emplace_back(&entry, skipBody(start, {}, std::move(parameters)));
  }

  Function skipBody(const Token &start, std::vector<Declaration> results,
                    std::vector<Declaration> parameters) {
    Cursor body = cursor;
    cursor.skipGroup("{", "}");
    return {std::move(results), std::move(parameters), body,
            uint64_t(cursor.peek().text.begin() - start.text.begin())};
  }

  void parseFunction() {
    const Token &start = cursor.peek();
    std::vector<Declaration> results = parseParameters(cursor);
    std::string_view name = cursor.name();
    std::vector<Declaration> parameters = parseParameters(cursor);
    cursor.take(".noreturn");
    if (cursor.take(";"))
      return;
    Function function =
        skipBody(start, std::move(results), std::move(parameters));
    if (!scope.functions.emplace(name, std::move(function)).second)
      throw LoadError{start.line, quote(name) + " is defined twice"};
  }

  uint64_t parseInitialValue(Type type) {
    if (cursor.peek().kind != Token::Name) {
      std::optional<uint64_t> bits = cursor.literal().as(type);
      if (!bits)
        cursor.fail("an initial value does not suit the variable's type");
      return *bits;
    }
    bool isWrapped = cursor.take("generic") && cursor.take("(");
    auto global = program.globals.find(cursor.peek().text);
    if (global == program.globals.end())
      cursor.failExpecting("a number or an earlier variable");
    cursor.next();
    if (isWrapped)
      cursor.expect(")");
    return global->second.address +
           (cursor.take("+") ? cursor.literal().bits : 0);
  }

  void parseGlobal(Space space) {
    Declaration variable = parseDeclaration(cursor);
    std::vector<uint64_t> values;
    if (cursor.take("=")) {
      bool isList = cursor.take("{");
      do
        values.push_back(parseInitialValue(variable.type));
      while (isList && cursor.take(","));
      if (isList)
        cursor.expect("}");
    }
    uint64_t initialBytes = values.size() * variable.type.bytes;
    uint64_t bytes = variable.bytes ? variable.bytes : initialBytes;
    if (initialBytes > bytes)
      cursor.fail(quote(variable.name) + " has too many initial values");
    cursor.expect(";");

    if (program.globals.contains(variable.name))
      throw LoadError{variable.line,
                      quote(variable.name) + " is defined twice"};
    bytes = std::max<uint64_t>(bytes, 1);
    uint64_t address = program.memory.allocate(bytes);
    if (!address)
      throw LoadError{variable.line, "no memory for " + quote(variable.name),
                      cuda::OutOfMemory};
    program.globals[std::string(variable.name)] = {space, address, bytes};
    program.memory.setName(address, "variable " + quote(variable.name));
    std::byte *data = program.memory.forWriting(address, bytes);
    std::memset(data, 0, bytes);
    for (uint64_t value : values) {
      std::memcpy(data, &value, variable.type.bytes);
      data += variable.type.bytes;
    }
  }

  Cursor cursor;
  Program &program;
  ModuleScope scope;
  std::vector<std::pair<Entry *, Function>> kernels;
};

} // namespace

std::unique_ptr<Program> loadProgram(std::string_view ptx, unsigned chip,
                                     Memory &memory) {
  if (ptx.size() > maxPtxBytes)
    throw LoadError{1, "the PTX is longer than 32 MiB"};
  std::vector<Token> tokens = tokenize(ptx);
  auto program = std::make_unique<Program>(memory);
  program->text = ptx;
  ModuleParser(tokens.data(), *program).parse(chip);
  return program;
}

} // namespace vyre::rt::sim
