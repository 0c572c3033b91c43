//===- Checker.h - Races and reads of unwritten memory ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_SIMULATOR_CHECK_CHECKER_H
#define VYRE_SIMULATOR_CHECK_CHECKER_H

#include "simulator/Launch.h"
#include "simulator/check/Causality.h"

#include <unordered_map>

namespace vyre::rt::sim {

/// Global memory that a launch or a copy accessed.
struct Touch {
  uint64_t begin, end;
  bool writes;
  /// These are of a launch. Strong is atomic or volatile, for the whole device.
  bool isStrong = false;
  uint16_t thread = 0;
  uint32_t pc = 0;
  uint64_t block = 0;
};

/// It lives for one launch. `Streams` compares launches with each other.
class Checker {
public:
  explicit Checker(Launch &launch);

  void startBlock(const Block &block);
  /// One lane's access to global or shared memory, which is within bounds.
  void access(const Warp &warp, unsigned lane, const Instruction &in,
              uint64_t generic, const std::byte *host);
  void fence(const Warp &warp, Mask lanes, const Instruction &in);
  /// Enough of them to show each conflict with another launch.
  std::vector<Touch> globalAccesses() const;

  /// Tells each order of some synchronisation.
  template <typename... Parameters, typename... Arguments>
  void notify(void (Causality::*event)(Parameters...),
              const Arguments &...arguments) {
    for (Causality &order : orders)
      (order.*event)(arguments...);
  }

private:
  /// An access to one word.
  struct Record {
    uint64_t time, block;
    uint32_t pc;
    uint16_t thread;
    struct Kind {
      /// One bit for each byte of the word.
      uint8_t bytes : 4;
      /// Of each element of the access, if it is strong.
      uint8_t width : 4;
      Scope scope : 2;
      bool writes : 1;
      bool isNonCoherent : 1;
      uint8_t padding : 4;
      bool operator==(const Kind &) const = default;
    } kind;

    Epoch epoch() const { return {time, block, thread}; }
  };
  /// What is known of a word of four bytes.
  struct Cell {
    /// Oldest first.
    std::vector<Record> records;
    /// One for each of `orders`, or null.
    std::unique_ptr<std::array<Releases, 2>> releases;
  };
  /// The access that is being checked.
  struct Access {
    const Warp &warp;
    unsigned lane;
    const Instruction &in;
    uint64_t address;
    Record record;
  };
  static constexpr uint64_t pageWords = 256;
  using Page = std::array<Cell, pageWords>;

  static bool areMorallyStrong(const Record &a, const Record &b);
  Cell &globalCell(uint64_t address);
  void accessWord(Cell &cell, const Access &access, bool startsElement);
  /// Returns the bytes that this launch has written before.
  unsigned checkAndRecord(std::vector<Record> &records, const Access &access);
  bool isOrdered(const Causality &order, const std::vector<Record> &records,
                 size_t index, const Access &access) const;
  void evict(std::vector<Record> &records, const Access &access) const;
  void checkWritten(const Access &access, unsigned bytes) const;
  void noteNarrow(const Warp &warp, unsigned lane, const Instruction &in);
  [[noreturn]] void failRace(const std::vector<Record> &records, size_t index,
                             const Access &access) const;

  Launch &launch;
  /// The true order; then, if the kernel synchronises at a block's scope, the
  /// order as it would be at the device's. A race in the first alone is a scope
  /// that is too narrow.
  std::vector<Causality> orders;
  std::unordered_map<uint64_t, Page> pages;
  std::pair<uint64_t, Page *> lastPage{};
  /// By the block's slot.
  std::vector<std::vector<Cell>> sharedCells;
  /// By block, its latest synchronisation at a block's scope.
  std::unordered_map<uint64_t, std::pair<uint32_t, const Instruction *>>
      lastNarrow;
};

} // namespace vyre::rt::sim

#endif // VYRE_SIMULATOR_CHECK_CHECKER_H
