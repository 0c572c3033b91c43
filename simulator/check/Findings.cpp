//===- Findings.cpp - Saying why a launch failed --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Launch.h"
#include "simulator/parse/Lexer.h"

#include <charconv>
#include <set>

namespace vyre::rt::sim {

constexpr size_t maxParties = 8, maxPlaces = 64;

std::string hex(uint64_t value) {
  std::array<char, 16> digits;
  char *first = digits.data();
  return "0x" +
         std::string(
             first, std::to_chars(first, first + digits.size(), value, 16).ptr);
}

std::string describeAccess(const Instruction &in) {
  std::string kind = in.reads && in.writes ? "atomic"
                     : in.writes           ? "store"
                     : in.reads            ? "load"
                                           : "fence";
  if (in.isNonCoherent)
    return "non-coherent " + kind;
  if (in.scope != Scope::None && in.reads != in.writes)
    kind = "atomic " + kind;
  return in.scope == Scope::Block ? "block-scope " + kind : kind;
}

std::string describeIndex(uint64_t index, Dim3 shape) {
  auto on = [&](unsigned axis) {
    return std::to_string(coordinate(index, shape, axis));
  };
  return on(0) + "," + on(1) + "," + on(2);
}

static std::string describeByte(uint64_t offset, const std::string &what,
                                uint64_t size) {
  return "byte " + std::to_string(int64_t(offset)) + " of " + what + " of " +
         std::to_string(size) + " bytes";
}

std::string describeGlobal(const Memory &memory, uint64_t address) {
  // Smaller addresses come from a null pointer.
  bool isUnregistered =
      isHostAddress(address) && address >> 20 && !memory.forReading(address, 1);
  const Allocation *near = memory.near(address);
  std::string text =
      near ? describeByte(address - near->base,
                          near->name.empty() ? "an allocation" : near->name,
                          near->size)
           : "address " + hex(address);
  if (isUnregistered && (!near || near->kind == Allocation::Registered))
    text += ", in host memory that is not registered";
  return text;
}

std::string Launch::describe(uint64_t generic) const {
  Space space = spaceOf(generic);
  if (space == Space::Global)
    return describeGlobal(memory, generic);
  std::string name = space == Space::Shared  ? "shared"
                     : space == Space::Local ? "local"
                                             : "parameter";
  const Frame::Variable *variable = variableNear(generic);
  if (!variable)
    return name + " address " + hex(generic - windowOf(space));
  return describeByte(generic - variableAddress(generic >> variableShift),
                      name + " variable " + variable->name, sizeOf(*variable));
}

std::vector<SourcePlace> Entry::placesOf(Location location) const {
  std::vector<SourcePlace> places;
  for (; places.size() < maxPlaces; location = callers[location.caller]) {
    auto file = program->files.find(location.file);
    if (file != program->files.end() && location.line)
      places.push_back({file->second, location.line, location.column});
    if (!location.caller)
      break;
  }
  return places;
}

static std::string_view lineOf(std::string_view text, uint32_t number) {
  for (; number > 1; --number)
    text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

Finding::Party describeActor(const Actor &actor, const Entry &entry,
                             const LaunchShape &shape) {
  const Instruction &in = *actor.in;
  Finding::Party party{.action = actor.what + " by thread (" +
                                 describeIndex(actor.thread, shape.block) +
                                 ") of block (" +
                                 describeIndex(actor.block, shape.grid) + ")",
                       .ptxLine = in.ptxLine,
                       .ptx = quote(lineOf(entry.program->text, in.ptxLine)),
                       .kernel = entry.name,
                       .callers = entry.placesOf(in.location)};
  if (!party.callers.empty()) {
    party.place = party.callers.front();
    party.callers.erase(party.callers.begin());
  }
  return party;
}

void Launch::fail(Finding::Kind kind, std::string message,
                  const std::vector<Actor> &actors, uint64_t address) const {
  Finding finding{kind, std::move(message),
                  spaceOf(address) == Space::Global ? address : 0};
  for (const Actor &actor : actors)
    finding.parties.push_back(describeActor(actor, entry, shape));
  throw std::move(finding);
}

void Launch::failStuck() const {
  // One thread stands for all that wait at an instruction.
  std::vector<Actor> actors;
  std::set<uint32_t> seen;
  auto add = [&](const std::string &what, const Warp &warp, Path path) {
    // What the simulator inserted has no place of its own.
    while (!entry.code[path.pc].cost && path.pc + 1 < entry.code.size())
      ++path.pc;
    if (actors.size() < maxParties && seen.insert(path.pc).second)
      actors.emplace_back(what, warp, *Lanes{path.lanes}, entry.code[path.pc]);
  };

  bool spins = false, exchanges = false;
  for (const Block &block : blocks) {
    for (const Warp &warp : block.warps) {
      for (const Sleeper &sleeper : warp.sleepers)
        add("spin", warp,
            {sleeper.watches.empty() ? sleeper.path.pc : sleeper.watches[0].pc,
             sleeper.path.lanes});
      if (!spins && (warp.active || !warp.ready.empty()))
        add("spin", warp,
            warp.active ? Path{warp.pc, warp.active} : warp.ready.back());
      spins |= warp.active || !warp.ready.empty() || !warp.sleepers.empty();
    }
  }
  for (const Block &block : blocks) {
    for (const Warp &warp : block.warps) {
      exchanges |= warp.exchange.lanes != 0;
      for (unsigned lane : Lanes{warp.exchange.lanes})
        add("wait for lanes " + hex(warp.exchange.members[lane]), warp,
            {warp.exchange.pc[lane], Mask(1) << lane});
    }
    for (const Barrier &barrier : block.barriers)
      for (const Barrier::Waiter &waiter : barrier.waiters)
        add("wait at a barrier", *waiter.warp, waiter.path);
  }

  if (spins)
    fail(Finding::Kind::Deadlock,
         "deadlock: threads spin on memory that no running thread changes",
         actors);
  if (exchanges)
    fail(Finding::Kind::WrongLaneMask,
         "a lane mask names lanes that never arrive with the same mask",
         actors);
  fail(Finding::Kind::Deadlock,
       "deadlock: threads wait at a barrier that the others never reach",
       actors);
}

} // namespace vyre::rt::sim
