//===- Wording.cpp - Findings and symbols, for people ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gpu-runtime/Wording.h"

#include <algorithm>
#include <cxxabi.h>
#include <filesystem>
#include <sstream>

namespace vyre::rt {

std::string demangle(const std::string &symbol) {
  if (!symbol.starts_with("_Z"))
    return symbol;
  std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
      std::free);
  return text ? text.get() : symbol;
}

/// The last of `wanted` that no brackets within `text` enclose, or `npos`.
static size_t findOutermost(std::string_view text, char wanted) {
  int depth = 0;
  for (size_t i = text.size(); i-- > 0;) {
    depth += int(text[i] == ')' || text[i] == '>') -
             int(text[i] == '(' || text[i] == '<');
    if (depth == 0 && text[i] == wanted)
      return i;
  }
  return text.npos;
}

std::string kernelName(const std::string &symbol) {
  std::string text = demangle(symbol);
  text = text.substr(0, findOutermost(text, '('));
  return text.substr(findOutermost(text, ' ') + 1);
}

std::vector<std::string> parameterTypes(const std::string &symbol) {
  std::string text = demangle(symbol);
  std::vector<std::string> types;
  if (!text.ends_with(')') || text.ends_with("()"))
    return types;
  text = text.substr(findOutermost(text, '(') + 1);
  text.pop_back();
  for (size_t comma; (comma = findOutermost(text, ',')) != text.npos;
       text.resize(comma))
    types.insert(types.begin(), text.substr(comma + 2));
  types.insert(types.begin(), text);
  return types;
}

std::string forPeople(std::string text) {
  for (size_t at = 0; (at = text.find("'_Z", at)) != text.npos;) {
    ++at;
    size_t length = text.find('\'', at) - at;
    text.replace(at, length, demangle(text.substr(at, length)));
  }
  std::error_code error;
  std::string here = " " + std::filesystem::current_path(error).string() + "/";
  for (size_t at = 0; !error && (at = text.find(here, at)) != text.npos;)
    text.erase(++at, here.size() - 1);
  return text;
}

static void writePlace(std::ostream &text, const SourcePlace &place) {
  text << place.file << ':' << place.line;
  if (place.column)
    text << ':' << place.column;
}

std::string describeFinding(const sim::Finding &finding,
                            const std::string &ptxFile) {
  using Party = sim::Finding::Party;
  const std::vector<Party> &parties = finding.parties;
  bool isOneKernel =
      !parties.empty() && std::ranges::all_of(parties, [&](const Party &party) {
        return party.ptxLine && party.kernel == parties[0].kernel;
      });
  std::ostringstream text;
  if (isOneKernel)
    text << "kernel '" << kernelName(parties[0].kernel) << "': ";
  text << finding.message;
  for (const Party &party : parties) {
    text << "\n  " << party.action;
    if (!party.ptxLine)
      continue;
    if (!isOneKernel)
      text << " of kernel '" << kernelName(party.kernel) << "'";
    text << " at ";
    if (!party.place.file.empty())
      writePlace(text, party.place);
    else if (!ptxFile.empty())
      text << ptxFile << ':' << party.ptxLine << ": " << party.ptx;
    else
      text << "line " << party.ptxLine << " of the PTX: " << party.ptx;
    // A library's layers would bury the user's own lines, which come last.
    size_t skipped = party.callers.size() > 3 ? party.callers.size() - 2 : 0;
    text << (skipped ? ", ..." : "");
    for (const SourcePlace &caller : std::span(party.callers).subspan(skipped))
      writePlace(text << ", called from ", caller);
  }
  return forPeople(text.str());
}

} // namespace vyre::rt
