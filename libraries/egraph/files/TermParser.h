//===- TermParser.h - Reads s-expressions -----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_EGRAPH_FILES_TERMPARSER_H
#define VYRE_LIBRARIES_EGRAPH_FILES_TERMPARSER_H

#include "Vyre/Runtime/EGraph/Term.h"

namespace vyre::rt::detail {

/// A term as it was read. Its variables all have the number 0.
struct ParsedTerm {
  std::vector<egraph::Term::Node> nodes;
  /// Where each node starts.
  std::vector<size_t> places;
};

/// A cursor in a text whose lines end in '\n'.
class TermParser {
public:
  /// In `Lines` and `Rules`, a line's end outside brackets ends the item.
  enum class Content { OneTerm, Lines, Rules };

  TermParser(std::string_view text, std::string_view source, Content content)
      : text(text), source(source), content(content) {}

  /// Goes to the start of the next item, if there is one.
  bool nextItem();
  /// A whole item, which has no variables.
  Result<egraph::Term> parseGround();

protected:
  Result<ParsedTerm> parse(size_t maxSize);
  /// Passes white space and comments, and gives whether the item ends there.
  bool atEnd();
  bool take(std::string_view token);
  /// Outside the brackets of a rule, its punctuation ends a word.
  std::string_view wordAt(size_t first, bool isOutside) const;
  /// Takes what follows an opening quote.
  Result<std::string> parseQuoted();

  template <typename... Parts>
  tl::unexpected<Error> errorAt(size_t place, const Parts &...parts) const {
    return fail(ErrorKind::BadInput, describe(place), parts...);
  }
  tl::unexpected<Error> expected(std::string_view wanted);

  std::string_view text;
  size_t at = 0;

private:
  std::string describe(size_t place) const;
  size_t spaceAt(size_t place) const;
  bool passSpace(bool passesLines);
  Result<egraph::Term::Node> parseAtom(bool isInside, std::string_view wanted);

  std::string_view source;
  Content content;
  bool isInBrackets = false;
};

/// All of a file, with each line ended by '\n'.
Result<std::string> readLines(const std::filesystem::path &path,
                              size_t maxMebibytes);

} // namespace vyre::rt::detail

#endif // VYRE_LIBRARIES_EGRAPH_FILES_TERMPARSER_H
