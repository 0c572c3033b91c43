//===- InputTest.cpp - Compression, pipes, limits and sources -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Graph/Files/Fixture.h"

#include <fcntl.h>
#include <fstream>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

using namespace vyre::rt;
using namespace vyre::test;
using namespace std::string_literals;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

using Input = GraphFileTest;
constexpr const char *filters[] = {"gzip", "xz", "zstd"};

std::string chain(unsigned edges, const char *lineEnd = "\n") {
  std::string text;
  for (unsigned i = 0; i < edges; ++i)
    text += std::to_string(i) + " " + std::to_string(i + 1) + lineEnd;
  return text;
}

std::string repeat(const std::string &text, size_t times) {
  std::string all;
  while (times--)
    all += text;
  return all;
}

TEST_F(Input, CompressionIsKnownByContent) {
  for (const char *filter : filters) {
    EXPECT_EQ(summary(compress("1 2\n", filter)), "1>2") << filter;
    EXPECT_EQ(summary(compress("1 2\n2", filter) + compress(" 3\n", filter)),
              "1>2 2>3")
        << filter;
    EXPECT_EQ(summary(compress("", filter)), "g: the file holds no edges");
  }
}

TEST_F(Input, StreamCutAnywhereIsRefused) {
  for (const char *filter : filters) {
    std::string bytes = compress(chain(40), filter);
    for (size_t size = 0; size < bytes.size(); ++size)
      EXPECT_FALSE(read(bytes.substr(0, size))) << filter << " at " << size;
    bytes = compress(chain(200000), filter);
    EXPECT_THAT(
        summary(bytes.substr(0, bytes.size() / 2)),
        ContainsRegex("^g:[0-9]{5,6}: the compressed stream is cut short"));
  }
}

TEST_F(Input, DamagedGzipNeverGivesAnotherGraph) {
  std::string text = chain(40), expected = summary(text + text);
  std::string member = compress(text, "gzip");
  for (const std::string &bytes :
       {compress(text + text, "gzip"), member + member}) {
    for (size_t at = 0; at < bytes.size(); ++at) {
      std::string damaged = bytes;
      damaged[at] ^= 4;
      if (Result<GraphFile> graph = read(damaged)) {
        EXPECT_EQ(summarize(graph), expected) << at;
      }
    }
  }
}

TEST_F(Input, LineEndsSplitBetweenBlocksCountOnce) {
  std::string text = repeat("1 2\r\n", 500000) + "x";
  EXPECT_THAT(summary(text), StartsWith("g:500001: "));
  EXPECT_THAT(summary(compress(text, "gzip")), StartsWith("g:500001: "));
}

TEST_F(Input, ReadsAPipe) {
  std::filesystem::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  std::string text = chain(50000, "\r\n");
  Csr expected = unwrap(read(text)).csr;
  options.progress = [](uint64_t, uint64_t total) { EXPECT_EQ(total, 0U); };
  for (const std::string &bytes : {text, compress(text, "zstd")}) {
    std::jthread writer([&] { std::ofstream(pipe) << bytes; });
    EXPECT_EQ(unwrap(readGraph(pipe, options)).csr, expected);
  }
}

TEST_F(Input, DashIsStandardInput) {
  int saved = dup(STDIN_FILENO);
  int file = open(write("1 2\n3\n", "in").c_str(), O_RDONLY);
  dup2(file, STDIN_FILENO);
  EXPECT_THAT(messageOf(readGraph("-")), StartsWith("<stdin>:2: expected"));
  dup2(saved, STDIN_FILENO);
  close(file);
  close(saved);
}

TEST_F(Input, ProgressRisesToTheSizeOfTheFile) {
  std::string text = chain(300000);
  for (const std::string &bytes : {text, compress(text, "gzip")}) {
    std::vector<uint64_t> steps;
    options.progress = [&](uint64_t done, uint64_t total) {
      EXPECT_EQ(total, bytes.size());
      steps.push_back(done);
    };
    unwrap(read(bytes));
    EXPECT_TRUE(std::ranges::is_sorted(steps));
    EXPECT_LT(steps.front(), steps.back());
    EXPECT_EQ(steps.back(), bytes.size());
  }
}

TEST_F(Input, UnreadableFilesAreIoErrors) {
  Result<GraphFile> graph = readGraph(folder / "absent");
  EXPECT_EQ(summarize(graph),
            "absent: cannot read the file: No such file or directory");
  EXPECT_EQ(graph.error().kind, ErrorKind::Io);
  EXPECT_THAT(messageOf(readGraph(folder)), HasSubstr("Is a directory"));
}

TEST_F(Input, OnlyTextIsRead) {
  EXPECT_EQ(summary("\xFF\xFE"
                    "1\0 \0"
                    "2\0"s),
            "g:1: the file is UTF-16; save it as UTF-8");
  EXPECT_THAT(summary("1\0 \0"
                      "2\0"s),
              StartsWith("g:1: expected text, found the byte '\\x00'"));
  EXPECT_THAT(summary("PK\3\4"), StartsWith("g:1: expected text"));
  EXPECT_THAT(
      summary(chain(1000) + "1 2\0\0\0"s),
      StartsWith(
          "g:1001: the id '2\\x00\\x00\\x00' holds a control character"));
}

TEST_F(Input, EndlessLinesAndCommentsAreRefused) {
  std::string start = compress("1 2\n", "zstd");
  auto endless = [&](const std::string &unit) {
    return start + repeat(compress(repeat(unit, 8192), "zstd"), 20000);
  };
  EXPECT_EQ(summary(endless(std::string(128, '7'))),
            "g:2: the line is longer than the limit of 64 MiB");
  EXPECT_THAT(summary(endless(std::string(127, '#') + "\n")),
              HasSubstr("comments run on past the limit of 64 MiB"));
}

TEST_F(Input, RunningOutOfMemoryIsAnError) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "sanitizers do not work within a limit on addresses";
#endif
  std::filesystem::path path =
      write(repeat(compress(repeat("1 2\n", 1 << 18), "zstd"), 4096), "g");
  auto readWithinLimit = [&] {
    uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    rlim_t bytes = pages * getpagesize() + (64 << 20);
    rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_AS, &limit);
    Result<GraphFile> graph = readGraph(path);
    _exit(!graph && graph.error().kind == ErrorKind::OutOfMemory ? 0 : 1);
  };
  EXPECT_EXIT(readWithinLimit(), testing::ExitedWithCode(0), "");
}

TEST_F(Input, FuzzerSeedsReadOrFailCleanly) {
  unsigned count = 0;
  for (const auto &entry :
       std::filesystem::directory_iterator(VYRE_GRAPH_SEEDS)) {
    Result<GraphFile> graph = readGraph(entry.path());
    EXPECT_EQ(!graph, entry.path().filename().native().starts_with("bad-"))
        << entry.path() << ": " << messageOf(graph);
    ++count;
  }
  EXPECT_GT(count, 0U);
}

struct Sources : GraphFileTest {
  /// The ids that `text` names in the graph `edges`, or the error.
  std::string sources(const char *edges, std::string_view text) {
    GraphFile graph = unwrap(read(edges));
    Result<std::vector<uint32_t>> nodes = readSources(write(text, "s"), graph);
    if (!nodes)
      return withoutFolder(nodes.error().message);
    std::string ids;
    for (uint32_t node : *nodes)
      ids += graph.idOf(node) + "|";
    return ids;
  }
};

TEST_F(Sources, ReadsFilesAsPeopleSaveThem) {
  for (const std::string &text : std::initializer_list<std::string>{
           "30\n1\n30", "\uFEFF30\r\n\r\n 1\t\r\n30\r\n",
           "# seeds\n30 # hub\r1\r30\r", "\"30\",\n1.0;\n,\n3E+01\n",
           "Source ID\n30\n1\n30\n", "why,node\nhub,30\n\"a,b\",1\n,30\n",
           compress("30\n1\n30\n", "xz")})
    EXPECT_EQ(sources("1 30\n", text), "30|1|30|") << text;
}

TEST_F(Sources, NamesWinOverDecoration) {
  EXPECT_EQ(
      sources("id\t\"#x\"\na, b;\tq\"r\n", "id\n#x\n#y\na, b;\n\"q\"\"r\"\n"),
      "id|#x|a, b;|q\"r|");
}

TEST_F(Sources, ReachIsolatedNodesOfAHugeGraph) {
  EXPECT_EQ(sources("p tw 4000000000 0\n", "5\n4000000000\n5\n"),
            "5|4000000000|5|");
}

TEST_F(Sources, RefusesWithLineAndCause) {
  EXPECT_EQ(sources("1 30\n", "1\n\n2\n"),
            "s:3: the graph has no node '2'; its ids lie between '1' and '30'");
  EXPECT_THAT(sources("1 30\n", "1,30\n"),
              HasSubstr("must hold one id a line"));
  EXPECT_THAT(sources("1 30\n", "l\n30\n"),
              StartsWith("s:1: the graph has no node 'l'"));
  EXPECT_THAT(sources("a b\n", "s\nb\n"),
              StartsWith("s:1: the graph has no node 's'"));
  EXPECT_THAT(sources("1 30\n", "1\nsource\n"), StartsWith("s:2: "));
  EXPECT_EQ(sources("1 30\n", "source\n"), "s: the file holds no ids");
}

} // namespace
