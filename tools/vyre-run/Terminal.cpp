//===- Terminal.cpp - Text for people -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Terminal.h"

#include <cctype>
#include <iostream>

namespace vyre::run {

static std::string escapeControls(std::string_view text, bool keepsLines) {
  std::string safe;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    // U+0080 to U+009F are controls too.
    bool wide =
        byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    if (wide)
      byte = text[++i];
    if (wide ||
        (byte == '\n' ? !keepsLines : std::iscntrl(byte) && byte != '\t')) {
      constexpr const char *digits = "0123456789abcdef";
      safe += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
    } else {
      safe += char(byte);
    }
  }
  return safe;
}

std::string printable(std::string_view text) {
  return escapeControls(text, /*keepsLines=*/true);
}

std::string oneLine(std::string_view text) {
  return escapeControls(text, /*keepsLines=*/false);
}

static bool isTelling = true;

void stopTelling() { isTelling = false; }

void tell(std::string_view message) {
  if (isTelling)
    std::cerr << "vyre-run: " + printable(message) + '\n';
}

} // namespace vyre::run
