//===- TableTest.cpp - The reader of all tables ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Table.h"
#include "Support/Files.h"
#include "Support/Testing.h"
#include "io/Numbers.h"
#include "io/Text.h"

namespace {

using namespace vyre::rt;
using namespace vyre::rt::detail;

/// Reads tables of a fruit, its count and perhaps its shelf.
struct Tables : vyre::test::InFolder {
  using Cases = std::initializer_list<std::pair<const char *, const char *>>;

  /// The rows as "fig=2@top ", or else the error without the file's name.
  std::string read(std::string_view text) {
    auto parse = [](Record record) -> Result<std::string> {
      std::string storage, fruit(record[0].unescaped(storage));
      if (!isOneOf(fruit, {"fig", "red plum", "#9", "a,\"b"}))
        return fail(ErrorKind::BadInput, "no fruit ", quote(fruit));
      if (!isNumber(record[1].text))
        return fail(ErrorKind::BadInput, "no count");
      std::string shelf(record[2].text);
      return fruit + "=" + std::string(record[1].text) +
             (shelf.empty() ? "" : "@" + shelf);
    };
    std::string rows;
    std::filesystem::path path = write(text, "t");
    Status status = readTable(
        path, shape, parse,
        [&](const std::string &row) {
          rows += row + " ";
          return Status();
        },
        {}, [&](std::string_view) { ++warnings; });
    return status ? rows : status.error().message.substr(path.native().size());
  }

  TableShape shape{.content = "a fruit and its count",
                   .values = TableShape::Values::Names,
                   .columns = {{"fruit", "name"}, {"count"}, {"shelf"}},
                   .optional = 1};
  unsigned warnings = 0;
};

TEST_F(Tables, ReadTheSameHoweverTheyWereSaved) {
  for (const char *text :
       {"fig,2\nred plum,30\n", "\uFEFFfig;2\r\n;;\r\n\r\nred plum;30;\r\n",
        "fig | 2\rred plum | 30", "fig  2\n\"red plum\"\t30\n",
        "# why\nfig\t2 # so\n% not\nred plum,30\n",
        "sep=|\nfig|2\nred plum|30\n",
        "Stock, May\n\nCOUNT;Fruit_Name\n2;fig\n30;red plum\n",
        "fruit\t\tcount\nfig\t2\n\"red plum\"\t30\n",
        "n,fruit,count,a,b\nx,fig,2,,\"two\nlines\"\n# y,fig,1\n,red plum,30\n",
        "Stock\nfruit,count\nfig,2\nStock\nfruit,count\nred plum,30\n"})
    EXPECT_EQ(read(text), "fig=2 red plum=30 ") << text;
}

TEST_F(Tables, FindAnOptionalColumnByNameOrElseByPlace) {
  for (const char *text : {"fig,2,top\n", "fruit,count,where\nfig,2,top\n",
                           "shelf,count,fruit\ntop,2,fig\n"})
    EXPECT_EQ(read(text), "fig=2@top ") << text;
  EXPECT_EQ(read("where,fruit,count\ntop,fig,2\n"), "fig=2 ");
}

TEST_F(Tables, TakeValuesThatLookLikeSomethingElse) {
  EXPECT_EQ(read("#9,1\n#8,1\n\"a,\"\"b\",2\n"), "#9=1 a,\"b=2 ");
}

TEST_F(Tables, FindTheirHeaderBelowManyComments) {
  std::string text;
  while (text.size() < (1 << 20))
    text += "# a comment\n";
  EXPECT_EQ(read(text + "count,fruit\n2,fig\n"), "fig=2 ");
}

TEST_F(Tables, AreRefusedWithLineAndCause) {
  for (auto [text, message] : Cases{
           {"fgi,2\nfig,2\n", ":1: no fruit 'fgi'; if this is a heading"},
           {"fig,2\nfruit,count\n", ":2: no fruit 'fruit'"},
           {"fig,2\nfig\n", ":2: expected a fruit and its count, found 'fig'"},
           {"fig,2\nfig,2,top,more\n", ":2: expected a fruit and its count"},
           {"fruit,count\nfig,\n", ":2: expected a fruit and its count in the"},
           {"fig,2\nfig,2\nfig 2 a,b\n", ":3: no fruit 'fig 2 a'"},
           {"fig,2\n\"fig\"s,2\n", ":2: expected the quote in column 1"},
           {"fig,2,\"x\nfig,3\n", ":1: a quote opens here and is not closed"},
           {"fig,2,\"x\nfig,3,y\"\n", ":1: a quoted cell runs on to line 2"}})
    EXPECT_THAT(read(text), testing::StartsWith(message));
}

TEST_F(Tables, SkipATitleWithoutAHeaderOnlyAboveNumbers) {
  const char *text = "Stock\nfig,2\n";
  EXPECT_THAT(read(text), testing::StartsWith(":1: expected a fruit"));
  shape.values = TableShape::Values::Numbers;
  EXPECT_EQ(read(text), "fig=2 ");
  EXPECT_EQ(warnings, 1U);
  EXPECT_THAT(read("fig,two\nfig,2\n"), testing::StartsWith(":1: no count"));
}

TEST(Headings, HaveStems) {
  EXPECT_TRUE(hasStem("FromNodeId", "source from"));
  EXPECT_TRUE(hasStem("IDs", "id"));
  EXPECT_TRUE(hasStem("node_1", "1"));
  EXPECT_FALSE(hasStem("1", "1"));
  EXPECT_FALSE(hasStem("name", "id"));
}

} // namespace
