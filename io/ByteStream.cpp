//===- ByteStream.cpp - A file's bytes, decompressed ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/ByteStream.h"
#include "io/Worker.h"

#include <archive.h>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>
#include <zlib.h>

namespace vyre::rt::detail {

static tl::unexpected<Error> cannotRead(int number) {
  return fail(ErrorKind::Io, "cannot read the file: ",
              std::generic_category().message(number));
}

static tl::unexpected<Error> cannotDecompress(bool isOutOfMemory,
                                              const char *cause) {
  if (isOutOfMemory)
    return fail(ErrorKind::OutOfMemory, "out of memory while decompressing");
  return fail(ErrorKind::BadInput,
              "the compressed stream is cut short or damaged",
              cause ? " (" + std::string(cause) + ")" : "");
}

namespace {
struct Descriptor {
  int number = -1;
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }
};

/// gzip is left to zlib, since libarchive skips its checksums.
struct Gzip : z_stream {
  Gzip() : z_stream() { status = inflateInit2(this, MAX_WBITS + 16); }
  Gzip(const Gzip &) = delete;
  ~Gzip() { inflateEnd(this); }

  int status;
  std::array<char, size_t{128} << 10> text;
};
} // namespace

struct ByteStream::State {
  Descriptor file;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader{
      archive_read_new(), archive_read_free};
  Progress progress;
  uint64_t done = 0;
  uint64_t total = 0;
  /// The most bytes to read.
  uint64_t limit = UINT64_MAX;
  int readError = 0;
  bool ended = false;
  bool isFirstBlock = true;
  std::unique_ptr<Gzip> gzip;
  std::array<char, size_t{128} << 10> block;

  struct Chunk {
    std::string text;
    /// What ended the stream after `text`, if it was not its end.
    Status status;
    uint64_t done = 0;
    bool isLast = false;
  };
  Chunk current, coming;
  /// Fills `coming`, and meanwhile owns all else but `current`.
  Worker worker;
  bool readsAhead = false;

  Result<std::string_view> unpack();
  Result<std::string_view> decompress();
  void fill(Chunk &chunk);

  static la_ssize_t readBlock(archive *, void *self, const void **bytes) {
    State &state = *static_cast<State *>(self);
    ssize_t size = 0;
    do
      size = ::read(
          state.file.number, state.block.data(),
          std::min<uint64_t>(state.block.size(), state.limit - state.done));
    while (size < 0 && errno == EINTR);
    if (size < 0) {
      state.readError = errno;
      return ARCHIVE_FATAL;
    }
    state.done += size;
    *bytes = state.block.data();
    return size;
  }

  tl::unexpected<Error> failure() const {
    if (readError)
      return cannotRead(readError);
    return cannotDecompress(archive_errno(reader.get()) == ENOMEM,
                            archive_error_string(reader.get()));
  }
};

ByteStream::ByteStream(std::unique_ptr<State> state)
    : state(std::move(state)) {}
ByteStream::ByteStream(ByteStream &&) noexcept = default;
ByteStream &ByteStream::operator=(ByteStream &&) noexcept = default;
ByteStream::~ByteStream() = default;

Result<ByteStream> ByteStream::open(const std::filesystem::path &path,
                                    Progress progress,
                                    std::optional<ByteRange> range) {
  auto state = std::make_unique<State>();
  archive *reader = state->reader.get();
  if (!reader)
    throw std::bad_alloc();
  state->progress = std::move(progress);
  int &file = state->file.number;
  file = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                     : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat info{};
  if (file < 0 || fstat(file, &info) != 0)
    return cannotRead(errno);
  if (S_ISREG(info.st_mode))
    state->total = info.st_size;

  if (range) {
    if (lseek(file, off_t(range->begin), SEEK_SET) < 0)
      return cannotRead(errno);
    state->total = state->limit = range->end - range->begin;
    state->isFirstBlock = false;
  } else {
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
  }
  archive_read_support_format_raw(reader);
  archive_read_support_format_empty(reader);
  if (archive_read_open(reader, state.get(), nullptr, State::readBlock,
                        nullptr) != ARCHIVE_OK)
    return state->failure();
  archive_entry *entry = nullptr;
  int status = archive_read_next_header(reader, &entry);
  if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
    return state->failure();
  state->ended = status == ARCHIVE_EOF;
  return ByteStream(std::move(state));
}

/// The next bytes from libarchive; empty at the end.
Result<std::string_view> ByteStream::State::unpack() {
  const void *bytes = nullptr;
  size_t size = 0;
  while (size == 0 && !ended) {
    la_int64_t offset = 0;
    int status = archive_read_data_block(reader.get(), &bytes, &size, &offset);
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
      return failure();
    ended = status == ARCHIVE_EOF;
  }
  if (!ended)
    return std::string_view(static_cast<const char *>(bytes), size);
  // Frees the decoder's window before the caller builds its result.
  reader.reset();
  return std::string_view();
}

/// The next bytes; empty at the end.
Result<std::string_view> ByteStream::State::decompress() {
  while (true) {
    if (!gzip || gzip->avail_in == 0) {
      VYRE_LET(bytes, unpack());
      if (std::exchange(isFirstBlock, false) && bytes.starts_with("\x1f\x8b"))
        gzip = std::make_unique<Gzip>();
      if (!gzip || (bytes.empty() && gzip->status == Z_STREAM_END))
        return bytes;
      gzip->next_in =
          reinterpret_cast<Bytef *>(const_cast<char *>(bytes.data()));
      gzip->avail_in = bytes.size();
    }
    // A file may join several members.
    if (gzip->status == Z_STREAM_END)
      gzip->status = inflateReset(gzip.get());
    gzip->next_out = reinterpret_cast<Bytef *>(gzip->text.data());
    gzip->avail_out = gzip->text.size();
    if (gzip->status == Z_OK)
      gzip->status = inflate(gzip.get(), Z_NO_FLUSH);
    if (gzip->status != Z_OK && gzip->status != Z_STREAM_END)
      return cannotDecompress(gzip->status == Z_MEM_ERROR, gzip->msg);
    if (size_t size = gzip->text.size() - gzip->avail_out)
      return std::string_view(gzip->text.data(), size);
  }
}

void ByteStream::State::fill(Chunk &chunk) {
  // A pipe may stall, so what it gave is passed on at once.
  size_t wanted = total ? size_t{1} << 20 : 1;
  chunk.text.clear();
  while (chunk.text.size() < wanted && !chunk.isLast) {
    Result<std::string_view> text = decompress();
    chunk.isLast = !text || text->empty();
    if (text)
      chunk.text += *text;
    else
      chunk.status = tl::make_unexpected(text.error());
  }
  chunk.done = done;
}

Result<std::string_view> ByteStream::read() {
  State::Chunk &chunk = state->current;
  if (chunk.isLast) {
    chunk.text.clear();
  } else if (state->readsAhead) {
    state->worker.wait();
    std::swap(chunk, state->coming);
  } else {
    state->fill(chunk);
  }
  // Reading ahead in a stalled pipe would hold up an error.
  state->readsAhead = !chunk.isLast && state->total;
  if (state->readsAhead)
    state->worker.start([&state = *state] { state.fill(state.coming); });
  if (state->progress)
    state->progress(chunk.done, state->total);
  if (chunk.text.empty())
    VYRE_TRY(Status(chunk.status));
  return std::string_view(chunk.text);
}

} // namespace vyre::rt::detail
