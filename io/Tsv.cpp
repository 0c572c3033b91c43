//===- Tsv.cpp - Cells of tab-separated files -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Tsv.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

std::string vyre::run::tsvCell(std::string text) {
  auto endsCell = [](char c) { return c == '\t' || c == '\n' || c == '\r'; };
  if (!text.starts_with('"') && std::ranges::none_of(text, endsCell))
    return text;
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}
