//===- Checker.cpp - Races and reads of unwritten memory ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/check/Checker.h"

namespace vyre::rt::sim {

/// How many unordered accesses of one kind a word remembers. Any number of
/// threads can read a word, and each access looks at all its records.
constexpr size_t recordsPerKind = 6;

static bool isNarrow(const Instruction &in) {
  return in.scope == Scope::Block && (in.acquires || in.releases);
}

Checker::Checker(Launch &launch) : launch(launch) {
  uint32_t warps = (volumeOf(launch.shape.block) + warpSize - 1) / warpSize;
  orders.emplace_back(warps, false);
  if (std::ranges::any_of(launch.entry.code, isNarrow))
    orders.emplace_back(warps, true);
}

void Checker::startBlock(const Block &block) {
  notify(&Causality::startBlock, block);
  sharedCells.resize(std::max<size_t>(sharedCells.size(), block.slot + 1));
  sharedCells[block.slot].resize((block.shared.size() + 3) / 4);
  for (Cell &cell : sharedCells[block.slot]) {
    cell.records.clear();
    cell.releases.reset();
  }
}

void Checker::noteNarrow(const Warp &warp, unsigned lane,
                         const Instruction &in) {
  if (isNarrow(in))
    lastNarrow[warp.block->index] = {warp.threadOf(lane), &in};
}

void Checker::fence(const Warp &warp, Mask lanes, const Instruction &in) {
  noteNarrow(warp, *Lanes{lanes}, in);
  for (unsigned lane : Lanes{lanes})
    notify(&Causality::fence, warp, lane, in);
}

std::vector<Touch> Checker::globalAccesses() const {
  std::vector<Touch> touches;
  for (const auto &[number, page] : pages) {
    for (uint64_t word = 0; word < pageWords; ++word) {
      const std::vector<Record> &records = page[word].records;
      uint64_t address = 4 * (number * pageWords + word);
      for (const Record &record : records) {
        // The first of each kind stands for the rest.
        if (&*std::ranges::find(records, record.kind, &Record::kind) != &record)
          continue;
        unsigned bytes = record.kind.bytes;
        touches.push_back({address + std::countr_zero(bytes),
                           address + std::bit_width(bytes), record.kind.writes,
                           record.kind.scope == Scope::Device, record.thread,
                           record.pc, record.block});
      }
    }
  }
  return touches;
}

Checker::Cell &Checker::globalCell(uint64_t address) {
  uint64_t word = address / 4, page = word / pageWords;
  if (lastPage.first != page)
    lastPage = {page, &pages[page]};
  return (*lastPage.second)[word % pageWords];
}

void Checker::access(const Warp &warp, unsigned lane, const Instruction &in,
                     uint64_t generic, const std::byte *host) {
  Space space = spaceOf(generic);
  if (space != Space::Global && space != Space::Shared)
    return;
  if (space == Space::Global)
    noteNarrow(warp, lane, in);

  Epoch now = orders[0].now(warp, lane);
  Record::Kind kind{
      uint8_t(lowBits(std::min(+in.accessBytes, 4)) << generic % 4),
      uint8_t(in.scope == Scope::None ? 0 : in.type.bytes),
      in.scope,
      in.writes,
      in.isNonCoherent,
      0};
  Access access{warp,
                lane,
                in,
                generic,
                {now.time, now.block, warp.pc - 1, uint16_t(now.thread), kind}};
  for (unsigned offset = 0; offset < in.accessBytes; offset += 4) {
    access.address = generic + offset;
    access.record.kind.bytes =
        kind.bytes & ~(in.unusedBytes >> offset << generic % 4);
    if (!access.record.kind.bytes)
      continue;
    const Block &block = *warp.block;
    accessWord(space == Space::Global
                   ? globalCell(access.address)
                   : sharedCells[block.slot]
                                [(host + offset - block.shared.data()) / 4],
               access, offset % in.type.bytes == 0);
  }
  if (space == Space::Global && in.writes)
    for (unsigned i = 0; i * in.type.bytes < in.accessBytes; ++i)
      if (in.uses(i))
        launch.memory.forWriting(generic + i * in.type.bytes, in.type.bytes);
}

void Checker::accessWord(Cell &cell, const Access &access, bool startsElement) {
  const Warp &warp = access.warp;
  const Instruction &in = access.in;
  bool synchronizes = in.scope != Scope::None && startsElement;
  // A `red` has no result, and takes part in no acquire pattern.
  if (synchronizes && in.outputCount && cell.releases)
    for (size_t i = 0; i < orders.size(); ++i)
      orders[i].read(warp, access.lane, in, (*cell.releases)[i]);

  unsigned written = checkAndRecord(cell.records, access);
  if (unsigned rest = access.record.kind.bytes & ~written;
      rest && in.usesOldValue)
    checkWritten(access, rest);

  if (!in.writes)
    return;
  if (!synchronizes) {
    if (in.accessBytes >= 4)
      cell.releases.reset();
    return;
  }
  if (!cell.releases && orders[0].writeReleases(warp, access.lane, in))
    cell.releases = std::make_unique<std::array<Releases, 2>>();
  if (cell.releases)
    for (size_t i = 0; i < orders.size(); ++i)
      orders[i].write(warp, access.lane, in, (*cell.releases)[i]);
}

/// Both are strong, cover the same bytes, and have each other in their scope.
bool Checker::areMorallyStrong(const Record &a, const Record &b) {
  return a.kind.width && a.kind.width == b.kind.width &&
         (a.block == b.block ||
          (a.kind.scope == Scope::Device && b.kind.scope == Scope::Device));
}

/// A strong write also comes before whatever follows a read that observed it.
bool Checker::isOrdered(const Causality &order,
                        const std::vector<Record> &records, size_t index,
                        const Access &access) const {
  const Record &earlier = records[index];
  if (order.isOrdered(earlier.epoch(), access.warp, access.lane))
    return true;
  if (!earlier.kind.writes)
    return false;
  while (++index < records.size()) {
    const Record &later = records[index];
    if (!(later.kind.bytes & earlier.kind.bytes))
      continue;
    if (later.kind.writes)
      break;
    if (areMorallyStrong(earlier, later) &&
        order.isOrdered(later.epoch(), access.warp, access.lane))
      return true;
  }
  return false;
}

unsigned Checker::checkAndRecord(std::vector<Record> &records,
                                 const Access &access) {
  const Record &now = access.record;
  const Causality &order = orders[0];
  unsigned written = 0;
  size_t kept = 0, sameKind = 0, lastWrite = records.size();
  if (now.kind.writes && access.in.reads)
    for (size_t i = 0; i < records.size(); ++i)
      if (records[i].kind.writes && (records[i].kind.bytes & now.kind.bytes))
        lastWrite = i;

  for (size_t i = 0; i < records.size(); ++i) {
    const Record &old = records[i];
    bool isSameKind = old.kind == now.kind;
    written |= old.kind.writes ? old.kind.bytes : 0;

    // A record goes once whatever races with it would also race with this one.
    bool isCovered = false;
    bool conflicts = (old.kind.bytes & now.kind.bytes) &&
                     (old.kind.writes || now.kind.writes);
    if (conflicts && !areMorallyStrong(old, now)) {
      if (old.kind.isNonCoherent || now.kind.isNonCoherent ||
          !isOrdered(order, records, i, access))
        failRace(records, i, access);
      isCovered = now.kind.writes && now.kind.scope == Scope::None &&
                  !(old.kind.bytes & ~now.kind.bytes);
    } else if (isSameKind) {
      // A read-modify-write observes the write before it.
      isCovered = now.kind.isNonCoherent || i == lastWrite ||
                  order.isPlainlyOrdered(old.epoch(), access.warp, access.lane);
    } else {
      isCovered = i == lastWrite;
    }
    if (isCovered)
      continue;
    sameKind += isSameKind;
    records[kept++] = old;
  }
  records.resize(kept);
  if (sameKind == recordsPerKind)
    evict(records, access);
  records.push_back(now);
  return written;
}

/// Forgets a record of the access's kind: the oldest if that is ordered before
/// the access, else the one whose thread is nearest, so that those kept are
/// spread over warps and blocks.
void Checker::evict(std::vector<Record> &records, const Access &access) const {
  const Record &now = access.record;
  auto victim = std::ranges::find(records, now.kind, &Record::kind);
  if (!orders[0].isOrdered(victim->epoch(), access.warp, access.lane)) {
    auto distance = [&](const Record &record) {
      return record.kind != now.kind                             ? 3
             : record.block != now.block                         ? 2
             : record.thread / warpSize != now.thread / warpSize ? 1
                                                                 : 0;
    };
    victim = std::ranges::min_element(records, {}, distance);
  }
  records.erase(victim);
}

void Checker::checkWritten(const Access &access, unsigned bytes) const {
  uint64_t word = access.address & ~uint64_t(3);
  // What the host and the driver write to their own memory is not seen.
  if (isHostAddress(word) ||
      (spaceOf(word) == Space::Shared && launch.variableNear(word)->isReserved))
    return;
  const Allocation *allocation = launch.memory.near(word);
  for (unsigned byte : Lanes{bytes})
    if (allocation &&
        allocation->written.get()[word + byte - allocation->base] !=
            std::byte(0))
      bytes &= ~(1u << byte);
  // An update of a narrow element swaps its whole word, whatever the rest
  // holds.
  if (bytes == 0 ||
      (access.in.scope != Scope::None && bytes != access.record.kind.bytes))
    return;
  uint64_t first = word + std::countr_zero(bytes);
  std::string what = describeAccess(access.in);
  launch.fail(Finding::Kind::UninitializedRead,
              what + " of memory that was never written, at " +
                  launch.describe(first),
              {{what, access.warp, access.lane, access.in}}, first);
}

void Checker::failRace(const std::vector<Record> &records, size_t index,
                       const Access &access) const {
  const Record &old = records[index], &now = access.record;
  const Instruction &earlier = launch.entry.code[old.pc];
  std::vector<Actor> actors{
      {describeAccess(earlier), old.block, old.thread, earlier},
      {describeAccess(access.in), access.warp, access.lane, access.in}};
  std::string place = launch.describe(access.address);
  auto fail = [&](Finding::Kind kind, const std::string &problem) {
    launch.fail(kind, problem + " at " + place, actors, access.address);
  };

  if (old.kind.isNonCoherent || now.kind.isNonCoherent)
    fail(Finding::Kind::Race,
         "non-coherent load of memory that the kernel writes,");
  if (old.kind.width && old.kind.width == now.kind.width)
    fail(Finding::Kind::NarrowScope,
         "a block's scope is too narrow for atomics from two blocks");
  if (orders.size() > 1 && isOrdered(orders[1], records, index, access)) {
    for (uint64_t block : {old.block, now.block})
      if (auto narrow = lastNarrow.find(block); narrow != lastNarrow.end())
        actors.emplace_back(describeAccess(*narrow->second.second), block,
                            narrow->second.first, *narrow->second.second);
    fail(Finding::Kind::NarrowScope, "synchronisation at a block's scope is "
                                     "too narrow to order the accesses");
  }
  launch.fail(Finding::Kind::Race,
              "race between two unordered accesses at " + place, actors,
              access.address);
}

} // namespace vyre::rt::sim
