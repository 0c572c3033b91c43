//===- RunToolTest.cpp - vyre-run, as a user calls it ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime/Programs.h"
#include "Support/Devices.h"
#include "Vyre/Runtime/OutputFile.h"

#include <csignal>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <sys/wait.h>

using namespace vyre::test;
using nlohmann::json;

namespace {

class RunTool : public InFolder {
protected:
  RunTool() {
    unwrap(writeFile(folder / "t.vyre", testArtifact().serialize()));
  }

  /// `arguments` and `setUp` are shell text.
  pid_t start(const std::string &arguments, const std::string &setUp = "") {
    std::string command = setUp + " exec \"$0\" >out 2>err " + arguments;
    std::filesystem::path tool = ownFolder() / "../bin/vyre-run";
    pid_t child = fork();
    if (child == 0) {
      std::signal(SIGINT, SIG_DFL);
      if (chdir(folder.c_str()) == 0)
        execl("/bin/sh", "sh", "-c", command.c_str(), tool.c_str(), nullptr);
      _exit(127);
    }
    return child;
  }
  /// The exit status, or minus the signal.
  int finish(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    out = contentOf(folder / "out");
    err = contentOf(folder / "err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  int run(const std::string &arguments, const std::string &setUp = "") {
    return finish(start(arguments, setUp));
  }

  const std::string program = "program t.vyre --device cpu ";
  const std::string add = program + "--entry add --arg factor=2 ";
  const std::string small = add + "--arg sums=1,2 --arg terms=10,20 ";
  std::string out, err;
};

TEST_F(RunTool, DescribesItself) {
  EXPECT_EQ(run("--version"), 0);
  EXPECT_THAT(out, HasSubstr("vyre-run "));
  EXPECT_EQ(run("program --help"), 0);
  EXPECT_THAT(out, HasSubstr("--arg"));
  EXPECT_EQ(run("devices"), 0);
  EXPECT_THAT(out, testing::AllOf(HasSubstr("cpu\t"), HasSubstr("sim\t")));
  EXPECT_EQ(run("devices --json"), 0);
  EXPECT_EQ(json::parse(out)["devices"].back()["device"], "sim");
}

TEST_F(RunTool, SaysWhyItPassesOverABrokenDriver) {
  write("", "libcuda.so.1");
  EXPECT_EQ(run("program t.vyre --entry fault --arg site=0",
                "export LD_LIBRARY_PATH=$PWD;"),
            0);
  EXPECT_THAT(err, HasSubstr("not using a GPU: the CUDA driver does not load"));
  EXPECT_EQ(run("devices --json", "export LD_LIBRARY_PATH=$PWD;"), 0);
  EXPECT_THAT(err, HasSubstr("the CUDA driver does not load"));
  EXPECT_TRUE(json::parse(out)["devices"][0].contains("why_no_gpu"));
}

TEST_F(RunTool, PrintsBuffersAndRepeatsFromTheStart) {
  EXPECT_EQ(run(small + "--repeat 3 --print sums --print terms"), 0) << err;
  EXPECT_EQ(out, "sums = 21, 42\nterms = 10, 20\n");
  EXPECT_EQ(
      run(add + "--arg sums=zeros:1 --arg terms=-1 --repeat 2 --print sums"),
      0);
  EXPECT_EQ(out, "sums = 4294967294\n");
  EXPECT_EQ(run(add + "--arg sums=0 --arg terms=-1 --print sums --signed "
                      "--save sums=s.npy"),
            0);
  EXPECT_EQ(out, "sums = -2\n");
  EXPECT_THAT(contentOf(folder / "s.npy"), HasSubstr("'<i4'"));
  EXPECT_EQ(run(add + "--arg sums= --arg terms=zeros:0 --print sums"), 0);
  EXPECT_EQ(out, "sums =\n");
}

TEST_F(RunTool, SaysWhatAutoChose) {
  EXPECT_EQ(run("program --entry fault --arg site=0 t.vyre --json"), 0) << err;
  EXPECT_THAT(err, HasSubstr("using the " +
                             json::parse(out)["device"].get<std::string>()));
}

TEST_F(RunTool, PrintsJson) {
  ASSERT_EQ(run(small + "--json --repeat 2 --print sums"), 0) << err;
  json result = json::parse(out);
  EXPECT_EQ(result["device"], "cpu");
  EXPECT_EQ(result["buffers"], json::parse(R"({"sums": [21, 42]})"));
  EXPECT_EQ(result["seconds"]["run"].size(), 2U);
  EXPECT_GT(result["seconds"]["load"], 0);
  EXPECT_GT(result["seconds"]["prepare"], 0);
  EXPECT_FALSE(result.contains("counters"));
  for (const char *ten : {"010", "1e1", "0xA"}) {
    ASSERT_EQ(run(small + "--json --repeat " + ten), 0) << err;
    EXPECT_EQ(json::parse(out)["seconds"]["run"].size(), 10U) << ten;
  }
}

TEST_F(RunTool, TakesLaunchSizes) {
  EXPECT_EQ(run(program + "--entry probe --arg out=zeros:9 --arg n=0x10 "
                          "--grid 2,3,4 --workgroup 5 --threads 3 --print out"),
            0);
  EXPECT_EQ(out, "out = 2, 3, 4, 5, 1, 1, 16, 0, 3\n");
}

TEST_F(RunTool, ChecksOnTheSimulator) {
  std::string poke = "program t.vyre --device sim --entry poke --check "
                     "--arg data=0,0 --arg index=1 --seed 5 ";
  ASSERT_EQ(run(poke + "--json"), 0) << err;
  EXPECT_EQ(json::parse(out)["counters"]["launches"], 1);
  EXPECT_EQ(run(poke + "--grid 2"), 1);
  EXPECT_THAT(err, HasSubstr("element 1 of argument 'data'"));
}

TEST_F(RunTool, SavesAndReadsNpy) {
  ASSERT_EQ(run(small + "--save sums=s.npy --save sums=/dev/stdout"), 0) << err;
  EXPECT_EQ(out, contentOf(folder / "s.npy"));
  ASSERT_EQ(run(small + "--save sums=/dev/stdout --json"), 0) << err;
  EXPECT_EQ(out, contentOf(folder / "s.npy"));
  EXPECT_EQ(run(add + "--arg sums=@s.npy --save sums=s.npy"), 1);
  EXPECT_THAT(err, HasSubstr("s.npy: the output would replace an input"));
  EXPECT_EQ(run(add + "--arg sums=@s.npy --arg terms=@s.npy --print sums"), 0);
  EXPECT_EQ(out, "sums = 63, 126\n");
  EXPECT_EQ(run(program + "--entry scalars --arg bits=@s.npy"), 1);
  EXPECT_THAT(err,
              HasSubstr("'bits': s.npy: expected i64 elements, found i32"));
}

TEST_F(RunTool, GivesStatus2ForBadUsage) {
  for (const char *arguments :
       {"", "programme", "program", "program x --device gpu"})
    EXPECT_EQ(run(arguments), 2) << arguments;
  for (const char *flags :
       {"--check", "--seed 1", "--threads 0", "--threads -1", "--repeat 0",
        "--repeat 1.000", "--repeat 15e-1", "--grid 0", "--grid -1",
        "--grid 1,2,3,4", "--arg x", "--what"}) {
    EXPECT_EQ(run(small + flags), 2) << flags;
    EXPECT_EQ(out, "");
  }
}

TEST_F(RunTool, GivesStatus1AndNoFileForBadInput) {
  std::pair<std::string, const char *> cases[] = {
      {"program err --device cpu", "err: not a Vyre artifact"},
      {program, "with --entry"},
      {add + "--save sums=s.npy", "t.vyre: program 'add': missing argument"},
      {add + "--arg sum=1", "unknown argument 'sum'"},
      {add + "--arg sums=1,x", "argument 'sums': expected an i32, found 'x'"},
      {add + "--arg sums=zeros:-1", "a length after 'zeros:'"},
      {add + "--arg sums=zeros:4294967296", "at most 4294967295"},
      {add + "--arg sums=@t.vyre", "t.vyre: not a .npy file"},
      {program + "--entry fault --arg site=1,2", "expected one i32"},
      {small + "--print factor", "no buffer named 'factor'"},
      {small + "--save sums=s.npy --save terms=no/t.npy", "cannot write"},
      {small + "--save sums=t.vyre", "would replace an input"},
      {small + "--save sums=s.npy --save terms=./s.npy", "the same file"},
      {small + "--save sums=- --save terms=/dev/stdout", "the same file"},
      {small + "--save sums=s.npy --save terms=/dev/full", "No space left"},
      {small + "--save sums=s.npz", "s.npz: the output is not compressed"},
      {small + "--print sums >&-", "cannot write to standard output"},
      {program + "--entry fault --arg site=3", "trap: queue \\x1b[31m"}};
  for (const auto &[arguments, message] : cases) {
    EXPECT_EQ(run(arguments), 1) << arguments;
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_EQ(out, "");
    EXPECT_THAT(fileNames(), ElementsAre("err", "out", "t.vyre"));
  }
}

TEST_F(RunTool, LeavesNoFileWhenAWriteFails) {
  EXPECT_EQ(run(add + "--arg sums=zeros:999999 --arg terms=zeros:999999 "
                      "--save sums=s.npy",
                "ulimit -f 4000;"),
            1);
  EXPECT_THAT(err, HasSubstr("s.npy: cannot write: File too large"));
  EXPECT_THAT(fileNames(), ElementsAre("err", "out", "t.vyre"));
}

TEST_F(RunTool, ReportsMemoryRunningOut) {
  std::string limit = "ulimit -v 400000;";
  if (run("--version", limit) != 0)
    GTEST_SKIP() << "a sanitizer's build cannot start under a memory limit";
  std::string probe = program + "--threads 2 --entry probe --arg out=zeros:9 ";
  EXPECT_EQ(run(add + "--threads 2 --arg sums=zeros:1000000000", limit), 1);
  EXPECT_THAT(err, HasSubstr("'sums': out of memory"));
  EXPECT_EQ(run(probe + "--arg n=1000000000", limit), 1);
  EXPECT_THAT(err, HasSubstr("scratch memory: out of memory"));
  EXPECT_EQ(run(small + "--threads 1000", limit), 1);
  EXPECT_THAT(err, HasSubstr("cannot start 1000 threads"));
  // The buffers fit, and a copy on the host does not.
  EXPECT_EQ(run(add + "--threads 1 --arg sums=zeros:32000000 "
                      "--arg terms=zeros:32000000 --save sums=s.npy",
                limit),
            1);
  EXPECT_THAT(err, HasSubstr("error: out of memory"));
}

TEST_F(RunTool, EndsOnCtrlCWithoutAFile) {
  std::filesystem::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  pid_t child = start(program + "--entry relay --arg total=0 --arg fault_at=0 "
                                "--arg rounds=4000000000 "
                                "--save total=t.npy --save total=pipe");
  // This returns once the job has opened both outputs.
  int reader = open(pipe.c_str(), O_RDONLY);
  kill(child, SIGINT);
  EXPECT_EQ(finish(child), -SIGINT);
  close(reader);
  EXPECT_THAT(fileNames(), ElementsAre("err", "out", "pipe", "t.vyre"));
}

} // namespace
