//===- WriteEGraph.cpp - Writes an e-graph as JSON or for Graphviz --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/EGraphFile.h"

#include "Vyre/Runtime/Support.h"
#include "io/Text.h"

#include <algorithm>
#include <cfloat>
#include <nlohmann/json.hpp>

namespace vyre::rt::egraph {
using namespace detail;
namespace {

std::string toJson(const nlohmann::json &value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Graphviz gives meanings to backslashes and to entities.
std::string toLabel(std::string_view text) {
  std::string label = "\"";
  for (char c : printable(text)) {
    if (c == '"' || c == '\\')
      label += '\\';
    label += c;
    if (c == '&')
      label += "amp;";
  }
  return label + '"';
}

class Writer {
public:
  Writer(OutputFile &output, const EGraphFile &file)
      : output(output), file(file), snapshot(file.snapshot),
        groups(snapshot.groupByClass()), firstRows(file.classNames.size()) {}

  Status check() {
    size_t names = file.classNames.size();
    if (file.nodeNames.size() != snapshot.rowCount() ||
        (!groups.classes.empty() && groups.classes.back() >= names) ||
        (!file.roots.empty() && std::ranges::max(file.roots) >= names))
      return fail(ErrorKind::InvalidArgument,
                  "expected a name for each node, class and root");
    for (size_t i = 0; i < groups.classes.size(); ++i)
      firstRows[groups.classes[i]] = groups.rows[groups.offsets[i]];
    return {};
  }

  void writeJson() {
    write("{\n  \"nodes\": {");
    for (uint32_t row = 0; row < snapshot.rowCount(); ++row) {
      write(row ? ",\n    " : "\n    ", toJson(file.nodeNames[row]),
            ": {\"op\": ", toJson(opOf(row)), ", \"children\": ");
      writeList(*snapshot.childrenOf(row),
                [&](ClassId id) { return file.nodeNames[firstRows[id]]; });
      // egraph-serialize can read neither null nor a number past this one.
      double cost = std::min(snapshot.costOf(row), DBL_MAX);
      write(", \"eclass\": ", toJson(file.classNames[snapshot.classes[row]]),
            ", \"cost\": ", toJson(cost),
            snapshot.isSubsumed(row) ? ", \"subsumed\": true}" : "}");
    }
    write("\n  },\n  \"root_eclasses\": ");
    writeList(file.roots, [&](ClassId id) { return file.classNames[id]; });
    write(",\n  \"class_data\": {");
    const char *separator = "\n    ";
    for (ClassId id : groups.classes)
      if (id < file.classData.size() && !file.classData[id].empty())
        write(std::exchange(separator, ",\n    "), toJson(file.classNames[id]),
              ": ", file.classData[id]);
    write("\n  }\n}\n");
  }

  /// A cluster for each class. An edge leads to the border of its child's.
  void writeGraphviz() {
    std::vector<bool> isRoot(file.classNames.size());
    for (ClassId root : file.roots)
      isRoot[root] = true;
    write("digraph egraph {\n  compound=true\n  node [shape=box]\n");
    for (size_t i = 0; i < groups.classes.size(); ++i) {
      ClassId id = groups.classes[i];
      write("  subgraph cluster_", std::to_string(id),
            " {\n    label=", toLabel(file.classNames[id]),
            "\n    style=", isRoot[id] ? "bold\n" : "dashed\n");
      for (uint32_t at = groups.offsets[i]; at < groups.offsets[i + 1]; ++at) {
        uint32_t row = groups.rows[at];
        write("    ", std::to_string(row), " [label=", toLabel(opOf(row)),
              snapshot.isSubsumed(row) ? ", style=dotted]\n" : "]\n");
      }
      write("  }\n");
    }
    for (uint32_t row = 0; row < snapshot.rowCount(); ++row)
      writeEdges(row);
    write("}\n");
  }

private:
  template <typename... Parts>
  void write(const Parts &...parts) {
    (output.write(parts), ...);
  }

  template <typename NameOf>
  void writeList(std::span<const ClassId> ids, NameOf nameOf) {
    write("[");
    for (size_t i = 0; i < ids.size(); ++i)
      write(i ? ", " : "", toJson(nameOf(ids[i])));
    write("]");
  }

  void writeEdges(uint32_t row) {
    std::span<const ClassId> children = *snapshot.childrenOf(row);
    for (size_t i = 0; i < children.size(); ++i) {
      write("  ", std::to_string(row), " -> ",
            std::to_string(firstRows[children[i]]),
            " [taillabel=", std::to_string(i));
      if (children[i] != snapshot.classes[row])
        write(", lhead=cluster_", std::to_string(children[i]));
      write("]\n");
    }
  }

  std::string_view opOf(uint32_t row) const {
    return *snapshot.registry.nameOf(snapshot.ops[row]);
  }

  OutputFile &output;
  const EGraphFile &file;
  const Snapshot &snapshot;
  ClassGroups groups;
  /// By class id.
  std::vector<uint32_t> firstRows;
};

} // namespace

FileFormat formatOf(const std::filesystem::path &path) {
  std::string extension = lowerCase(path.extension().native());
  return extension == ".dot" || extension == ".gv" ? FileFormat::Graphviz
                                                   : FileFormat::Json;
}

Status writeEGraph(OutputFile &output, const EGraphFile &file,
                   FileFormat format) {
  return catchOutOfMemory([&]() -> Status {
    VYRE_TRY(validate(file.snapshot));
    Writer writer(output, file);
    VYRE_TRY(writer.check());
    if (format == FileFormat::Json)
      writer.writeJson();
    else
      writer.writeGraphviz();
    return {};
  });
}

} // namespace vyre::rt::egraph
