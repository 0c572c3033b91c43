//===- ToolTest.cpp - vyre-run bfs, as a user calls it --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Targets.h"
#include "Support/Answers.h"
#include "Support/Files.h"
#include "Vyre/Runtime/OutputFile.h"

#include <nlohmann/json.hpp>
#include <set>
#include <sys/wait.h>
#include <unistd.h>

using namespace vyre::rt;
using namespace vyre::test;
using nlohmann::json;
using testing::HasSubstr;
namespace fs = std::filesystem;

namespace {

using Strings = std::vector<std::string>;

Strings split(const std::string &text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);)
    parts.push_back(part);
  return parts;
}

/// Without the header.
std::vector<Strings> readTable(const fs::path &path) {
  std::vector<Strings> rows;
  for (const std::string &line : split(contentOf(path), '\n'))
    rows.push_back(split(line, '\t'));
  if (!rows.empty())
    rows.erase(rows.begin());
  return rows;
}

class BfsTool : public InFolder {
protected:
  void SetUp() override {
    for (const char *place : {"vyre-run", "../bin/vyre-run"})
      if (fs::exists(ownFolder() / place))
        tool = ownFolder() / place;
    if (tool.empty())
      GTEST_SKIP() << "vyre-run is neither beside the tests nor in ../bin";
    put("calls.csv", "caller,callee,kind\nmain,parse,1\nmain,run,2\n"
                     "parse,lex,1\nrun,lex,2\nlex,read,3\nidle,read,1\n");
  }

  void put(const std::string &name, std::string_view content) {
    write(content, name);
  }

  /// Gives the exit status.
  int run(Strings arguments, DeviceKind device = testedDevices().front()) {
    arguments.insert(arguments.begin(),
                     {tool, "bfs", "--device", std::string(nameOf(device))});
    if (device == DeviceKind::Sim)
      arguments.emplace_back("--check");
    std::vector<char *> pointers;
    for (std::string &argument : arguments)
      pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    // The child would write what is buffered a second time.
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
      if (chdir(folder.c_str()) == 0 && freopen("out", "w", stdout) &&
          freopen("err", "w", stderr))
        execv(pointers[0], pointers.data());
      _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    out = contentOf(folder / "out");
    err = contentOf(folder / "err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  /// `arguments` are separated by spaces.
  int runLine(const std::string &arguments) {
    return run(split(arguments, ' '));
  }
  json answer(Strings arguments, DeviceKind device = testedDevices().front()) {
    arguments.emplace_back("--json");
    if (run(arguments, device) != 0)
      throw std::runtime_error(err);
    return json::parse(out);
  }
  json answerLine(const std::string &arguments) {
    return answer(split(arguments, ' '));
  }

  fs::path tool;
  std::string out, err;
};

json query(const std::string &source, uint64_t reached, uint64_t maxDepth,
           uint64_t depthSum) {
  return {{"source", source},
          {"reached", reached},
          {"max_depth", maxDepth},
          {"depth_sum", depthSum}};
}

json queryOf(Answer &row) {
  return query(row["source"], std::stoull(row["reached"]),
               std::stoull(row["max_depth"]), std::stoull(row["depth_sum"]));
}

TEST_F(BfsTool, RunsOneOrManySources) {
  put("sources", "idle\nmain\n");
  json expected = {query("main", 5, 3, 7), query("idle", 2, 1, 1),
                   query("main", 5, 3, 7)};
  const std::string three = "calls.csv --source main --sources sources ";
  for (const char *flags : {"", "--batch-size 1", "--batch-size 2"}) {
    json found = answerLine(three + "--repeat 2 " + flags);
    EXPECT_EQ(found["queries"], expected) << flags;
    EXPECT_EQ(found["nodes"], 6);
    EXPECT_EQ(found["edges"], 6);
    EXPECT_EQ(found["seconds"]["run"].size(), 2u);
    EXPECT_GT(found["seconds"]["run"][0], 0);
    EXPECT_FALSE(found.contains("path"));
  }
  EXPECT_EQ(answerLine(three + "--joint")["queries"],
            json::array({query("*", 6, 2, 5)}));

  auto fromMain = [&](const std::string &flags) {
    return answerLine("--source main calls.csv " + flags)["queries"][0];
  };
  EXPECT_EQ(fromMain("--max-depth 0"), query("main", 1, 0, 0));
  EXPECT_EQ(fromMain("--max-depth 2"), query("main", 4, 2, 4));
  EXPECT_EQ(fromMain("--max-depth 2e0"), query("main", 4, 2, 4));
  EXPECT_EQ(fromMain("--undirected"), query("main", 6, 4, 11));
  EXPECT_EQ(fromMain("--kind-column 3 --kinds 0b10"), query("main", 4, 3, 6));
  EXPECT_EQ(err, "");
}

TEST_F(BfsTool, PrintsWitnesses) {
  const std::string parsing = "calls.csv --kind-column 3 --kinds 1 ";
  json found = answerLine(
      parsing + "--source run --source main --source lex --path-to lex");
  EXPECT_EQ(found["queries"][0]["path"], nullptr);
  EXPECT_EQ(found["queries"][1]["path"], json({"main", "parse", "lex"}));
  EXPECT_EQ(found["path"], json({"lex"}));
  EXPECT_EQ(answerLine(parsing + "--source lex --path-to main").at("path"),
            nullptr);

  ASSERT_EQ(runLine(parsing + "--source idle --source parse --path-to lex "
                              "--output rows.tsv --repeat 2"),
            0);
  EXPECT_EQ(out, "nodes 6, edges 6\n"
                 "source idle: reached 2, max depth 1, depth sum 1\n"
                 "  no path to lex\n"
                 "source parse: reached 3, max depth 2, depth sum 3\n"
                 "  path parse -> lex\n");
  EXPECT_EQ(contentOf(folder / "rows.tsv"), "source\tnode\tdepth\tparent\n"
                                            "idle\tread\t1\tidle\n"
                                            "idle\tidle\t0\tidle\n"
                                            "parse\tparse\t0\tparse\n"
                                            "parse\tlex\t1\tparse\n"
                                            "parse\tread\t2\tlex\n");
}

TEST_F(BfsTool, KeepsIdsAsWritten) {
  put("odd",
      "a\\b;\"tab\there\"\n\"tab\there\";\"\"\"q\"\n\"\"\"q\";caf\xE9\n");
  json found = answer({"odd", "--separator", "semicolon", "--no-header",
                       "--source", "a\\b", "--path-to", "caf\xE9", "--output",
                       "rows.tsv", "--joint"});
  EXPECT_EQ(found["path"], json({"a\\b", "tab\there", "\"q", "caf\uFFFD"}));
  EXPECT_EQ(contentOf(folder / "rows.tsv"), "source\tnode\tdepth\tparent\n"
                                            "*\ta\\b\t0\ta\\b\n"
                                            "*\t\"tab\there\"\t1\ta\\b\n"
                                            "*\t\"\"\"q\"\t2\t\"tab\there\"\n"
                                            "*\tcaf\xE9\t3\t\"\"\"q\"\n");

  put("broken", "a,\"b\nc\"\n");
  ASSERT_EQ(run({"broken", "--source", "a", "--path-to", "b\nc"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("  path a -> b\\x0ac\n"));

  put("signed", "Survey of 2024\nfrom to\n-5 7\n");
  EXPECT_EQ(answerLine("signed --source -5")["queries"][0],
            query("-5", 2, 1, 1));
  EXPECT_THAT(err, HasSubstr("warning: signed:1"));

  // Its isolated nodes get a row only when they are named.
  put("vast", "p sp 4000000000 1\na 1 2 1\n");
  found = answerLine("vast --source 3999999999 --source 1 --path-to 77");
  EXPECT_EQ(found["nodes"], 4'000'000'000);
  EXPECT_EQ(found["queries"][0]["reached"], 1);
  EXPECT_EQ(found["path"], nullptr);
}

TEST_F(BfsTool, ListsSparseIntegersInOrder) {
  Random random(26);
  std::set<int64_t> ids = {INT64_MIN, 0, INT64_MAX};
  std::string edges;
  for (int64_t id : ids)
    edges += "0 " + std::to_string(id) + '\n';
  while (ids.size() < 70'000) {
    int64_t id = int32_t(random.word());
    id *= int64_t(1) << random.below(32);
    ids.insert(id);
    edges += "0 " + std::to_string(id) + '\n';
  }
  put("star", edges);
  ASSERT_EQ(runLine("star --source 0 --output rows.tsv"), 0) << err;
  EXPECT_TRUE(std::ranges::equal(
      readTable(folder / "rows.tsv"), ids, [](const Strings &row, int64_t id) {
        return row[1] == std::to_string(id) && row[2] == (id ? "1" : "0");
      }));
}

TEST_F(BfsTool, ExplainsBadInputAndUsage) {
  put("sources", "main\nnobody\n");
  for (auto [arguments, status, message] :
       {std::tuple("absent.el --source 1", 1, "absent.el"),
        {"calls.csv --source nobody", 1, "calls.csv: --source: "},
        {"calls.csv --source main --path-to nobody", 1, "--path-to: "},
        {"calls.csv --sources sources", 1, "sources:2"},
        {"calls.csv --source main --format metis", 1, "calls.csv:1"},
        {"calls.csv", 2, "--source"},
        {"--source main", 2, "GRAPH"},
        {"calls.csv --source main --batch-size 0", 2, "from 1 to"},
        {"calls.csv --source main --max-depth -1", 2, "found '-1'"},
        {"calls.csv --source main --kind-column 3 --kinds 0x100000000", 2,
         "--kinds"},
        {"calls.csv --source main --kinds 2", 2, "requires --kind-column"},
        {"calls.csv --source main --format dot", 2, "--format"},
        {"calls.csv --source main --header --no-header", 2, "excludes"}}) {
    EXPECT_EQ(runLine(std::string(arguments) + " --output rows.tsv"), status)
        << arguments;
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_EQ(out, "");
    EXPECT_FALSE(fs::exists(folder / "rows.tsv"));
  }
}

class RealGraphs : public BfsTool {
protected:
  void SetUp() override {
    if (!fs::exists(data))
      GTEST_SKIP() << "there is no test data in " << data;
    BfsTool::SetUp();
  }
  const fs::path data = fs::absolute(testData()) / "graphs";
};

TEST_F(RealGraphs, GiveTheExpectedAnswers) {
  std::map<std::string, std::pair<Strings, json>> files;
  for (Answer &row : readAnswers(data)) {
    auto &[arguments, expected] = files[row["file"]];
    if (arguments.empty() && row["directed"] == "no")
      arguments.emplace_back("--undirected");
    arguments.insert(arguments.end(), {"--source", row["source"]});
    expected.push_back(queryOf(row));
  }
  for (auto &[file, known] : files) {
    auto &[arguments, expected] = known;
    arguments.insert(arguments.end(), {data / file, "--batch-size"});
    for (DeviceKind device : testedDevices()) {
      if (device == DeviceKind::Sim && expected[0]["reached"] > 50'000)
        continue;
      for (const char *batchSize : {"1", "64"}) {
        Strings all = arguments;
        all.emplace_back(batchSize);
        EXPECT_EQ(answer(all, device)["queries"], expected)
            << file << " on " << nameOf(device) << ", batches of " << batchSize;
      }
    }
  }
}

TEST_F(RealGraphs, MayBeAwkward) {
  for (Answer &row : readAnswers(data / "awkward"))
    for (DeviceKind device : testedDevices()) {
      SCOPED_TRACE(row["file"]);
      Strings arguments = {data / "awkward" / row["file"], "--source",
                           row["source"]};
      if (row["reached"] != "refused") {
        EXPECT_EQ(answer(arguments, device)["queries"][0], queryOf(row));
        continue;
      }
      EXPECT_EQ(run(arguments, device), 1);
      EXPECT_THAT(err, HasSubstr(row["file"] + ":"));
    }
}

TEST_F(RealGraphs, GiveTheDepthsThatLdbcPublishes) {
  for (auto [name, flags] :
       {std::pair<std::string, Strings>("example-directed", {"--source", "1"}),
        {"example-undirected", {"--source", "2", "--undirected"}}}) {
    flags.insert(flags.end(),
                 {data / "ldbc" / (name + ".e"), "--output", "rows.tsv"});
    ASSERT_EQ(run(flags), 0) << err;
    Strings found,
        expected = split(contentOf(data / "ldbc" / (name + "-BFS")), '\n');
    std::erase_if(expected, [](const std::string &line) {
      return line.ends_with(std::to_string(INT64_MAX));
    });
    for (const Strings &row : readTable(folder / "rows.tsv"))
      found.push_back(row[1] + ' ' + row[2]);
    EXPECT_EQ(found, expected);
  }
}

} // namespace
