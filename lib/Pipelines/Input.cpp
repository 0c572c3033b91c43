//===- Input.cpp - Reading MLIR files -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Pipelines/Input.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/ConvertUTF.h"

#include <filesystem>
#include <fstream>
#include <iostream>

using namespace llvm;

constexpr size_t maxBrackets = 512;

/// The position of the first bracket that is nested too deeply, or `npos`.
static size_t findTooDeep(StringRef text) {
  SmallVector<char> open;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (c == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i)
        i += text[i] == '\\';
    } else if (text.substr(i).starts_with("//")) {
      i = std::min(text.find_first_of("\n\r", i), text.size());
    } else if (text.substr(i).starts_with("->")) {
      ++i;
    } else if (size_t kind = StringRef("([{<").find(c);
               kind != StringRef::npos) {
      if (open.size() == maxBrackets)
        return i;
      open.push_back(")]}>"[kind]);
    } else if (!open.empty() && c == open.back()) {
      open.pop_back();
    } else if (c == ')' && is_contained(open, c)) {
      // The `<=` of an integer set opens nothing.
      while (open.pop_back_val() != c) {
      }
    }
  }
  return StringRef::npos;
}

/// A pipe or a device may never end, and LLVM aborts when memory runs out.
static ErrorOr<std::unique_ptr<MemoryBuffer>> readBounded(StringRef path) {
  constexpr size_t maxStreamBytes = size_t(1) << 30;
  std::error_code ignored;
  if (path != "-" && !std::filesystem::is_other(path.str(), ignored))
    return MemoryBuffer::getFile(path);
  std::ifstream file;
  if (path != "-")
    file.open(path.str(), std::ios::binary);
  std::istream &stream = path == "-" ? std::cin : file;
  if (!stream)
    return errnoAsErrorCode();
  std::string text;
  for (char chunk[1 << 16]; stream.read(chunk, sizeof chunk).gcount() != 0;) {
    if (text.size() == maxStreamBytes)
      return std::make_error_code(std::errc::file_too_large);
    text.append(chunk, stream.gcount());
  }
  return MemoryBuffer::getMemBufferCopy(text, path == "-" ? "<stdin>" : path);
}

Expected<std::unique_ptr<MemoryBuffer>> vyre::readInput(StringRef path) {
  auto file = readBounded(path);
  if (!file)
    return createStringError(path + ": " + file.getError().message());
  if (mlir::isBytecode(**file))
    return std::move(*file);
  StringRef text = (*file)->getBuffer(), name = (*file)->getBufferIdentifier();
  if (hasUTF16ByteOrderMark({text.data(), text.size()}))
    return createStringError(name + ": expected UTF-8, found UTF-16");
  if (size_t position = findTooDeep(text); position != StringRef::npos)
    return createStringError(
        name + ":" + Twine(text.take_front(position).count('\n') + 1) +
        ": expected brackets nested at most " + Twine(maxBrackets) + " deep");
  // MLIR's lexer would refuse a byte order mark, which no editor shows.
  if (text.consume_front("\xEF\xBB\xBF"))
    return MemoryBuffer::getMemBufferCopy(text, name);
  return std::move(*file);
}
