//===- OutputFile.cpp - Files that appear whole or not at all -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/OutputFile.h"

#include "Vyre/Runtime/Support.h"

#include <cstdio>
#include <fcntl.h>
#include <optional>
#include <random>
#include <strings.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

namespace vyre::rt {
namespace fs = std::filesystem;
using namespace detail;

static auto cannotWrite(const fs::path &path, int code = errno) {
  return fail(ErrorKind::Io, path.string(),
              ": cannot write: ", describeErrno(code));
}

/// Renaming onto a link would replace it, not the file that it names.
static fs::path followLinks(fs::path path) {
  for (int hops = 0; hops < 40; ++hops) {
    std::error_code notALink;
    fs::path next = fs::read_symlink(path, notALink);
    if (notALink)
      break;
    path = path.parent_path() / next;
  }
  return path;
}

static fs::path folderOf(const fs::path &path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

static fs::path temporaryBeside(const fs::path &path) {
  return folderOf(path) / (".vyre-" + std::to_string(getpid()) + "-" +
                           std::to_string(std::random_device()()));
}

static int openNameless(const fs::path &target) {
  int file =
      open(folderOf(target).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (file >= 0 || errno != EOPNOTSUPP)
    return file;
  // Network file systems have no O_TMPFILE.
  SignalsHeld held;
  fs::path name = temporaryBeside(target);
  file = open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  if (file >= 0)
    unlink(name.c_str());
  return file;
}

/// Returns `errno` or 0. Only an O_TMPFILE can be linked; others are copied.
static int giveName(int file, const fs::path &name) {
  std::string self = "/proc/self/fd/" + std::to_string(file);
  if (!linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(),
              AT_SYMLINK_FOLLOW))
    return 0;
  int copy = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (copy < 0)
    return errno;
  off_t offset = 0;
  ssize_t sent = 0;
  do
    sent = sendfile(copy, file, &offset, 1 << 30);
  while (sent > 0);
  int code = sent < 0 ? errno : 0;
  return close(copy) ? errno : code;
}

/// The standard stream that is redirected to this file, or -1.
static int standardStreamOf(const struct stat &file) {
  struct stat stream;
  for (int number : {STDOUT_FILENO, STDERR_FILENO})
    if (!fstat(number, &stream) && stream.st_dev == file.st_dev &&
        stream.st_ino == file.st_ino)
      return number;
  return -1;
}

/// How a file of this name must start, if the name says that it is compressed.
static std::string_view magicOf(const fs::path &path) {
  constexpr std::pair<const char *, std::string_view> formats[] = {
      {".gz", "\x1f\x8b"},
      {".tgz", "\x1f\x8b"},
      {".bz2", "BZh"},
      {".lz4", "\x04\x22\x4d\x18"},
      {".7z", "7z"},
      {".zip", "PK"},
      {".npz", "PK"},
      {".xz", "\xfd\x37zXZ"},
      {".zst", "\x28\xb5\x2f\xfd"},
      {".zstd", "\x28\xb5\x2f\xfd"}};
  for (auto [extension, magic] : formats)
    if (!strcasecmp(path.extension().c_str(), extension))
      return magic;
  return {};
}

static auto notCompressed(const fs::path &path) {
  return fail(ErrorKind::InvalidArgument, path.string(),
              ": the output is not compressed; leave out '",
              path.extension().string(), "', and compress the file afterwards");
}

struct OutputFile::Impl {
  ~Impl() {
    if (stream)
      std::fclose(stream);
  }
  fs::path path;
  /// What `commit` replaces; empty when writing directly.
  fs::path target;
  std::FILE *stream = nullptr;
  bool isStandardOutput = false;
  int firstError = 0;
  /// How the content must start, and as many of its first bytes.
  std::string_view magic;
  std::string start;
};

OutputFile::OutputFile(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
OutputFile::OutputFile(OutputFile &&) noexcept = default;
OutputFile &OutputFile::operator=(OutputFile &&) noexcept = default;
OutputFile::~OutputFile() = default;

Result<OutputFile> OutputFile::create(const fs::path &path) {
  auto impl = std::make_unique<Impl>();
  impl->path = path;
  struct stat old;
  bool exists = !stat(path.c_str(), &old);
  if (!exists && (errno != ENOENT || !path.has_filename()))
    return cannotWrite(path);

  int standard = path == "-" ? STDOUT_FILENO
                 : exists    ? standardStreamOf(old)
                             : -1;
  impl->isStandardOutput = standard == STDOUT_FILENO;
  int file = -1;
  if (standard >= 0) {
    file = fcntl(standard, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(old.st_mode)) {
    file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || !access(path.c_str(), W_OK)) {
    impl->target = followLinks(path);
    impl->magic = magicOf(path);
    file = openNameless(impl->target);
  }
  if (file < 0)
    return cannotWrite(path);
  impl->stream = fdopen(file, "w");
  if (!impl->stream) {
    close(file);
    return cannotWrite(path, ENOMEM);
  }
  return OutputFile(std::move(impl));
}

bool OutputFile::isStandardOutput() const { return impl->isStandardOutput; }

void OutputFile::write(std::string_view bytes) {
  if (size_t missing = impl->magic.size() - impl->start.size())
    impl->start += bytes.substr(0, missing);
  if (!impl->firstError && !bytes.empty() &&
      std::fwrite(bytes.data(), 1, bytes.size(), impl->stream) != bytes.size())
    impl->firstError = errno;
}

Status OutputFile::flush() {
  if (impl->firstError)
    return cannotWrite(impl->path, impl->firstError);
  if (std::fflush(impl->stream))
    return cannotWrite(impl->path);
  return {};
}

Status OutputFile::commit() {
  VYRE_TRY(flush());
  if (impl->start != impl->magic)
    return notCompressed(impl->path);
  if (impl->target.empty())
    return {};

  // A link cannot replace a file, so for a moment there is a second name.
  SignalsHeld held;
  fs::path name = temporaryBeside(impl->target);
  int code = giveName(fileno(impl->stream), name);
  if (struct stat old; !code && !stat(impl->target.c_str(), &old))
    chmod(name.c_str(), old.st_mode & 0777);
  if (!code && std::rename(name.c_str(), impl->target.c_str()))
    code = errno;
  if (!code)
    return {};
  unlink(name.c_str());
  return cannotWrite(impl->path, code);
}

Status commitAll(std::span<OutputFile> files) {
  for (OutputFile &file : files)
    VYRE_TRY(file.flush());
  SignalsHeld held;
  for (OutputFile &file : files)
    VYRE_TRY(file.commit());
  return {};
}

Status writeFile(const fs::path &path, std::string_view bytes) {
  VYRE_LET(file, OutputFile::create(path));
  file.write(bytes);
  return file.commit();
}

namespace {
/// Tells files apart, whatever they are called.
struct Identity {
  dev_t device;
  ino_t inode;
  /// Empty, unless the file is yet to be made in the folder `inode`.
  fs::path name;
  bool isRegular;

  bool operator==(const Identity &) const = default;
};
} // namespace

/// Terminals and /dev/null have none, since sharing them loses nothing.
static std::optional<Identity> identify(const fs::path &path, int standard) {
  struct stat file;
  if (!(path == "-" ? fstat(standard, &file) : stat(path.c_str(), &file))) {
    if (S_ISCHR(file.st_mode))
      return std::nullopt;
    return Identity{file.st_dev, file.st_ino, {}, S_ISREG(file.st_mode)};
  }
  fs::path target = followLinks(path);
  if (path.empty() || stat(folderOf(target).c_str(), &file))
    return std::nullopt;
  return Identity{file.st_dev, file.st_ino, target.filename(), false};
}

Status checkOutputs(std::span<const fs::path> outputs,
                    std::span<const fs::path> inputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!magicOf(outputs[i]).empty())
      return notCompressed(outputs[i]);
    std::optional<Identity> output = identify(outputs[i], STDOUT_FILENO);
    if (!output)
      continue;
    for (const fs::path &input : inputs)
      if (output->isRegular && output == identify(input, STDIN_FILENO))
        return fail(ErrorKind::InvalidArgument, outputs[i].string(),
                    ": the output would replace an input, '", input.string(),
                    "'; name another file");
    for (const fs::path &other : outputs.first(i))
      if (output == identify(other, STDOUT_FILENO))
        return fail(ErrorKind::InvalidArgument, outputs[i].string(),
                    ": another output, '", other.string(),
                    "', goes to the same file; give each its own");
  }
  return {};
}

} // namespace vyre::rt
