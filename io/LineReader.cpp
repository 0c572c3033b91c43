//===- LineReader.cpp - A text file, line by line -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/LineReader.h"
#include "io/Text.h"

#include <algorithm>
#include <utility>

namespace vyre::rt::detail {

std::string displayName(const std::filesystem::path &path) {
  return path == "-" ? "<stdin>" : printable(path.native());
}

tl::unexpected<Error> outOfMemory(const std::filesystem::path &path) {
  return fail(ErrorKind::OutOfMemory, displayName(path),
              ": out of memory while reading the file");
}

LineReader::LineReader(ByteStream bytes, const std::filesystem::path &path,
                       Progress progress)
    : FileMessages(displayName(path)), bytes(std::move(bytes)), path(path),
      progress(std::move(progress)), buffer(padding) {}

Result<LineReader> LineReader::open(const std::filesystem::path &path,
                                    Progress progress, TextCheck check) {
  Result<ByteStream> bytes = ByteStream::open(path, progress);
  if (!bytes)
    return fail(bytes.error().kind, displayName(path),
                bytes.error().kind == ErrorKind::BadInput ? ":1: " : ": ",
                bytes.error().message);
  LineReader lines(std::move(*bytes), path, std::move(progress));
  VYRE_TRY(lines.checkIsText(check));
  return lines;
}

Status LineReader::restrictTo(ByteRange range) {
  Result<ByteStream> part = ByteStream::open(path, progress, range);
  if (!part)
    return fail(part.error().kind, placeOf(0), part.error().message);
  bytes = std::move(*part);
  start = filled = partial = skippedBytes = number = lastSkipped = 0;
  afterCarriageReturn = ended = false;
  return range.begin == 0 ? checkIsText(TextCheck::FirstLineOnly) : Status();
}

void LineReader::abandon() {
  ended = true;
  start = filled;
  partial = 0;
}

Status LineReader::checkIsText(TextCheck check) {
  constexpr size_t headBytes = 1024;
  peek(headBytes);
  std::string_view head(buffer.begin(), std::min(filled, headBytes));
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"))
    return errorAt(1, "the file is UTF-16; save it as UTF-8");
  if (check == TextCheck::FirstLineOnly)
    head = head.substr(0, head.find('\n'));
  uint64_t line = 1;
  for (char c : head) {
    if (isBinary(c))
      return errorAt(line, "expected text, found the byte ", quote({&c, 1}),
                     "; the file must be UTF-8, plain or compressed with gzip, "
                     "xz or zstd, and not in an archive");
    line += c == '\n';
  }
  if (head.starts_with(byteOrderMark))
    start = byteOrderMark.size();
  return {};
}

void LineReader::skip(std::string_view line) {
  if (lastSkipped + 1 != number)
    skippedBytes = 0;
  lastSkipped = number;
  if (isComment(line))
    lastComment = line.substr(0, 4096);
  skippedBytes += line.size() + 1;
  if (skippedBytes <= maxLineBytes || !state)
    return;
  state = error("blank lines and comments run on past the limit of ",
                maxLineBytes >> 20, " MiB");
  abandon();
}

std::string_view LineReader::peek(size_t size) {
  while (filled - partial - start < size && refill()) {
  }
  std::string_view text(buffer.begin() + start, filled - partial - start);
  // The cut must not depend on how a pipe happened to deliver the bytes.
  size_t last = text.find('\n', size - 1);
  return last == std::string_view::npos ? text : text.substr(0, last + 1);
}

bool LineReader::refill() {
  if (start > 0)
    std::memmove(buffer.begin(), buffer.begin() + start, filled - start);
  filled -= std::exchange(start, 0);
  while (!ended) {
    Result<std::string_view> block = bytes.read();
    if (!block) {
      stop(block.error());
      return false;
    }
    ended = block->empty();
    if (ended && partial == 0)
      return false;
    endsInsideLine = ended;
    size_t before = filled;
    append(ended ? "\n" : *block);
    std::string_view added(buffer.begin() + before, filled - before);
    if (partial + std::min(added.find('\n'), added.size()) > maxLineBytes) {
      filled = before;
      stop({ErrorKind::BadInput, "the line is longer than the limit of " +
                                     std::to_string(maxLineBytes >> 20) +
                                     " MiB"});
      return false;
    }
    if (size_t last = added.rfind('\n'); last != std::string_view::npos) {
      partial = added.size() - last - 1;
      return true;
    }
    partial += added.size();
  }
  return false;
}

void LineReader::append(std::string_view text) {
  buffer.extendTo(filled + text.size() + padding);
  if (std::exchange(afterCarriageReturn, text.back() == '\r') &&
      text.front() == '\n')
    text.remove_prefix(1);
  while (!text.empty()) {
    size_t size = std::min(text.find('\r'), text.size());
    std::memcpy(buffer.begin() + filled, text.data(), size);
    filled += size;
    text.remove_prefix(size);
    if (!text.empty()) {
      buffer[filled++] = '\n';
      text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    }
  }
}

void LineReader::stop(const Error &cause) {
  uint64_t unread =
      std::count(buffer.begin() + start, buffer.begin() + filled, '\n');
  state = fail(cause.kind, placeOf(number + unread + 1), cause.message);
  ended = true;
}

} // namespace vyre::rt::detail
