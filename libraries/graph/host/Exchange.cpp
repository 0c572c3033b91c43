//===- Exchange.cpp - Updates between ranks -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Graph/Exchange.h"

#include "Vyre/Runtime/Csr.h"
#include "io/Dealing.h"
#include "libraries/graph/host/Kernels.h"

namespace vyre::rt {
using namespace detail;

unsigned Partition::ownerOf(uint64_t node) const {
  return detail::ownerOf(starts, node);
}

std::optional<uint32_t> Partition::slotOf(uint64_t node) const {
  uint64_t slot = node - firstNode();
  return slot < ownCount() ? std::optional(uint32_t(slot)) : std::nullopt;
}

uint64_t Partition::nodeOf(uint32_t slot) const {
  if (slot < ghostStarts[0])
    return firstNode() + slot;
  size_t next =
      std::ranges::upper_bound(ghostStarts, slot) - ghostStarts.begin();
  return starts[next - 1] + ghosts[slot - ghostStarts[0]];
}

namespace {

using Parts = std::vector<Transport::Part>;

/// Elements that go from one device buffer to another rank's.
struct Leg {
  AnyBuffer from, to;
};

/// What has arrived here, and what all ranks have sent, in elements.
struct Carried {
  uint64_t here = 0, inAll = 0;
};

} // namespace

/// The parts between `starts`, in elements that hold `each` slots.
static Parts partsOf(std::span<const uint32_t> starts, uint32_t each) {
  Parts parts;
  for (size_t i = 0; i + 1 < starts.size(); ++i)
    parts.push_back(
        {(starts[i] - starts[0]) / each, (starts[i + 1] - starts[i]) / each});
  return parts;
}

static std::string variantOf(std::string_view program, ScalarType type) {
  return std::string(program).append(".").append(nameOf(type));
}

struct Exchange::State {
  const Device &device() const { return primitives.device(); }
  uint32_t firstGhost() const { return partition.ghostStarts[0]; }
  uint32_t ghostCount() const { return partition.ghosts.size(); }

  /// The first `size` elements of a buffer that is kept for later rounds.
  Result<AnyBuffer> room(std::string_view use, ScalarType type, size_t size);
  Result<AnyBuffer> roomForTags(const AnyBuffer &tags);
  Status requireSlots(const AnyBuffer &buffer, uint32_t each) const;
  /// Moves the same `sent` elements of each leg. They arrive in the order of
  /// their ranks.
  Result<Carried> carry(std::span<const Leg> legs, const Parts &sent);
  /// Has `variant` group updates by owner, and moves their places along with
  /// any `legs`. Gives the places that have arrived, if there are some.
  Result<std::optional<AnyBuffer>> sendSparse(std::string_view variant,
                                              std::vector<Argument> arguments,
                                              std::vector<Leg> legs);
  /// These move elements that hold `each` slots.
  Status sendFromGhosts(const AnyBuffer &values, const AnyBuffer &to,
                        uint32_t each);
  Status sendToGhosts(std::string_view variant, const AnyBuffer &values,
                      uint32_t each);

  Primitives primitives;
  Ranks ranks;
  Partition partition;
  /// Where the mirrors for each rank start, and then their number.
  std::vector<uint32_t> mirrorStarts;
  Words mirrors, ghostStarts, wordOwners, remoteStarts, counts;
  /// Empty between exchanges, unless one has failed.
  Words seen;
  bool isSeenEmpty = false;
  std::map<std::pair<std::string_view, ScalarType>, AnyBuffer> rooms;
  /// For each leg, if it must go through the host.
  std::vector<std::byte> outgoing[2], incoming[2];
};

Result<AnyBuffer> Exchange::State::room(std::string_view use, ScalarType type,
                                        size_t size) {
  AnyBuffer &kept = rooms.try_emplace({use, type}, type).first->second;
  if (kept.size() < size) {
    VYRE_LET(larger, device().allocate(type, size));
    kept = larger;
  }
  return kept.slice(0, size);
}

Result<AnyBuffer> Exchange::State::roomForTags(const AnyBuffer &tags) {
  if (tags.empty())
    return tags;
  VYRE_TRY(requireSlots(tags, 1));
  return room("mirrors", tags.type(), mirrors.size());
}

Status Exchange::State::requireSlots(const AnyBuffer &buffer,
                                     uint32_t each) const {
  if (buffer.size() == partition.slotCount() / each)
    return {};
  return fail(invalid, "expected ", partition.slotCount() / each,
              each == 1 ? " values" : " words", " for the ",
              partition.slotCount(), " slots of rank ", ranks.rank(),
              ", found ", buffer.size());
}

Result<Carried> Exchange::State::carry(std::span<const Leg> legs,
                                       const Parts &sent) {
  DeviceKind kind = device().info().kind;
  bool isStaged =
      kind != DeviceKind::Cpu &&
      !(kind == DeviceKind::Cuda && ranks.transport().takesGpuMemory);
  if (isStaged) {
    CommandQueue queue(device());
    for (size_t i = 0; i < legs.size(); ++i) {
      size_t width = sizeOf(legs[i].from.type());
      outgoing[i].resize(
          std::max(outgoing[i].size(), legs[i].from.size() * width));
      incoming[i].resize(
          std::max(incoming[i].size(), legs[i].to.size() * width));
      for (auto [first, size] : sent)
        if (size)
          queue.downloadBytes(
              legs[i].from,
              std::span(outgoing[i]).subspan(first * width, size * width),
              first);
    }
    VYRE_TRY(queue.wait());
  }

  Parts sentBytes(sent.size()), receivedBytes(sent.size());
  uint64_t total = 0;
  for (Transport::Part part : sent)
    total += part.size;
  VYRE_LET(notices, ranks.announce(sent, {total}));
  Carried carried;
  for (const Ranks::Notice &notice : notices) {
    carried.here += notice.size;
    carried.inAll += notice.tally[0];
  }
  for (size_t i = 0; i < legs.size() && carried.inAll; ++i) {
    uint64_t width = sizeOf(legs[i].from.type()), next = 0;
    for (size_t other = 0; other < sent.size(); ++other) {
      sentBytes[other] = {sent[other].offset * width, sent[other].size * width};
      receivedBytes[other] = {next, notices[other].size * width};
      next += receivedBytes[other].size;
    }
    auto locate = [&](const AnyBuffer &buffer, std::vector<std::byte> &stage) {
      return isStaged ? stage.data()
                      : reinterpret_cast<std::byte *>(buffer.address());
    };
    ranks.move(locate(legs[i].from, outgoing[i]), sentBytes,
               locate(legs[i].to, incoming[i]), receivedBytes);
  }
  for (size_t i = 0; i < legs.size() && isStaged && carried.here; ++i)
    VYRE_TRY(legs[i].to.startUpload(
        std::span(incoming[i])
            .first(carried.here * sizeOf(legs[i].to.type()))));
  return carried;
}

Result<std::optional<AnyBuffer>>
Exchange::State::sendSparse(std::string_view variant,
                            std::vector<Argument> arguments,
                            std::vector<Leg> legs) {
  VYRE_LET(from, room("ghost places", ScalarType::I32, ghostCount()));
  VYRE_LET(to, room("mirror places", ScalarType::I32, mirrors.size()));
  legs.push_back({from, to});
  arguments.insert(arguments.end(), {{"ghost_starts", ghostStarts},
                                     {"word_owners", wordOwners},
                                     {"mirror_starts", remoteStarts},
                                     {"counts", counts},
                                     {"places", from},
                                     {"seen", seen}});
  std::vector<uint32_t> sizes(ranks.count());
  CommandQueue queue(device());
  if (!std::exchange(isSeenEmpty, false))
    queue.zero(seen);
  graphKernels.start(queue, primitives, variant, std::move(arguments));
  queue.download(counts, sizes);
  VYRE_TRY(queue.wait());

  Parts sent = partsOf(partition.ghostStarts, 1);
  for (size_t owner = 0; owner < sent.size(); ++owner)
    sent[owner].size = sizes[owner];
  VYRE_LET(carried, carry(legs, sent));
  if (!carried.here)
    return std::nullopt;
  return *to.slice(0, carried.here);
}

Status Exchange::State::sendFromGhosts(const AnyBuffer &values,
                                       const AnyBuffer &to, uint32_t each) {
  Leg leg{*values.slice(firstGhost() / each, ghostCount() / each), to};
  VYRE_TRY(carry({&leg, 1}, partsOf(partition.ghostStarts, each)));
  return {};
}

Status Exchange::State::sendToGhosts(std::string_view variant,
                                     const AnyBuffer &values, uint32_t each) {
  VYRE_TRY(requireSlots(values, each));
  VYRE_LET(packed, room("mirrors", values.type(), mirrors.size() / each));
  VYRE_TRY(graphKernels.launch(
      primitives, variant,
      {{"mirrors", mirrors}, {"values", values}, {"packed", packed}}));
  Leg leg{packed, *values.slice(firstGhost() / each, ghostCount() / each)};
  VYRE_TRY(carry({&leg, 1}, partsOf(mirrorStarts, each)));
  return {};
}

static Status checkPartition(const Partition &partition, const Ranks &ranks) {
  const auto &[rank, starts, ghostStarts, ghosts] = partition;
  auto startsWord = [](uint32_t slot) { return slot % 32 == 0; };
  if (rank == ranks.rank() && starts.size() == ranks.count() + 1 &&
      ghostStarts.size() == starts.size() && std::ranges::is_sorted(starts) &&
      std::ranges::is_sorted(ghostStarts) &&
      std::ranges::all_of(ghostStarts, startsWord) &&
      starts[rank + 1] - starts[rank] <= ghostStarts[0] &&
      ghostStarts.back() - ghostStarts[0] == ghosts.size())
    return {};
  return fail(invalid, "the partition of rank ", ranks.rank(),
              " is not laid out as Exchange.h says");
}

Result<Exchange> Exchange::plan(const Primitives &primitives,
                                const Ranks &ranks, Partition partition) {
  return ranks.together([&]() -> Result<Exchange> {
    VYRE_TRY(checkPartition(partition, ranks));
    std::vector<std::vector<uint32_t>> lists, starts;
    std::vector<uint32_t> wordOwners;
    for (auto [first, size] : partsOf(partition.ghostStarts, 1)) {
      std::span ghosts = std::span(partition.ghosts).subspan(first, size);
      wordOwners.insert(wordOwners.end(), size / 32, lists.size());
      lists.emplace_back(ghosts.begin(), ghosts.end());
    }
    VYRE_LET(wanted, deal(ranks, std::move(lists)));

    auto state = std::make_shared<State>(
        State{primitives, ranks, std::move(partition), {0}});
    uint64_t total = 0;
    for (const std::vector<uint32_t> &list : wanted) {
      starts.push_back({uint32_t(total)});
      state->mirrorStarts.push_back(total += list.size());
    }
    if (total > Csr::maxNodes)
      return fail(invalid, "the nodes of rank ", ranks.rank(), " have ", total,
                  " ghosts, past the limit of ", Csr::maxNodes,
                  "; use more ranks");
    VYRE_LET(theirs, deal(ranks, std::move(starts)));
    std::vector<uint32_t> remoteStarts(ranks.count());
    for (unsigned rank = 0; rank < ranks.count(); ++rank)
      remoteStarts[rank] = theirs[rank][0];

    const Device &device = primitives.device();
    for (auto [buffer, size] :
         {std::pair(&state->mirrors, uint32_t(total)),
          std::pair(&state->counts, ranks.count()),
          std::pair(&state->seen, state->partition.slotCount() / 32)}) {
      VYRE_LET(allocated, device.allocate<uint32_t>(size));
      *buffer = allocated;
    }
    for (unsigned rank = 0; rank < ranks.count(); ++rank)
      VYRE_TRY(state->mirrors.upload(wanted[rank], state->mirrorStarts[rank]));
    for (auto [buffer, values] :
         {std::pair(&state->ghostStarts, &state->partition.ghostStarts),
          std::pair(&state->wordOwners, &wordOwners),
          std::pair(&state->remoteStarts, &remoteStarts)}) {
      VYRE_LET(uploaded, device.upload(*values));
      *buffer = uploaded;
    }
    return Exchange(std::move(state));
  });
}

const Primitives &Exchange::primitives() const { return state->primitives; }
const Ranks &Exchange::ranks() const { return state->ranks; }
const Partition &Exchange::partition() const { return state->partition; }

static Status requireRoom(const DeviceQueue &queue, uint32_t needed) {
  if (queue.slots.size() >= needed)
    return {};
  return fail(invalid, "expected a queue with room for ", needed,
              " slots, found room for ", queue.slots.size());
}

Result<uint64_t> Exchange::combine(Combine how, const DeviceQueue &slots,
                                   const AnyBuffer &amounts,
                                   const AnyBuffer &values,
                                   const DeviceQueue &changed) const {
  return ranks().together([&]() -> Result<uint64_t> {
    VYRE_TRY(state->requireSlots(values, 1));
    VYRE_TRY(requireRoom(changed, partition().ownCount()));
    ScalarType type = values.type();
    VYRE_LET(from, state->room("ghosts", type, state->ghostCount()));
    VYRE_LET(to, state->room("mirrors", type, state->mirrors.size()));
    auto with = [&](std::vector<Argument> arguments) {
      arguments.insert(arguments.end(), {{"combine", uint32_t(how)},
                                         {"values", values},
                                         {"changed", changed.slots},
                                         {"changed_len", changed.length}});
      return arguments;
    };
    VYRE_LET(places, state->sendSparse(variantOf("exchange_pack", type),
                                       with({{"slots", slots.slots},
                                             {"slots_len", slots.length},
                                             {"amounts", amounts},
                                             {"packed", from}}),
                                       {{from, to}}));
    VYRE_TRY(graphKernels.launch(primitives(),
                                 variantOf("exchange_merge", type),
                                 with({{"seen", state->seen},
                                       {"mirrors", state->mirrors},
                                       {"places", places.value_or(Words())},
                                       {"packed", to}})));
    state->isSeenEmpty = true;
    VYRE_LET(count, changed.length.get(0));
    VYRE_LET(sums, ranks().sum({count}));
    return sums[0];
  });
}

Status Exchange::membersToOwners(const Words &bits, const DeviceQueue &added,
                                 const Buffer<uint64_t> &tags) const {
  return ranks().together([&]() -> Status {
    VYRE_TRY(state->requireSlots(bits, 32));
    VYRE_TRY(requireRoom(added, partition().slotCount()));
    VYRE_LET(to, state->roomForTags(tags));
    VYRE_LET(from, state->room("ghosts", tags.type(),
                               tags.empty() ? 0 : state->ghostCount()));
    VYRE_LET(places,
             state->sendSparse("exchange_pack.members",
                               {{"slots", added.slots},
                                {"slots_len", added.length},
                                {"tags", tags},
                                {"packed_tags", from}},
                               std::vector<Leg>(!tags.empty(), {from, to})));
    state->isSeenEmpty = true;
    if (!places)
      return {};
    return graphKernels.launch(primitives(), "exchange_merge.members",
                               {{"mirrors", state->mirrors},
                                {"places", *places},
                                {"values", bits},
                                {"slots", added.slots},
                                {"slots_len", added.length},
                                {"tags", tags},
                                {"packed_tags", to}});
  });
}

Status Exchange::bitsToOwners(const Words &bits,
                              const Buffer<uint64_t> &tags) const {
  return ranks().together([&]() -> Status {
    VYRE_TRY(state->requireSlots(bits, 32));
    VYRE_LET(packed,
             state->room("mirrors", bits.type(), state->mirrors.size() / 32));
    VYRE_LET(packedTags, state->roomForTags(tags));
    VYRE_TRY(state->sendFromGhosts(bits, packed, 32));
    if (!tags.empty())
      VYRE_TRY(state->sendFromGhosts(tags, packedTags, 1));
    return graphKernels.launch(primitives(), "exchange_merge.bits",
                               {{"mirrors", state->mirrors},
                                {"values", bits},
                                {"packed", packed},
                                {"tags", tags},
                                {"packed_tags", packedTags}});
  });
}

Status Exchange::toGhosts(const AnyBuffer &values) const {
  return ranks().together([&]() -> Status {
    if (sizeOf(values.type()) < 4)
      return fail(invalid, "expected values of 32 or 64 bits, found ",
                  nameOf(values.type()));
    return state->sendToGhosts(variantOf("exchange_gather", values.type()),
                               values, 1);
  });
}

Status Exchange::bitsToGhosts(const Words &bits) const {
  return ranks().together(
      [&] { return state->sendToGhosts("exchange_gather.bits", bits, 32); });
}

} // namespace vyre::rt
