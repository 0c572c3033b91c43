//===- LineReader.h - A text file, line by line -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_LINEREADER_H
#define VYRE_IO_LINEREADER_H

#include "io/ByteStream.h"
#include "io/FileMessages.h"
#include "io/PagedArray.h"

#include <cstring>
#include <vector>

namespace vyre::rt::detail {

/// Splits a file at LF, CRLF and CR, and words the messages about it.
///
/// When reading fails the lines just end, so check `status` after the last one
/// and prefer its error to any that the missing lines caused.
class LineReader : public FileMessages {
public:
  /// The limit on a line, and on a run of lines without data.
  static constexpr size_t maxLineBytes = size_t{64} << 20;
  /// Each line is followed by '\n', and by at least this many readable bytes.
  static constexpr size_t padding = 8;

  /// Where a control character shows that a file is no text.
  enum class TextCheck { FirstLines, FirstLineOnly };

  static Result<LineReader> open(const std::filesystem::path &path,
                                 Progress progress = {},
                                 TextCheck check = TextCheck::FirstLines);

  /// The next line without its end, valid until the next `next` or `peek`.
  bool next(std::string_view &line) {
    const char *first = buffer.begin() + start;
    const void *last = std::memchr(first, '\n', filled - start);
    if (!last)
      return refill() && next(line);
    line = {first, static_cast<const char *>(last)};
    start += line.size() + 1;
    ++number;
    return true;
  }

  /// The next line that `isSkipped` is false for; those before it are skipped.
  bool nextUnless(std::string_view &line, auto isSkipped) {
    for (; next(line); skip(line))
      if (!isSkipped(line))
        return true;
    return false;
  }

  /// Makes the line that `next` just gave the next one again.
  void putBack(std::string_view line) {
    start -= line.size() + 1;
    --number;
  }

  /// Counts the line that `next` just gave as one without data. An endless run
  /// of those ends the reading.
  void skip(std::string_view line);

  /// The coming whole lines, with their ends: those in about `bytes` bytes, and
  /// at least one unless the file is over.
  std::string_view peek(size_t bytes);

  /// Goes on with the lines in `range` alone, and counts them from 1.
  Status restrictTo(ByteRange range);
  /// Ends the lines here.
  void abandon();

  /// Of the last line given, counted from 1.
  uint64_t lineNumber() const { return number; }
  Status status() const { return state; }

  template <typename... Parts>
  tl::unexpected<Error> error(const Parts &...parts) const {
    return errorAt(number, parts...);
  }

  /// The start of the last comment that was skipped, which may be a header.
  std::string lastComment;
  /// Whether the file has ended, and its last line has no end.
  bool endsInsideLine = false;

private:
  LineReader(ByteStream bytes, const std::filesystem::path &path,
             Progress progress);
  Status checkIsText(TextCheck check);
  /// Reads on until one more line is whole; false if none came.
  bool refill();
  void append(std::string_view text);
  void stop(const Error &cause);

  ByteStream bytes;
  std::filesystem::path path;
  Progress progress;
  /// The unread text, from `start` to `filled`, with every line end as '\n'.
  PagedArray<char> buffer;
  size_t start = 0;
  size_t filled = 0;
  /// The bytes after the last line end in `buffer`.
  size_t partial = 0;
  bool afterCarriageReturn = false;
  bool ended = false;
  uint64_t number = 0;
  uint64_t lastSkipped = 0;
  size_t skippedBytes = 0;
  Status state;
};

/// How messages call the file at `path`.
std::string displayName(const std::filesystem::path &path);

/// What a `std::bad_alloc` while reading `path` becomes.
tl::unexpected<Error> outOfMemory(const std::filesystem::path &path);

} // namespace vyre::rt::detail

#endif // VYRE_IO_LINEREADER_H
