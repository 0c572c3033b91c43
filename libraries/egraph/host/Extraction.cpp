//===- Extraction.cpp - The cheapest terms, and their text ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/Extraction.h"

#include "io/Text.h"

#include <algorithm>

namespace vyre::rt::egraph {

const Choice *Extraction::find(ClassId id) const {
  if (id < choices.size() && choices[id].id == id)
    return &choices[id];
  auto found = std::ranges::lower_bound(choices, id, {}, &Choice::id);
  return found != choices.end() && found->id == id ? &*found : nullptr;
}

/// In quotes if it would otherwise read as something else.
static void appendOp(std::string &text, std::string_view op) {
  auto isPlain = [](unsigned char c) {
    return c > ' ' && c != '(' && c != ')' && c != '"' && c != ';';
  };
  if (!op.empty() && op[0] != '?' && op[0] != '$' && op[0] != '#' &&
      std::ranges::all_of(op, isPlain) &&
      op.find(detail::noBreakSpace) == op.npos &&
      op.find(detail::byteOrderMark) == op.npos) {
    text += op;
    return;
  }
  text += '"';
  for (char c : op) {
    if (c == '"' || c == '\\' || c == '\n')
      text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  text += '"';
}

std::string formatTerm(const Term &term) {
  std::string text;
  // Each open node, with the number of its children that are written.
  std::vector<std::pair<const Term::Node *, size_t>> path;
  auto enter = [&](const Term::Node &node) {
    text += text.empty() ? "" : " ";
    if (!node.children.empty()) {
      text += '(';
      path.emplace_back(&node, 0);
    }
    if (node.isVariable())
      text += node.name;
    else
      appendOp(text, node.name);
  };
  for (enter(term.nodes().back()); !path.empty();) {
    if (auto &[node, next] = path.back(); next < node->children.size()) {
      enter(term.nodes()[node->children[next++]]);
      continue;
    }
    text += ')';
    path.pop_back();
  }
  return text;
}

namespace {

class Printer {
public:
  Printer(const Snapshot &snapshot, const Extraction &extraction)
      : snapshot(snapshot), extraction(extraction) {}

  uint32_t rowOf(ClassId id) const { return extraction.find(id)->row; }

  /// Walks a term in depth. `enter(row)` says whether to go into that row;
  /// those for which it does are given to `leave` after their children.
  template <typename Enter, typename Leave>
  void walk(uint32_t root, Enter enter, Leave leave) const {
    std::vector<std::pair<uint32_t, uint32_t>> path;
    if (enter(root))
      path.emplace_back(root, 0);
    while (!path.empty()) {
      auto [row, next] = path.back();
      ++path.back().second;
      if (next == snapshot.childCounts[row]) {
        leave(row);
        path.pop_back();
      } else if (uint32_t child = rowOf((*snapshot.childrenOf(row))[next]);
                 enter(child)) {
        path.emplace_back(child, 0);
      }
    }
  }

  /// Counts how often each row is used, and gives them children first.
  std::vector<uint32_t> collect(std::span<const ClassId> roots) {
    std::vector<uint32_t> rows;
    for (ClassId root : roots)
      walk(
          rowOf(root), [&](uint32_t row) { return uses[row]++ == 0; },
          [&](uint32_t row) { rows.push_back(row); });
    return rows;
  }

  Terms share(std::span<const ClassId> roots) {
    Terms terms;
    for (uint32_t row : collect(roots)) {
      if (uses[row] < 2 || snapshot.childCounts[row] == 0)
        continue;
      terms.shared.push_back(print(row));
      names[row] = terms.shared.size();
    }
    for (ClassId root : roots)
      terms.roots.push_back(print(rowOf(root)));
    return terms;
  }

  std::string print(uint32_t root) const {
    std::string text;
    auto enter = [&](uint32_t row) {
      if (!text.empty())
        text += ' ';
      if (auto name = names.find(row); name != names.end()) {
        text += '$' + std::to_string(name->second);
        return false;
      }
      bool hasChildren = snapshot.childCounts[row] != 0;
      if (hasChildren)
        text += '(';
      appendOp(text, *snapshot.registry.nameOf(snapshot.ops[row]));
      return hasChildren;
    };
    walk(root, enter, [&](uint32_t) { text += ')'; });
    return text;
  }

private:
  const Snapshot &snapshot;
  const Extraction &extraction;
  /// By row.
  std::unordered_map<uint32_t, size_t> uses, names;
};

} // namespace

std::vector<uint32_t> rowsOfTerms(const Snapshot &snapshot,
                                  const Extraction &extraction,
                                  std::span<const ClassId> roots) {
  return Printer(snapshot, extraction).collect(roots);
}

Terms formatTerms(const Snapshot &snapshot, const Extraction &extraction,
                  std::span<const ClassId> roots) {
  return Printer(snapshot, extraction).share(roots);
}

Term termOf(const Snapshot &snapshot, const Extraction &extraction,
            ClassId root) {
  std::vector<Term::Node> nodes;
  std::unordered_map<uint32_t, uint32_t> places;
  for (uint32_t row : rowsOfTerms(snapshot, extraction, {&root, 1})) {
    places[row] = nodes.size();
    nodes.push_back(
        {std::string(*snapshot.registry.nameOf(snapshot.ops[row]))});
    std::span<const ClassId> children = *snapshot.childrenOf(row);
    for (ClassId child : children)
      nodes.back().children.push_back(places[extraction.find(child)->row]);
  }
  return Term(std::move(nodes));
}

std::string formatTerm(const Snapshot &snapshot, const Extraction &extraction,
                       ClassId root, size_t maxNodes) {
  Printer printer(snapshot, extraction);
  size_t nodes = 0;
  printer.walk(
      printer.rowOf(root), [&](uint32_t) { return ++nodes <= maxNodes; },
      [](uint32_t) {});
  if (nodes <= maxNodes)
    return printer.print(printer.rowOf(root));

  Terms terms = printer.share({&root, 1});
  if (terms.shared.empty())
    return terms.roots[0];
  std::string text = "(let* (";
  for (size_t i = 0; i < terms.shared.size(); ++i)
    text += (i ? " ($" : "($") + std::to_string(i + 1) + ' ' + terms.shared[i] +
            ')';
  return text + ") " + terms.roots[0] + ')';
}

} // namespace vyre::rt::egraph
