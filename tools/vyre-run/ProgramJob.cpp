//===- ProgramJob.cpp - Runs a user's own program -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Job.h"
#include "Terminal.h"
#include "graph/Arguments.h"
#include "graph/Files.h"
#include "io/Npy.h"

namespace vyre::run {
using namespace rt;
namespace {

constexpr ErrorKind invalid = ErrorKind::InvalidArgument;

struct ProgramFlags {
  std::string file;
  std::optional<std::string> entry;
  std::vector<Assignment> arguments;
  GraphFileFlags graph;
  LaunchOptions launch;
  std::vector<std::string> prints;
  std::vector<Assignment> saves;
  bool isSigned = false;
};

/// An argument as it is before each run.
struct Input {
  const Parameter *parameter;
  /// Without elements for "zeros:N".
  Array array;
  size_t size;
};

Result<const Signature *> chooseEntry(const Module &module,
                                      const ProgramFlags &flags) {
  if (flags.entry)
    return module.find(*flags.entry);
  if (module.programs().size() == 1)
    return module.programs().data();
  if (module.programs().empty())
    return fail(invalid, "the artifact has no programs");
  std::string names;
  for (const Signature &program : module.programs())
    names += (names.empty() ? "'" : ", '") + program.name + "'";
  return fail(invalid, "the artifact has several programs; choose one of ",
              names, " with --entry");
}

const Parameter *findParameter(const Signature &program,
                               std::string_view name) {
  auto found = std::ranges::find(program.parameters, name, &Parameter::name);
  return found == program.parameters.end() ? nullptr : &*found;
}

Status requireBuffer(const Signature &program, const std::string &name,
                     const char *flag) {
  const Parameter *parameter = findParameter(program, name);
  if (!parameter || !parameter->access)
    return fail(invalid, flag, ": program '", program.name,
                "' has no buffer named '", name, "'");
  return {};
}

Result<Input> readInput(const Parameter &parameter, std::string_view text) {
  constexpr std::string_view zeros = "zeros:";
  bool isZeros = text.starts_with(zeros), isFile = text.starts_with('@');
  if (!parameter.access &&
      (isZeros || isFile || text.empty() || text.find(',') != text.npos))
    return fail(invalid, "expected one ", nameOf(parameter.type), ", found '",
                text, "'");
  if (isZeros) {
    text.remove_prefix(zeros.size());
    Result<Array> size = parseArray(text, ScalarType::I64);
    if (!size || size->size() != 1 || text.find('-') != text.npos)
      return fail(invalid, "expected a length after 'zeros:', found '", text,
                  "'");
    return Input{&parameter, {parameter.type}, size->at<uint64_t>(0)};
  }
  VYRE_LET(array,
           isFile ? readNpy(text.substr(1)) : parseArray(text, parameter.type));
  if (array.type != parameter.type)
    return fail(invalid, text.substr(1), ": expected ", nameOf(parameter.type),
                " elements, found ", nameOf(array.type));
  size_t size = array.size();
  return Input{&parameter, std::move(array), size};
}

Status fill(const AnyBuffer &buffer, const Input &input) {
  if (input.array.bytes.empty())
    return buffer.zero();
  return buffer.uploadBytes(std::as_bytes(std::span(input.array.bytes)));
}

Result<Argument> makeArgument(const Device &device, const Input &input) {
  const Parameter &parameter = *input.parameter;
  if (!parameter.access)
    return withType(parameter.type, [&]<typename T>(T) {
      return Argument(parameter.name, input.array.at<T>(0));
    });
  VYRE_LET(buffer, device.allocate(parameter.type, input.size));
  VYRE_TRY(fill(buffer, input));
  return Argument(parameter.name, buffer);
}

Result<Array> download(std::span<const Argument> arguments,
                       const std::string &name, bool isSigned) {
  const auto &buffer = std::get<AnyBuffer>(
      std::ranges::find(arguments, name, &Argument::name)->value);
  Array array{buffer.type(),
              std::string(buffer.size() * sizeOf(buffer.type()), '\0'),
              isSigned};
  VYRE_TRY(
      buffer.downloadBytes(std::as_writable_bytes(std::span(array.bytes))));
  return array;
}

/// What `--graph` gives a program.
struct GraphInput {
  GraphFile file;
  /// Those that `--arg` leaves to the graph.
  std::vector<const Parameter *> parameters;
};

Result<std::optional<GraphInput>> readGraphFor(const Signature &program,
                                               const ProgramFlags &flags) {
  if (!flags.graph.path)
    return std::nullopt;
  if (std::ranges::none_of(program.parameters, takesGraph))
    return fail(invalid, "--graph: program '", program.name,
                "' has no buffer named 'offsets', 'targets' or 'weights'");
  std::vector<const Parameter *> parameters;
  for (const Parameter &parameter : program.parameters)
    if (takesGraph(parameter) &&
        !std::ranges::count(flags.arguments, parameter.name, &Assignment::name))
      parameters.push_back(&parameter);
  GraphFileFlags reading = flags.graph;
  reading.options.allRows = true;
  reading.options.weights &=
      std::ranges::count(parameters, findParameter(program, "weights")) > 0;
  VYRE_LET(file, readGraphFile(reading));
  return GraphInput{std::move(file), std::move(parameters)};
}

Status saveBuffer(OutputFile &output, const Assignment &request,
                  const Array &array, const std::optional<GraphInput> &graph) {
  if (!graph || !request.value.ends_with(".tsv")) {
    writeNpy(output, array.type, std::as_bytes(std::span(array.bytes)),
             array.isSigned);
    return {};
  }
  if (array.size() != graph->file.nodeCount())
    return fail(invalid, "--save: ", request.value,
                " gets a value for each of ", graph->file.nodeCount(),
                " nodes, but '", request.name, "' has ", array.size());
  writeNodeValues(output, graph->file,
                  [&](const std::string &, std::optional<uint32_t> row) {
                    return formatElement(array, row.value_or(0));
                  });
  return {};
}

Status runProgram(Session &session, const ProgramFlags &flags) {
  VYRE_LET(artifact, session.load([&] { return Artifact::read(flags.file); }));
  VYRE_LET(module, session.prepare([&] {
    return about(session.device.load(artifact), flags.file);
  }));
  VYRE_LET(program, about(chooseEntry(module, flags), flags.file));

  // What can be refused is refused before the run.
  for (const std::string &name : flags.prints)
    VYRE_TRY(requireBuffer(*program, name, "--print"));
  FileNames outputs, inputs = {flags.file, flags.graph.path.value_or(""),
                               flags.graph.nodesPath.value_or("")};
  for (const Assignment &save : flags.saves) {
    VYRE_TRY(requireBuffer(*program, save.name, "--save"));
    outputs.emplace_back(save.value);
  }
  for (const Assignment &given : flags.arguments)
    if (given.value.starts_with('@'))
      inputs.emplace_back(given.value.substr(1));
  VYRE_LET(files, openOutputs(session, outputs, inputs));

  std::vector<Argument> arguments;
  std::vector<std::pair<AnyBuffer, Input>> written;
  auto bind = [&](const Parameter &parameter, auto read) -> Status {
    std::string subject = "argument '" + parameter.name + "'";
    VYRE_LET(input, session.load([&] { return about(read(), subject); }));
    VYRE_LET(argument, session.prepare([&] {
      return about(makeArgument(session.device, input), subject);
    }));
    if (parameter.access.value_or(Access::Read) != Access::Read)
      written.emplace_back(std::get<AnyBuffer>(argument.value),
                           std::move(input));
    arguments.push_back(std::move(argument));
    return {};
  };
  VYRE_LET(graph, session.load([&] { return readGraphFor(*program, flags); }));
  if (graph)
    for (const Parameter *parameter : graph->parameters)
      VYRE_TRY(bind(*parameter, [&]() -> Result<Input> {
        VYRE_LET(array, arrayOf(graph->file, *parameter));
        size_t size = array.size();
        return Input{parameter, std::move(array), size};
      }));
  for (const Assignment &given : flags.arguments) {
    const Parameter *parameter = findParameter(*program, given.name);
    if (!parameter) {
      // The launch refuses it, and lists the names that there are.
      arguments.emplace_back(given.name, 0);
      break;
    }
    VYRE_TRY(bind(*parameter, [&] {
      return readInput(*parameter, graph ? withSizesOf(graph->file, given.value)
                                         : given.value);
    }));
  }

  auto launch = [&] {
    return module.launch(program->name, arguments, flags.launch);
  };
  auto restore = [&]() -> Status {
    for (const auto &[buffer, input] : written)
      VYRE_TRY(fill(buffer, input));
    return {};
  };
  VYRE_TRY(about(session.run(launch, restore), flags.file));
  if (program->workLevel && module.checksOnlyThreads())
    tell("note: --check judged the threads only, and not the items, since " +
         flags.file +
         " has no code for that on this machine; compile it again, "
         "with CPU code");

  if (graph)
    session.json = {{"nodes", graph->file.nodeCount()},
                    {"edges", graph->file.csr.arcCount()}};
  session.json["buffers"] = Json::object();
  if (flags.prints.empty() && flags.saves.empty())
    session.summary << "ran '" << program->name << "'\n";
  for (const std::string &name : flags.prints) {
    VYRE_LET(array, download(arguments, name, flags.isSigned));
    session.print(name, array);
  }
  for (size_t i = 0; i < files.size(); ++i) {
    VYRE_LET(array, download(arguments, flags.saves[i].name, flags.isSigned));
    VYRE_TRY(saveBuffer(files[i], flags.saves[i], array, graph));
  }
  return commitAll(files);
}

} // namespace

void addProgramJob(CLI::App &app) {
  auto flags = std::make_shared<ProgramFlags>();
  CLI::App &job =
      addJob(app, "program", "Run a program of an artifact",
             [flags](Session &session) { return runProgram(session, *flags); });
  job.add_option("FILE", flags->file, "An artifact from vyre-compile")
      ->required();
  job.add_option("--entry", flags->entry, "The program, if there are several")
      ->type_name("NAME");
  addAssignments(job, "--arg", flags->arguments,
                 "An argument: 7, or 1,2,3, or zeros:N, or @FILE.npy")
      ->type_name("NAME=VALUE");
  addSize(job, "--grid", flags->launch.grid, "Workgroups in the grid");
  addSize(job, "--workgroup", flags->launch.workgroup,
          "Invocations in a workgroup");
  job.add_option("--print", flags->prints, "Print a buffer after the run")
      ->type_name("NAME")
      ->allow_extra_args(false);
  addAssignments(job, "--save", flags->saves, "Write a buffer after the run")
      ->type_name("NAME=FILE.npy");
  job.add_flag("--signed", flags->isSigned,
               "Print and save integers as signed, not as unsigned");
  CLI::Option *graph =
      job.add_option("--graph", flags->graph.path,
                     "Binds offsets, targets and weights, and the length "
                     "in zeros:nodes")
          ->type_name("GRAPH");
  for (CLI::Option *flag :
       addReadingFlags(job, flags->graph, /*hasWeights=*/true))
    flag->needs(graph);
}

} // namespace vyre::run
