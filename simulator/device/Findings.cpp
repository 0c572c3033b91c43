//===- Findings.cpp - The simulator's findings in a program's terms -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/device/Findings.h"

namespace vyre::rt::detail {

/// The PTX may name a file with a directory before it.
static SourcePlace withRegion(const SourcePlace &place, const Kernel &kernel) {
  for (const SourcePlace &known : kernel.places)
    if (known.line == place.line && known.column == place.column &&
        (known.file == place.file || place.file.ends_with('/' + known.file)))
      return known;
  return place;
}

/// An address out of bounds is told relative to the nearest buffer.
static std::string describeAddress(uint64_t address,
                                   std::span<const BoundBuffer> buffers) {
  const BoundBuffer *nearest = nullptr;
  uint64_t least = UINT64_MAX;
  for (const BoundBuffer &buffer : buffers) {
    uint64_t distance = address < buffer.address  ? buffer.address - address
                        : address >= buffer.end() ? address - buffer.end() + 1
                                                  : 0;
    if (distance < least) {
      least = distance;
      nearest = &buffer;
    }
  }
  if (!nearest)
    return "";
  std::ostringstream text;
  text << "element "
       << int64_t(address - nearest->address) / int64_t(sizeOf(nearest->type))
       << " of " << nearest->role << " '" << nearest->name << "'";
  if (least)
    text << " (the nearest buffer, of length " << nearest->length << ")";
  return text.str() + ": ";
}

/// A `vyre.alloc` has no name, and its symbol in the PTX means nothing to
/// users.
static std::string withoutSharedSymbol(std::string message) {
  constexpr std::string_view opening = "shared variable '";
  if (size_t first = message.find(opening); first != std::string::npos) {
    size_t last = message.find('\'', first + opening.size());
    message.replace(first, last + 1 - first, "a workgroup buffer");
  }
  return message;
}

std::string describeFindings(std::span<const sim::Finding> findings,
                             const Kernel &kernel,
                             std::span<const BoundBuffer> buffers) {
  std::ostringstream text;
  for (const sim::Finding &finding : findings) {
    if (&finding != findings.data())
      text << '\n';
    if (finding.address)
      text << describeAddress(finding.address, buffers);
    text << withoutSharedSymbol(finding.message);
    for (const sim::Finding::Party &party : finding.parties) {
      text << "\n  " << party.action;
      if (party.place.file.empty())
        text << " at line " << party.ptxLine << " of the PTX";
      else
        text << describe(withRegion(party.place, kernel));
    }
  }
  return text.str();
}

} // namespace vyre::rt::detail
