//===- JsonReader.cpp - Reads a large JSON file in one pass ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/JsonReader.h"

#include "Vyre/Runtime/Support.h"
#include "io/LineReader.h"
#include "io/Text.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <simdjson.h>

namespace vyre::rt::detail {

namespace ondemand = simdjson::ondemand;

constexpr std::string_view spaces = " \t\r\n";

struct JsonReader::State {
  std::string text, name;
  ondemand::parser parser;
  ondemand::document document;
  ondemand::value cursor;
  uint32_t offset = 0, rootOffset = 0;

  void moveTo(ondemand::value value) {
    cursor = value;
    offset = cursor.raw_json_token().data() - text.data();
  }
};

JsonReader::JsonReader(std::unique_ptr<State> state)
    : state(std::move(state)) {}
JsonReader::JsonReader(JsonReader &&) noexcept = default;
JsonReader::~JsonReader() = default;

static std::string_view withoutMark(std::string_view text) {
  return text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size()
                                                     : 0);
}

/// Whether the start of a file shows that the rest is not worth reading.
static bool startsBadly(std::string_view text) {
  text = withoutMark(text.substr(0, 1024));
  size_t first = text.find_first_not_of(spaces);
  return text.size() >= byteOrderMark.size() &&
         first != std::string_view::npos && text[first] != '{' &&
         text[first] != '[';
}

static tl::unexpected<Error> tooLong(const std::string &name) {
  return fail(ErrorKind::BadInput, name,
              ": the JSON is longer than the limit of ",
              JsonReader::maxBytes >> 20, " MiB");
}

Result<JsonReader> JsonReader::open(const std::filesystem::path &path,
                                    Progress progress) {
  std::string name = displayName(path);
  VYRE_LET(bytes, about(ByteStream::open(path, std::move(progress)), name));
  std::string text;
  std::error_code noSize;
  if (uintmax_t size = std::filesystem::file_size(path, noSize); !noSize) {
    if (size > maxBytes)
      return tooLong(name);
    text.reserve(size + simdjson::SIMDJSON_PADDING);
  }
  while (!startsBadly(text)) {
    VYRE_LET(block, about(bytes.read(), name));
    if (block.empty())
      break;
    if (text.size() + block.size() > maxBytes)
      return tooLong(name);
    text += block;
  }
  return fromText(std::move(text), std::move(name));
}

Result<JsonReader> JsonReader::fromText(std::string text, std::string name) {
  if (text.size() > maxBytes)
    return tooLong(name);
  text.erase(0, text.size() - withoutMark(text).size());
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  JsonReader reader(std::make_unique<State>());
  State &state = *reader.state;
  state.text = std::move(text);
  state.name = std::move(name);

  if (state.text.starts_with("\xFF\xFE") || state.text.starts_with("\xFE\xFF"))
    return reader.error("the file is UTF-16; save it as UTF-8");
  size_t first = state.text.find_first_not_of(spaces);
  if (first == std::string::npos)
    return reader.error("expected JSON, found an empty file");
  state.offset = state.rootOffset = first;
  if (state.text[first] != '{' && state.text[first] != '[') {
    std::string_view rest = std::string_view(state.text).substr(first);
    return reader.error("expected JSON that starts with '{', found ",
                        quote(takeLine(rest)));
  }

  simdjson::error_code code =
      state.parser
          .iterate(state.text.data(), state.text.size(), state.text.capacity())
          .get(state.document);
  if (code == simdjson::MEMALLOC)
    throw std::bad_alloc();
  if (!code)
    code = state.document.get_value().get(state.cursor);
  // The cursor relies on a closing bracket to stop it before the text ends.
  char last = state.text[state.text.find_last_not_of(spaces)];
  if (!code && last != (state.text[first] == '{' ? '}' : ']'))
    code = simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
  if (code)
    return reader.malformed(simdjson::error_message(code));
  return reader;
}

uint32_t JsonReader::offset() const { return state->offset; }
const std::string &JsonReader::name() const { return state->name; }

std::string JsonReader::placeOf(uint32_t offset) const {
  std::string_view before = std::string_view(state->text).substr(0, offset);
  std::string_view line = before.substr(before.rfind('\n') + 1);
  auto startsCharacter = [](char c) { return (c & 0xC0) != 0x80; };
  return state->name + ':' +
         std::to_string(std::ranges::count(before, '\n') + 1) + ':' +
         std::to_string(std::ranges::count_if(line, startsCharacter) + 1) +
         ": ";
}

/// simdjson knows that there is a mistake, but often neither where nor which.
tl::unexpected<Error> JsonReader::malformed(std::string_view otherwise) const
    try {
  std::string_view text = state->text;
  std::ignore = nlohmann::json::parse(text, [](auto &&...) { return false; });
  return error(otherwise);
} catch (const nlohmann::json::out_of_range &) {
  return error("malformed JSON: the number is out of range");
} catch (const nlohmann::json::parse_error &mistake) {
  // The cause stands between the library's place and a token of any length.
  std::string_view cause = mistake.what();
  cause = cause.substr(0, cause.find("; last read"));
  cause.remove_prefix(cause.find(" - ") + 3);
  size_t offset = std::min(mistake.byte - 1, state->text.size());
  // Python writes these.
  for (std::string_view word : {"Infinity", "NaN"})
    if (state->text.compare(offset, word.size(), word) == 0)
      cause = "JSON has neither Infinity nor NaN";
  return errorAt(offset, "malformed JSON: ", printable(cause));
}

tl::unexpected<Error> JsonReader::expected(std::string_view wanted) const {
  std::string_view rest = std::string_view(state->text).substr(state->offset);
  std::string found =
      rest.starts_with('{')   ? "an object"
      : rest.starts_with('[') ? "an array"
      : rest.starts_with('"')
          ? "the string " + quote(rest.substr(1, rest.find('"', 1) - 1))
          : quote(rest.substr(0, rest.find_first_of(",]} \t\r\n")));
  return malformed("expected " + std::string(wanted) + ", found " + found);
}

/// After the value at `start`: if that was the root, nothing may follow.
Status JsonReader::checkEnd(uint32_t start) {
  if (start == state->rootOffset && !state->document.current_location().error())
    return malformed("expected the end of the file");
  return {};
}

Status JsonReader::members(void *context, Visitor visit) {
  uint32_t start = state->offset;
  ondemand::object object;
  if (state->cursor.get_object().get(object))
    return expected("an object");
  for (auto member : object) {
    std::string_view key;
    ondemand::value value;
    if (member.unescaped_key().get(key) || member.value().get(value))
      return malformed("expected a key and a value");
    state->moveTo(value);
    VYRE_TRY(visit(context, key));
  }
  state->offset = start;
  return checkEnd(start);
}

Status JsonReader::elements(void *context, Visitor visit) {
  uint32_t start = state->offset;
  ondemand::array array;
  if (state->cursor.get_array().get(array))
    return expected("an array");
  for (auto element : array) {
    ondemand::value value;
    if (element.get(value))
      return malformed("expected a value");
    state->moveTo(value);
    VYRE_TRY(visit(context, {}));
  }
  state->offset = start;
  return checkEnd(start);
}

Result<JsonReader::Type> JsonReader::type() {
  ondemand::json_type type = ondemand::json_type::null;
  if (state->cursor.type().get(type))
    return expected("a value");
  switch (type) {
  case ondemand::json_type::object:
    return Type::Object;
  case ondemand::json_type::array:
    return Type::Array;
  case ondemand::json_type::string:
    return Type::String;
  case ondemand::json_type::number:
    return Type::Number;
  case ondemand::json_type::boolean:
    return Type::Boolean;
  default:
    return Type::Null;
  }
}

Result<std::string_view> JsonReader::string() {
  std::string_view text;
  if (state->cursor.get_string().get(text))
    return expected("a string");
  return text;
}

Result<double> JsonReader::number() {
  double value = 0;
  if (state->cursor.get_double().get(value))
    return expected("a number");
  return value;
}

Result<uint64_t> JsonReader::natural(uint64_t max) {
  uint64_t value = 0;
  bool isWhole = !state->cursor.get_uint64().get(value);
  if (double real = 0; !isWhole && !state->cursor.get_double().get(real)) {
    isWhole = real >= 0 && real <= 0x1p53 && std::trunc(real) == real;
    value = isWhole ? static_cast<uint64_t>(real) : 0;
  }
  if (!isWhole || value > max)
    return expected("a whole number from 0 to " + std::to_string(max));
  return value;
}

Result<bool> JsonReader::boolean() {
  bool value = false;
  if (state->cursor.get_bool().get(value))
    return expected("true or false");
  return value;
}

Result<std::string> JsonReader::raw() {
  std::string_view text;
  if (simdjson::to_json_string(state->cursor).get(text))
    return expected("a value");
  std::string compact(text.size() + simdjson::SIMDJSON_PADDING, ' ');
  size_t size = 0;
  if (!nlohmann::json::accept(text) ||
      simdjson::minify(text.data(), text.size(), compact.data(), size))
    return expected("a value");
  return compact.substr(0, size);
}

} // namespace vyre::rt::detail
