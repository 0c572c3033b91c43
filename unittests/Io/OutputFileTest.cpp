//===- OutputFileTest.cpp - Files that appear whole or not at all ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/OutputFile.h"
#include "Support/Files.h"
#include "Support/Testing.h"

#include <sys/stat.h>
#include <thread>

using namespace vyre::rt;
using namespace vyre::test;
using testing::ElementsAre;
namespace fs = std::filesystem;

namespace {

using Output = InFolder;

TEST_F(Output, AppearsOnlyOnCommit) {
  OutputFile file = unwrap(OutputFile::create(folder / "a"));
  file.write(std::string(100'000, 'x'));
  EXPECT_THAT(fileNames(), ElementsAre());
  unwrap(file.commit());
  EXPECT_THAT(fileNames(), ElementsAre("a"));
  EXPECT_EQ(fs::file_size(folder / "a"), 100'000U);
}

TEST_F(Output, LeavesTheOldFileWhenAbandoned) {
  unwrap(writeFile(folder / "a", "old"));
  unwrap(OutputFile::create(folder / "a")).write("new");
  EXPECT_EQ(contentOf(folder / "a"), "old");
  EXPECT_THAT(fileNames(), ElementsAre("a"));
}

TEST_F(Output, KeepsLinksAndPermissions) {
  fs::create_symlink("a", folder / "link");
  unwrap(writeFile(folder / "link", "old"));
  fs::permissions(folder / "a", fs::perms::owner_all);
  unwrap(writeFile(folder / "link", "new"));
  EXPECT_EQ(contentOf(folder / "a"), "new");
  EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms::owner_all);
}

TEST_F(Output, WritesIntoAPipe) {
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  std::jthread writer([&] { unwrap(writeFile(folder / "pipe", "through")); });
  EXPECT_EQ(contentOf(folder / "pipe"), "through");
}

TEST_F(Output, TakesADashForStandardOutput) {
  testing::internal::CaptureStdout();
  Status status = writeFile("-", "rows");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "rows");
  unwrap(status);
}

TEST_F(Output, KeepsCompressedNamesForCompressedContent) {
  auto write = [&](const char *name, std::string_view content) {
    OutputFile file = unwrap(OutputFile::create(folder / name));
    for (char byte : content)
      file.write({&byte, 1});
    return file.commit();
  };
  for (const char *name : {"a.tsv.gz", "a.XZ", "a.zst", "a.bz2"})
    for (const char *content : {"plain text", ""})
      EXPECT_THAT(write(name, content),
                  failsWith(ErrorKind::InvalidArgument, "is not compressed"));
  EXPECT_THAT(fileNames(), ElementsAre());

  unwrap(write("a.gz", "\x1f\x8b\x08"));
  EXPECT_THAT(fileNames(), ElementsAre("a.gz"));
}

TEST_F(Output, IsNeitherAnInputNorAnotherOutput) {
  auto check = [&](std::vector<fs::path> outputs) {
    for (fs::path &path : outputs)
      path = folder / path;
    return checkOutputs(outputs, std::vector{folder / "in", fs::path()});
  };
  constexpr ErrorKind invalid = ErrorKind::InvalidArgument;
  write("", "in");
  fs::create_symlink("in", folder / "soft");
  fs::create_hard_link(folder / "in", folder / "hard");
  fs::create_symlink("new", folder / "dangling");
  fs::create_directory_symlink(".", folder / "here");
  for (const char *name : {"in", "./in", "soft", "hard", "here/in"})
    EXPECT_THAT(check({name}), failsWith(invalid, "would replace an input"));
  for (const char *name : {"new", "dangling", "here/new"})
    EXPECT_THAT(check({"new", name}), failsWith(invalid, "the same file"));
  EXPECT_THAT(check({"new.gz"}), failsWith(invalid, "is not compressed"));
  unwrap(check({"new", "other", "/dev/null", "/dev/null"}));
}

TEST_F(Output, AppearsOnlyIfAllAreWhole) {
  std::vector<OutputFile> files;
  for (const fs::path &path : {folder / "a", fs::path("/dev/full")})
    files.emplace_back(unwrap(OutputFile::create(path))).write("rows");
  EXPECT_THAT(commitAll(files), failsWith(ErrorKind::Io, "No space left"));
  EXPECT_THAT(fileNames(), ElementsAre());
}

TEST_F(Output, ReportsFailures) {
  constexpr ErrorKind io = ErrorKind::Io;
  EXPECT_THAT(writeFile(folder / "no/a", ""),
              failsWith(io, "no/a: cannot write: No such file"));
  EXPECT_THAT(writeFile("", ""), failsWith(io, "No such file"));
  EXPECT_THAT(writeFile(folder, ""), failsWith(io, "Is a directory"));

  OutputFile file = unwrap(OutputFile::create(folder / "a"));
  fs::create_directory(folder / "a");
  EXPECT_THAT(file.commit(), failsWith(io, "Is a directory"));
  EXPECT_THAT(fileNames(), ElementsAre("a"));
}

} // namespace
