//===- Fields.h - Rows of numbers and labels --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_FILES_FIELDS_H
#define VYRE_LIBRARIES_IFDS_FILES_FIELDS_H

#include "Vyre/Runtime/Ifds/Files.h"
#include "io/LineReader.h"

#include <algorithm>

namespace vyre::rt::ifds::detail {

using Fields = std::vector<std::string_view>;

/// No field holds a separator, a quote or a bracket, so any run of those ends
/// one. A comment ends the row.
void splitFields(std::string_view row, Fields &fields);

/// A row of words before the data.
struct Heading {
  std::string line;
  uint64_t number = 0;
  /// Its fields, in lower case.
  std::vector<std::string> words;

  bool names(std::string_view column) const {
    return std::ranges::count(words, column);
  }
};

/// The rows of a file that hold data.
class RowReader {
public:
  static Result<RowReader> open(const std::filesystem::path &path,
                                const ReadOptions &options);

  /// False at the end; then check `lines.status()`.
  bool next();

  /// Refuses a `heading` that may as well be a row with a slip in it.
  tl::unexpected<Error> refuse(const Heading &heading,
                               std::string_view expected) const;

  rt::detail::LineReader lines;
  std::string_view line;
  Fields fields;
  std::vector<Heading> headings;

private:
  RowReader(rt::detail::LineReader lines, const ReadOptions &options)
      : lines(std::move(lines)), options(options) {}
  bool isHeading();

  const ReadOptions &options;
  bool hasData = false;
};

} // namespace vyre::rt::ifds::detail

#endif // VYRE_LIBRARIES_IFDS_FILES_FIELDS_H
