//===- OutputFileTest.cpp - Files that appear whole or not at all ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/OutputFile.h"
#include "Programs.h"

#include <sys/stat.h>
#include <thread>

using namespace vyre::test;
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
