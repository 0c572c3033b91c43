//===- Reports.cpp - Findings and problems, as text -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "tools/vyre-taint/Tool.h"

#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace vyre;
using llvm::json::Array;
using llvm::json::Object;
using Json = llvm::json::Value;

static Json text(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

std::string taint::getPrefix(mlir::Location location) {
  mlir::FileLineColLoc line = getSourceLine(location);
  return line ? line.getFilename().str() + ':' +
                    std::to_string(line.getLine()) + ": "
              : "";
}

std::string taint::toText(const Findings &findings) {
  std::string all;
  llvm::raw_string_ostream stream(all);
  for (const TaintFlow &flow : findings.flows) {
    stream << getPrefix(flow.call->getLoc()) << "tainted data reaches "
           << flow.sink << '\n';
    for (const auto &[op, name] : flow.path)
      stream << "  " << getPrefix(op->getLoc()) << getFunctionName(op) << ": "
             << name << '\n';
  }
  for (const TaintGap &gap : findings.gaps)
    stream << getPrefix(gap.op->getLoc()) << "note: " << gap.message << '\n';
  stream << "sinks " << findings.sinks << ", reached " << findings.flows.size()
         << '\n';
  return all;
}

/// `fields`, and where `op` is. An unknown line is 0.
static Object placed(Object fields, mlir::Operation *op) {
  mlir::FileLineColLoc line = getSourceLine(op->getLoc());
  fields["file"] = text(line ? line.getFilename().strref() : "");
  fields["line"] = line ? line.getLine() : 0;
  fields["function"] = text(getFunctionName(op));
  return fields;
}

Json taint::toJson(const Findings &findings) {
  Array flows, gaps;
  for (const TaintFlow &flow : findings.flows) {
    Array path;
    for (const auto &[op, name] : flow.path)
      path.push_back(placed(Object{{"tainted", text(name)}}, op));
    flows.push_back(
        placed(Object{{"sink", text(flow.sink)}, {"path", std::move(path)}},
               flow.call));
  }
  for (const TaintGap &gap : findings.gaps)
    gaps.push_back(placed(Object{{"message", text(gap.message)}}, gap.op));
  return Object{{"sinks", findings.sinks},
                {"flows", std::move(flows)},
                {"notes", std::move(gaps)}};
}

/// The file of a line of `op`, from here. Clang names it from where that ran.
static std::string pathOf(mlir::FileLineColLoc line, mlir::Operation *op) {
  std::filesystem::path path = line.getFilename().str();
  auto scope =
      op->getLoc()
          ->findInstanceOf<mlir::FusedLocWith<mlir::LLVM::DIScopeAttr>>();
  mlir::LLVM::DIFileAttr file;
  if (scope)
    scope.getMetadata().walkImmediateSubElements(
        [&](mlir::Attribute part) {
          if (auto found = llvm::dyn_cast<mlir::LLVM::DIFileAttr>(part))
            file = found;
        },
        [](mlir::Type) {});
  std::error_code ignored;
  if (!file ||
      std::filesystem::equivalent(file.getDirectory().str(), ".", ignored))
    return path;
  return (file.getDirectory().str() / path).lexically_normal();
}

static std::string toUri(llvm::StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

/// SARIF reads braces as placeholders, and brackets as links.
static Json toMessage(llvm::StringRef plain) {
  std::string escaped;
  for (char c : plain) {
    if (llvm::StringRef("{}[]").contains(c))
      escaped += c == '{' || c == '}' ? c : '\\';
    escaped += c;
  }
  return Object{{"text", text(escaped)}};
}

Json taint::toSarif(const Findings &findings, llvm::StringRef input) {
  auto locate = [&](mlir::Operation *op) {
    mlir::FileLineColLoc line = getSourceLine(op->getLoc());
    Object physical{
        {"artifactLocation",
         Object{{"uri", toUri(line ? pathOf(line, op) : input.str())}}}};
    if (line)
      physical["region"] = Object{{"startLine", line.getLine()}};
    Object location{{"physicalLocation", std::move(physical)}};
    if (std::string name = getFunctionName(op); !name.empty())
      location["logicalLocations"] =
          Array{Object{{"name", text(name)}, {"kind", "function"}}};
    return location;
  };
  Array results, notes;
  for (const TaintFlow &flow : findings.flows) {
    Array steps;
    for (const auto &[op, name] : flow.path) {
      Object location = locate(op);
      location["message"] = toMessage(name);
      steps.push_back(Object{{"location", std::move(location)}});
    }
    Object thread{{"locations", std::move(steps)}};
    results.push_back(Object{
        {"ruleId", "tainted-argument"},
        {"level", "warning"},
        {"message", toMessage("Tainted data reaches '" + flow.sink + "'.")},
        {"locations", Array{locate(flow.call)}},
        {"codeFlows",
         Array{Object{{"threadFlows", Array{std::move(thread)}}}}}});
  }
  for (const TaintGap &gap : findings.gaps)
    notes.push_back(Object{{"level", "note"},
                           {"message", toMessage(gap.message)},
                           {"locations", Array{locate(gap.op)}}});
  Object rule{
      {"id", "tainted-argument"},
      {"shortDescription", toMessage("Data from a source reaches a sink.")}};
  Object driver{{"name", "vyre-taint"},
                {"version", VYRE_VERSION},
                {"rules", Array{std::move(rule)}}};
  Object invocation{{"executionSuccessful", true},
                    {"toolExecutionNotifications", std::move(notes)}};
  return Object{
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Array{Object{{"tool", Object{{"driver", std::move(driver)}}},
                            {"invocations", Array{std::move(invocation)}},
                            {"results", std::move(results)}}}}};
}

std::string taint::toJson(const rt::ifds::Problem &problem) {
  using Column = std::vector<uint32_t>;
  std::string all;
  llvm::raw_string_ostream stream(all);
  llvm::json::OStream json(stream);
  const auto &[intra, kill, gen, flow, inter, call, ret, pair] = problem.tables;
  auto table = [&](llvm::StringRef name, llvm::ArrayRef<const Column *> columns,
                   llvm::function_ref<void(size_t)> finish = nullptr) {
    json.attributeArray(name, [&] {
      for (size_t row = 0; row < columns.front()->size(); ++row)
        json.array([&] {
          for (const Column *column : columns)
            json.value((*column)[row]);
          if (finish)
            finish(row);
        });
    });
  };
  size_t next = 0;
  auto crossings = [&](llvm::StringRef name, const auto &rows) {
    table(name,
          {&rows.srcProc, &rows.srcBlock, &rows.dstProc, &rows.dstBlock,
           &rows.site},
          [&](size_t row) {
            json.array([&] {
              for (size_t end = next + rows.pairs[row]; next < end; ++next)
                json.value({pair.from[next], pair.to[next]});
            });
          });
  };
  auto texts = [](const std::vector<std::string> &list) {
    return Json(Array(llvm::map_range(list, text)));
  };
  json.object([&] {
    json.attribute("procs", problem.layout.procs());
    json.attribute("blocks", problem.layout.blocks());
    json.attribute("facts", problem.layout.facts());
    table("intra", {&intra.proc, &intra.src, &intra.dst});
    table("kill", {&kill.proc, &kill.block, &kill.fact});
    table("flow", {&flow.proc, &flow.block, &flow.from, &flow.to});
    crossings("call", call);
    crossings("return", ret);
    json.attributeObject("names", [&] {
      json.attribute("procs", texts(problem.names.procs));
      json.attribute("blocks",
                     Array(llvm::map_range(problem.names.blocks, texts)));
      json.attribute("facts",
                     Array(llvm::map_range(problem.names.facts, texts)));
    });
  });
  return all + '\n';
}
