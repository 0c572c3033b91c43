//===- Reduce.cpp - Merges variables that must have one set ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Most variables only copy another, or load what another loads. So each gets a
// number from its inputs, as in value numbering, after those have theirs. An
// input that is still waiting, on a cycle, stands for itself.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Runtime/Ifds/PointsTo.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace vyre::rt::points_to {
namespace {

/// Something that a node's set includes.
struct Input {
  static constexpr uint32_t copy = ~0u, address = ~1u;
  /// One of those two, or else a use's step and kind.
  uint32_t how;
  /// A node, or for an address a location.
  uint32_t from;

  auto operator<=>(const Input &) const = default;
};

class Reducer {
public:
  explicit Reducer(const Constraints &given);

  Reduction run();

private:
  uint32_t find(uint32_t node);
  void visit(uint32_t root);
  void number(uint32_t node);
  std::span<Input> inputsOf(uint32_t node) {
    return std::span(inputs).subspan(starts[node], ends[node] - starts[node]);
  }

  const Constraints &given;
  /// After all other nodes comes one for the variables that stay empty.
  uint32_t locations, empty;
  std::vector<Input> inputs;
  std::vector<uint32_t> starts, ends, parents, table;
  std::vector<bool> isSeen;
  std::vector<std::pair<uint32_t, uint32_t>> stack;
};

} // namespace

Reducer::Reducer(const Constraints &given)
    : given(given), locations(given.locations.size()),
      empty(locations + given.variableCount), starts(empty + 2),
      parents(empty + 1), table(std::bit_ceil(2 * size_t(empty) + 1), none),
      isSeen(empty) {
  auto forEachInput = [&](auto take) {
    for (auto [to, from] : given.copies)
      take(given.nodeOf(to), Input{Input::copy, given.nodeOf(from)});
    for (auto [to, location] : given.addresses)
      take(given.nodeOf(to), Input{Input::address, location});
    for (const Use &use : given.uses)
      if (use.kind != Use::Store)
        take(given.nodeOf(use.value),
             Input{use.step * 2 + use.kind, given.nodeOf(use.pointer)});
  };
  forEachInput([&](uint32_t node, Input) { ++starts[node + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  inputs.resize(starts.back());
  ends = starts;
  forEachInput(
      [&](uint32_t node, Input input) { inputs[ends[node]++] = input; });
  std::iota(parents.begin(), parents.end(), 0);
}

uint32_t Reducer::find(uint32_t node) {
  while (parents[node] != node)
    node = parents[node] = parents[parents[node]];
  return node;
}

void Reducer::number(uint32_t node) {
  std::span<Input> own = inputsOf(node);
  for (Input &input : own)
    input.from = input.how == Input::address ? input.from : find(input.from);
  own = own.first(own.size() - std::ranges::remove_if(own, [&](Input input) {
                                 return input.from == empty ||
                                        input == Input{Input::copy, node};
                               }).size());
  std::ranges::sort(own);
  own = own.first(own.size() - std::ranges::unique(own).size());
  ends[node] = starts[node] + own.size();
  // Stores add to a location what no input shows.
  if (node < locations)
    return;
  if (own.empty() || (own.size() == 1 && own.front().how == Input::copy)) {
    parents[node] = own.empty() ? empty : own.front().from;
    return;
  }
  uint64_t hash = 0;
  for (auto [how, from] : own)
    hash = (std::rotl(hash, 23) ^ (uint64_t(how) << 32 | from)) *
           0x9E3779B97F4A7C15;
  size_t slot = hash >> 32;
  while (table[slot &= table.size() - 1] != none &&
         !std::ranges::equal(inputsOf(table[slot]), own))
    ++slot;
  if (table[slot] == none)
    table[slot] = node;
  parents[node] = table[slot];
}

void Reducer::visit(uint32_t root) {
  auto enter = [&](uint32_t node) {
    if (!isSeen[node])
      stack.emplace_back(node, starts[node]);
    isSeen[node] = true;
  };
  for (enter(root); !stack.empty();) {
    auto [node, next] = stack.back();
    if (next == ends[node]) {
      number(node);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    // A location keeps its own number, and so need not come first.
    if (inputs[next].how != Input::address && inputs[next].from >= locations)
      enter(inputs[next].from);
  }
}

Reduction Reducer::run() {
  for (uint32_t node = 0; node < empty; ++node)
    visit(node);

  Reduction result;
  Constraints &reduced = result.constraints;
  reduced.objects = given.objects;
  reduced.locations = given.locations;
  reduced.arrays = given.arrays;
  reduced.steps = given.steps;
  std::vector<uint32_t> &variables = result.variables;
  variables.resize(empty + 1);
  for (uint32_t node = 0; node <= empty; ++node)
    if (parents[node] == node)
      variables[node] = node < locations ? node : reduced.addVariable();
  for (uint32_t node = locations; node < empty; ++node)
    variables[node] = variables[find(node)];

  for (uint32_t node = 0; node < empty; ++node)
    for (auto [how, from] :
         parents[node] == node ? inputsOf(node) : std::span<Input>())
      if (how == Input::address)
        reduced.addAddress(variables[node], from);
      else if (how == Input::copy)
        reduced.addCopy(variables[node], variables[from]);
      else
        reduced.uses.push_back(
            {how % 2, how / 2, variables[from], variables[node]});
  std::vector<std::array<uint32_t, 3>> stores;
  for (const Use &use : given.uses)
    if (use.kind == Use::Store)
      stores.push_back({variables[given.nodeOf(use.pointer)], use.step,
                        variables[given.nodeOf(use.value)]});
  std::ranges::sort(stores);
  stores.erase(std::ranges::unique(stores).begin(), stores.end());
  for (auto [pointer, step, value] : stores)
    if (pointer != variables[empty] && value != variables[empty])
      reduced.uses.push_back({Use::Store, step, pointer, value});
  variables.pop_back();
  return result;
}

Reduction reduce(const Constraints &constraints) {
  static_assert(Use::Store == 2, "the other kinds take one bit");
  return Reducer(constraints).run();
}

} // namespace vyre::rt::points_to
