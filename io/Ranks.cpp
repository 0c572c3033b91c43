//===- Ranks.cpp - Processes that share a job -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ranks.h"

#include <algorithm>
#include <utility>

namespace vyre::rt {

/// All that a failure needs is here, since memory may have run out by then.
struct Ranks::State {
  explicit State(std::shared_ptr<Transport> given)
      : transport(std::move(given)), sent(transport->count),
        received(transport->count), sentParts(transport->count),
        receivedParts(transport->count) {}

  /// Swaps the notices, and then the message of the first rank that failed.
  void swapNotices();

  std::shared_ptr<Transport> transport;
  std::vector<Notice> sent, received;
  std::vector<Transport::Part> sentParts, receivedParts;
  std::array<char, 8192> ownMessage, message;
  /// What all ranks know of, until the outermost `together` ends.
  std::optional<Error> failure;
  unsigned depth = 0;
  Traffic traffic;
};

void Ranks::State::swapNotices() {
  transport->swapBlocks(sent.data(), received.data(), sizeof(Notice));
  ++traffic.notices;
  auto first = std::ranges::find_if(received, &Notice::failure);
  if (first == received.end())
    return;
  unsigned culprit = first - received.begin();
  std::ranges::fill(
      sentParts,
      Transport::Part{0, culprit == transport->rank ? first->size : 0});
  std::ranges::fill(receivedParts, Transport::Part());
  receivedParts[culprit].size = first->size;
  transport->swapParts(ownMessage.data(), sentParts, message.data(),
                       receivedParts);

  auto kind = ErrorKind(first->failure - 1);
  // These are about the job. The others are about one rank and its device.
  bool isGeneral = kind == ErrorKind::Io || kind == ErrorKind::BadInput ||
                   kind == ErrorKind::InvalidArgument || transport->count == 1;
  failure = detail::catchOutOfMemory([&]() -> Status {
              std::string_view text(message.data(), first->size);
              return isGeneral ? fail(kind, text)
                               : fail(kind, "rank ", culprit, ": ", text);
            }).error();
}

Ranks::Ranks(std::shared_ptr<Transport> transport)
    : state(std::make_shared<State>(std::move(transport))) {}

const Transport &Ranks::transport() const { return *state->transport; }

Traffic Ranks::traffic() const { return state->traffic; }

void Ranks::enter() const { ++state->depth; }

Status Ranks::leave(const Error *error) const {
  if (--state->depth > 0)
    return {};
  if (!state->failure) {
    Notice notice;
    if (error)
      notice = {uint64_t(error->kind) + 1,
                error->message.copy(state->ownMessage.data(),
                                    state->ownMessage.size())};
    std::ranges::fill(state->sent, notice);
    state->swapNotices();
  }
  if (std::optional<Error> failure = std::exchange(state->failure, {}))
    return tl::make_unexpected(std::move(*failure));
  return {};
}

Result<std::span<const Ranks::Notice>>
Ranks::announce(std::span<const Transport::Part> sent,
                const Tally &tally) const {
  if (!state->failure) {
    for (unsigned to = 0; to < count(); ++to)
      state->sent[to] = {0, sent.empty() ? 0 : sent[to].size, tally};
    state->swapNotices();
  }
  if (!state->failure)
    return state->received;
  return tl::make_unexpected(state->depth ? *state->failure
                                          : *std::exchange(state->failure, {}));
}

Result<Ranks::Tally> Ranks::sum(const Tally &own) const {
  VYRE_LET(notices, announce({}, own));
  Tally sums{};
  for (const Notice &notice : notices)
    std::ranges::transform(sums, notice.tally, sums.begin(), std::plus());
  return sums;
}

void Ranks::move(const void *from, std::span<const Transport::Part> sent,
                 void *to, std::span<const Transport::Part> received) const {
  state->transport->swapParts(from, sent, to, received);
  for (unsigned other = 0; other < count(); ++other)
    if (other != rank() && sent[other].size) {
      state->traffic.bytes += sent[other].size;
      ++state->traffic.messages;
    }
}

} // namespace vyre::rt
