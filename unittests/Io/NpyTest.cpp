//===- NpyTest.cpp - Arrays as .npy files and as text ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Npy.h"
#include "Support/Files.h"
#include "Support/Testing.h"

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;
using namespace vyre::run;
using namespace std::string_literals;

namespace {

using Npy = InFolder;

Result<Array> parse(const std::string &bytes) {
  std::istringstream input(bytes);
  return parseNpy(input);
}

std::string withHeader(const std::string &header) {
  return "\x93NUMPY\1\0"s + char(header.size()) + '\0' + header;
}

std::string npy(const std::string &descr, const std::string &shape,
                const std::string &order = "False") {
  return withHeader("{'descr': " + descr + ", 'fortran_order': " + order +
                    ", 'shape': " + shape + ", }\n");
}

std::string textOf(const Result<Array> &array) {
  if (!array)
    return array.error().message;
  std::string text(nameOf(array->type));
  for (size_t i = 0; i < array->size(); ++i)
    text += ' ' + formatElement(*array, i);
  return text;
}

TEST_F(Npy, ReadsWhatNumPyWrites) {
  EXPECT_EQ(textOf(parse(npy("'<i2'", "(2,)") + "\1\0\xff\xff"s)), "i16 1 -1");
  EXPECT_EQ(textOf(parse(npy("'|b1'", "(2, 2)") + "\1\0\0\1"s)), "i8 1 0 0 1");
  EXPECT_EQ(textOf(parse(npy("'<f4'", "()") + "\0\0\xc0\x3f"s)), "f32 1.5");
  EXPECT_EQ(textOf(parse(npy("'<u8'", "(9999999999, 0)"))), "i64");
  std::string header = R"({"shape":(1,),"fortran_order":True,"descr":"|u1"})";
  EXPECT_EQ(textOf(parse("\x93NUMPY\2\0"s + char(header.size()) + "\0\0\0"s +
                         header + '\7')),
            "i8 7");
}

TEST_F(Npy, WritesWhatNumPyDoes) {
  std::vector<uint32_t> values(100'000, 0x01020304);
  OutputFile file = unwrap(OutputFile::create(folder / "a.npy"));
  writeNpy(file, ScalarType::I32, std::as_bytes(std::span(values)));
  unwrap(file.commit());
  EXPECT_EQ(contentOf(folder / "a.npy").substr(0, 132),
            "\x93NUMPY\1\0v\0{'descr': '<u4', 'fortran_order': False, "
            "'shape': (100000,), }"s +
                std::string(55, ' ') + "\n\4\3\2\1");
  EXPECT_EQ(unwrap(readNpy(folder / "a.npy")).at<uint32_t>(99'999), values[0]);
}

TEST_F(Npy, RefusesBadFiles) {
  std::pair<std::string, const char *> cases[] = {
      {"", "not a .npy file"},
      {"\x93NUMPY\4\0"s, "version 1 to 3, found 4"},
      {"\x93NUMPY\2\0\xff\xff\xff\xff"s, "the limit is 65535"},
      {withHeader("{}"), "lacks"},
      {withHeader("{'descr"), "expected a key at byte 2"},
      {withHeader("{'x': 1}"), "unknown key 'x'"},
      {npy("'>u4'", "(0,)"), "found '>u4'"},
      {npy("'|O'", "(0,)"), "found '|O'"},
      {npy("[('x', '<u4')]", "(0,)"), "a plain element type"},
      {npy("'<u4'", "(-1,)"), "expected a length"},
      {npy("'<u4'", "(2, 2)", "True"), "Fortran order"},
      {npy("'<u4'", "(4294967296, 4294967296)"), "at most 4294967295"},
      {npy("'<u8'", "(4294967295,)") + "abc", "of elements, found 3"},
      {npy("'|u1'", "(1,)") + "ab", "goes on past"}};
  for (const auto &[bytes, message] : cases)
    EXPECT_THAT(parse(bytes), failsWith(ErrorKind::BadInput, message));
  std::string whole = npy("'|u1'", "(2,)") + "ab";
  for (size_t i = 0; i < whole.size(); ++i)
    EXPECT_FALSE(parse(whole.substr(0, i)));
  EXPECT_THAT(readNpy(folder), failsWith(ErrorKind::Io, "Is a directory"));
  EXPECT_THAT(readNpy(folder / "x"), failsWith(ErrorKind::Io, "No such file"));
}

TEST(Literals, FollowTheType) {
  using enum ScalarType;
  EXPECT_EQ(textOf(parseArray("", I8)), "i8");
  EXPECT_EQ(textOf(parseArray("-128, 255,0x1F,-0x1,+010", I8)),
            "i8 128 255 31 255 10");
  EXPECT_EQ(textOf(parseArray("-9223372036854775808", I64)),
            "i64 9223372036854775808");
  EXPECT_EQ(textOf(parseArray("0.1,-2,1e10,0x1.8p1,-inf,nan", F32)),
            "f32 0.1 -2 1e+10 3 -inf nan");
  EXPECT_EQ(textOf(parseArray("0.1,2049,2051,65519,6e-8,-0,-inf,nan", F16)),
            "f16 0.1 2048 2052 65504 6e-08 -0 -inf nan");
  EXPECT_EQ(textOf(parseArray("0.1,257,259,3.39e38,1e-40", BF16)),
            "bf16 0.1 256 260 3.39e+38 9e-41");
  for (const char *text : {"65520", "2e-8"})
    EXPECT_THAT(textOf(parseArray(text, F16)),
                HasSubstr("does not fit in an f16"));
  for (const char *text : {"256", "-129", "0x100"})
    EXPECT_THAT(textOf(parseArray(text, I8)),
                HasSubstr("does not fit in an i8"));
  EXPECT_THAT(textOf(parseArray("1e39", F32)), HasSubstr("does not fit"));
  for (const char *text : {"1.5", "1,", ",", "--1", "0x", "1 2", "x"})
    EXPECT_THAT(textOf(parseArray(text, I32)), HasSubstr("expected an i32"));
  EXPECT_THAT(textOf(parseArray("--1", F64)), HasSubstr("expected an f64"));
}

} // namespace
