//===- Npy.cpp - NumPy's file format --------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A file is a magic string, a version, the header's length, the header and the
// elements. The header is a Python dictionary, such as
//
//   {'descr': '<u4', 'fortran_order': False, 'shape': (3,), }
//
//===----------------------------------------------------------------------===//

#include "io/Npy.h"

#include <algorithm>
#include <charconv>
#include <fstream>

namespace vyre::run {
using namespace rt;
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t maxHeaderBytes = 65535;

/// A type's first entry is the one that is written, or if signed its second.
/// NumPy has no bf16, and saves that of an extension as two raw bytes.
constexpr std::pair<std::string_view, ScalarType> typeCodes[] = {
    {"u1", ScalarType::I8},  {"i1", ScalarType::I8},  {"b1", ScalarType::I8},
    {"u2", ScalarType::I16}, {"i2", ScalarType::I16}, {"u4", ScalarType::I32},
    {"i4", ScalarType::I32}, {"u8", ScalarType::I64}, {"i8", ScalarType::I64},
    {"f4", ScalarType::F32}, {"f8", ScalarType::F64}, {"f2", ScalarType::F16},
    {"V2", ScalarType::BF16}};

struct Header {
  std::optional<std::string_view> descr;
  std::optional<bool> fortranOrder;
  std::optional<std::vector<uint64_t>> shape;
};

class HeaderParser {
public:
  explicit HeaderParser(std::string_view text) : text(text), rest(text) {}

  Result<Header> parse() {
    Header header;
    if (!take("{"))
      return expected("'{'");
    while (!take("}")) {
      VYRE_TRY(parseEntry(header));
      if (!take(",") && !rest.starts_with('}'))
        return expected("',' or '}'");
    }
    if (!header.descr || !header.fortranOrder || !header.shape)
      return fail(ErrorKind::BadInput,
                  "the header lacks 'descr', 'fortran_order' or 'shape'");
    return header;
  }

private:
  tl::unexpected<Error> expected(const char *what) const {
    return fail(ErrorKind::BadInput, "expected ", what, " at byte ",
                text.size() - rest.size(), " of the header");
  }
  bool take(std::string_view token) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \n"), rest.size()));
    if (!rest.starts_with(token))
      return false;
    rest.remove_prefix(token.size());
    return true;
  }
  Result<std::string_view> parseString(const char *what) {
    size_t end = take("'")    ? rest.find('\'')
                 : take("\"") ? rest.find('"')
                              : std::string_view::npos;
    if (end == std::string_view::npos)
      return expected(what);
    std::string_view string = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    return string;
  }
  Status parseShape(std::vector<uint64_t> &shape) {
    if (!take("("))
      return expected("'('");
    while (!take(")")) {
      auto [end, code] =
          std::from_chars(rest.begin(), rest.end(), shape.emplace_back());
      if (code != std::errc())
        return expected("a length");
      rest.remove_prefix(end - rest.begin());
      if (!take(",") && !rest.starts_with(')'))
        return expected("',' or ')'");
    }
    return {};
  }
  Status parseEntry(Header &header) {
    VYRE_LET(key, parseString("a key"));
    if (!take(":"))
      return expected("':'");
    if (key == "shape")
      return parseShape(header.shape.emplace());
    if (key == "descr") {
      VYRE_LET(descr, parseString("a plain element type"));
      header.descr = descr;
      return {};
    }
    if (key != "fortran_order")
      return fail(ErrorKind::BadInput, "the header has the unknown key '", key,
                  "'");
    header.fortranOrder = take("True");
    if (!*header.fortranOrder && !take("False"))
      return expected("True or False");
    return {};
  }

  std::string_view text, rest;
};

Result<ScalarType> typeOf(std::string_view descr) {
  for (auto [code, type] : typeCodes)
    if (descr.size() == 3 && descr.ends_with(code) &&
        (descr[0] == '<' || descr[0] == '=' || sizeOf(type) == 1 ||
         descr == "|V2"))
      return type;
  return fail(
      ErrorKind::BadInput,
      "expected little-endian integers or floats of up to 64 bits, found '",
      descr, "'");
}

Result<uint64_t> lengthOf(const Header &header) {
  const std::vector<uint64_t> &shape = *header.shape;
  if (*header.fortranOrder && shape.size() > 1)
    return fail(ErrorKind::BadInput, "expected C order, found Fortran order");
  if (std::ranges::count(shape, 0))
    return 0;
  uint64_t length = 1;
  for (uint64_t axis : shape) {
    if (axis > UINT32_MAX / length)
      return fail(ErrorKind::BadInput, "a buffer holds at most ", UINT32_MAX,
                  " elements");
    length *= axis;
  }
  return length;
}

/// Memory grows with what is there, not with what a header claims.
Result<std::string> readExactly(std::istream &input, size_t size,
                                const char *what) {
  std::string bytes;
  // A file's stream counts all that is left once its buffer is empty.
  while (bytes.size() < size && input) {
    size_t done = bytes.size();
    size_t step = std::max<std::streamsize>(input.rdbuf()->in_avail(), 1 << 16);
    bytes.resize(done + std::min(step, size - done));
    input.read(&bytes[done], bytes.size() - done);
    bytes.resize(done + input.gcount());
  }
  if (bytes.size() < size)
    return fail(ErrorKind::BadInput, "truncated: expected ", size, " bytes of ",
                what, ", found ", bytes.size());
  return bytes;
}

} // namespace

Result<Array> parseNpy(std::istream &input) {
  Result<std::string> start = readExactly(input, magic.size() + 2, "magic");
  if (!start || !start->starts_with(magic))
    return fail(ErrorKind::BadInput, "not a .npy file");
  unsigned version = uint8_t((*start)[magic.size()]);
  if (version < 1 || version > 3)
    return fail(ErrorKind::BadInput, "expected .npy version 1 to 3, found ",
                version);

  VYRE_LET(field, readExactly(input, version == 1 ? 2 : 4, "header length"));
  uint32_t headerBytes = 0;
  std::memcpy(&headerBytes, field.data(), field.size());
  if (headerBytes > maxHeaderBytes)
    return fail(ErrorKind::BadInput, "the header has ", headerBytes,
                " bytes; the limit is ", maxHeaderBytes);
  VYRE_LET(text, readExactly(input, headerBytes, "header"));
  VYRE_LET(header, HeaderParser(text).parse());
  VYRE_LET(type, typeOf(*header.descr));
  VYRE_LET(length, lengthOf(header));
  VYRE_LET(bytes, readExactly(input, length * sizeOf(type), "elements"));
  if (input.peek() != std::istream::traits_type::eof())
    return fail(ErrorKind::BadInput, "the file goes on past its ", length,
                " elements");
  bool isSigned = header.descr->find('i') != std::string_view::npos;
  return Array{type, std::move(bytes), isSigned};
}

Result<Array> readNpy(const std::filesystem::path &path) {
  std::ifstream file(path, std::ios::binary);
  Result<Array> array = parseNpy(file);
  if (!file.is_open() || file.bad())
    return fail(ErrorKind::Io, path.string(),
                ": cannot read: ", std::generic_category().message(errno));
  if (!array)
    return fail(ErrorKind::BadInput, path.string(), ": ",
                array.error().message);
  return array;
}

void writeNpy(OutputFile &file, ScalarType type,
              std::span<const std::byte> elements, bool isSigned) {
  const auto *entry = std::ranges::find_if(
      typeCodes, [&](const auto &code) { return code.second == type; });
  entry += isSigned && entry->first.starts_with('u');
  std::ostringstream text;
  text << "{'descr': '" << (sizeOf(type) == 1 ? '|' : '<') << entry->first
       << "', 'fortran_order': False, 'shape': ("
       << elements.size() / sizeOf(type) << ",), }";
  // The elements start at a multiple of 64 bytes, and any length fits in 128.
  constexpr size_t headerBytes = 128 - magic.size() - 4;
  constexpr char versionAndLength[] = {1, 0, headerBytes, 0};
  std::string header = text.str();
  header.resize(headerBytes, ' ');
  header.back() = '\n';
  file.write(magic);
  file.write({versionAndLength, sizeof versionAndLength});
  file.write(header);
  file.write(
      {reinterpret_cast<const char *>(elements.data()), elements.size()});
}

} // namespace vyre::run
