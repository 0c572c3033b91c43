//===- Access.cpp - From a warp's addresses to host memory ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Access.h"
#include "simulator/check/Checker.h"

namespace vyre::rt::sim {
namespace {

constexpr unsigned sectorShift = 5;
/// A loop that accesses more than this in an iteration never sleeps.
constexpr size_t maxWatches = 4096;

/// An allocation or variable, as one kind of access sees it.
struct Extent {
  uint64_t base = 0;
  /// The access may start at any offset below this.
  uint64_t limit = 0;
  std::byte *host = nullptr;
  /// Between the copies of neighbouring lanes.
  uint64_t laneStride = 0;
  bool isGlobal = false;
};

[[noreturn]] void failAccess(Finding::Kind kind, const std::string &problem,
                             const Warp &warp, const Instruction &in,
                             unsigned lane, uint64_t address) {
  std::string what = describeAccess(in);
  warp.launch->fail(kind,
                    what + " of " + std::to_string(in.accessBytes) +
                        (in.accessBytes == 1 ? " byte " : " bytes ") + problem +
                        " at " + warp.launch->describe(address),
                    {{what, warp, lane, in}}, address);
}

Extent findExtent(Warp &warp, const Instruction &in, unsigned lane,
                  uint64_t address) {
  Launch &launch = *warp.launch;
  Space space = spaceOf(address);
  bool isAtomic = in.reads && in.writes;
  if ((in.space != Space::Generic && in.space != space) ||
      (space == Space::Param && in.writes) ||
      (space == Space::Local && isAtomic))
    failAccess(Finding::Kind::OutOfBounds, "is in the wrong state space", warp,
               in, lane, address);

  Extent extent;
  uint64_t size = 0;
  if (space == Space::Global) {
    if (const Allocation *allocation = launch.memory.near(address)) {
      extent = {allocation->base, 0, allocation->data, 0, true};
      size = allocation->size;
    }
  } else if (const Frame::Variable *variable = launch.variableNear(address)) {
    std::byte *frame = space == Space::Shared  ? warp.block->shared.data()
                       : space == Space::Local ? warp.local.get()
                                               : launch.parameters.data();
    extent = {variableAddress(address >> variableShift), 0,
              frame + launch.offsetOf(*variable),
              space == Space::Local ? launch.entry.local.bytes : 0};
    size = launch.sizeOf(*variable);
  }
  extent.limit = size < in.reach() ? 0 : size - in.reach() + 1;
  if (address - extent.base >= extent.limit)
    failAccess(Finding::Kind::OutOfBounds, "is out of bounds", warp, in, lane,
               address);
  return extent;
}

/// How many values of `address >> shift` there are among `lanes`.
unsigned countDistinct(const Row<uint64_t> &addresses, Mask lanes,
                       unsigned shift) {
  if ((lanes & (lanes - 1)) == 0)
    return 1;
  Row<uint64_t> seen;
  unsigned count = 0;
  uint64_t highest = 0, previous = 0;
  // A filter with a bit for each value seen spares nearly all searches.
  std::array<uint64_t, 8> filter{};
  for (unsigned lane : Lanes{lanes}) {
    uint64_t value = addresses[lane] >> shift;
    if (value == std::exchange(previous, value))
      continue;
    uint64_t hash = value * 0x9e3779b97f4a7c15 >> 55;
    uint64_t &word = filter[hash / 64], bit = uint64_t(1) << hash % 64;
    if ((word & bit) && value <= highest &&
        std::find(seen.data(), seen.data() + count, value) !=
            seen.data() + count)
      continue;
    word |= bit;
    highest = std::max(highest, value);
    seen[count++] = value;
  }
  return count;
}

} // namespace

std::span<std::byte> bytesFrom(Warp &warp, const Instruction &in, unsigned lane,
                               uint64_t address) {
  Instruction load = in;
  load.reads = true;
  load.accessBytes = 1;
  Extent extent = findExtent(warp, load, lane, address);
  uint64_t offset = address - extent.base;
  return {extent.host + lane * extent.laneStride + offset,
          extent.limit - offset};
}

Targets::Targets(Warp &warp, const Instruction &in, Mask lanes) {
  resolve(warp, in, lanes);
  if (globalLanes) {
    Mask counted = uniform ? lanes & -lanes : globalLanes;
    warp.work.sectors += countDistinct(generic, counted, sectorShift);
    if (in.reads && in.writes) {
      warp.work.atomics += countDistinct(generic, counted, 0);
      warp.launch->counters.gridBarriers +=
          warp.block->index == 0 &&
          generic[*Lanes{lanes}] == warp.launch->shape.barrierWord;
    }
  }
  warp.trace += mix(0, generic[*Lanes{lanes}]);
  if (warp.watchedLoop != Warp::never)
    watch(warp, in, lanes);
  if (Checker *checker = warp.launch->checker.get())
    for (unsigned lane : Lanes{lanes & ~findEqualStores(warp, in, lanes)})
      checker->access(warp, lane, in, generic[lane], host[lane]);
}

Mask Targets::findEqualStores(const Warp &warp, const Instruction &in,
                              Mask lanes) const {
  if (!warp.launch->allowsEqualStores || in.reads || in.scope != Scope::None)
    return 0;
  auto areEqual = [&](unsigned a, unsigned b) {
    bool isEqual = host[a] == host[b];
    for (unsigned i = 1; isEqual && i < in.inputCount(); ++i)
      isEqual = warp.read(in.input(i), a) == warp.read(in.input(i), b);
    return isEqual;
  };
  Mask equal = 0;
  for (unsigned lane : Lanes{lanes})
    for (unsigned lower : Lanes{lanes & ~equal & Mask(lowBits(lane))})
      equal |= Mask(areEqual(lower, lane)) << lane;
  return equal;
}

void Targets::resolve(Warp &warp, const Instruction &in, Mask lanes) {
  const Operand &base = in.input(0);
  uint64_t window = windowOf(in.space), displacement = in.displacement;
  if (base.registerBytes == 8) {
    const uint64_t *bases = warp.row<uint64_t>(base);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      generic[lane] = bases[lane] + displacement + window;
  } else {
    const uint32_t *bases = warp.row<uint32_t>(base);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      generic[lane] = uint32_t(bases[lane] + displacement) + window;
  }

  // Whole warps often read one word, such as a parameter or a length.
  if (lanes == allLanes && generic[0] == generic[warpSize - 1] &&
      spaceOf(generic[0]) != Space::Local) {
    uint64_t differences = 0;
    for (uint64_t address : generic)
      differences |= address ^ generic[0];
    uniform = differences == 0;
  }

  Extent extent;
  uint64_t misalignment = in.accessBytes - 1;
  Mask global = 0;
  for (Lanes rest{uniform ? 1 : lanes}; rest.rest; ++rest) {
    unsigned lane = *rest;
    uint64_t address = generic[lane];
    if (address - extent.base >= extent.limit) [[unlikely]] {
      extent = findExtent(warp, in, lane, address);
      global = extent.isGlobal ? global | rest.rest : global & ~rest.rest;
    }
    if (address & misalignment) [[unlikely]]
      failAccess(Finding::Kind::Misaligned, "is misaligned", warp, in, lane,
                 address);
    host[lane] =
        extent.host + (address - extent.base) + lane * extent.laneStride;
  }
  globalLanes = uniform ? -global : global;
  if (uniform)
    std::fill(host.begin() + 1, host.end(), +host[0]);
}

void Targets::watch(Warp &warp, const Instruction &in, Mask lanes) const {
  unsigned reach = in.reach();
  const std::byte *previous = nullptr;
  for (unsigned lane : Lanes{lanes}) {
    if (host[lane] == std::exchange(previous, host[lane]))
      continue;
    for (unsigned offset = 0; offset < reach; offset += sizeof(uint64_t)) {
      uint8_t bytes = std::min<size_t>(reach - offset, sizeof(uint64_t));
      Watch watch{host[lane] + offset, 0, bytes, warp.pc - 1};
      std::memcpy(&watch.value, watch.location, bytes);
      warp.watches.push_back(watch);
    }
  }
  if (warp.watches.size() > maxWatches)
    warp.watchedLoop = Warp::never;
}

} // namespace vyre::rt::sim
