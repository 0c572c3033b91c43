//===- JsonReader.h - Reads a large JSON file in one pass -------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   VYRE_LET(json, JsonReader::open(path));
//   VYRE_TRY(json.object([&](std::string_view key) -> Status {
//     if (key != "size")
//       return {};
//     VYRE_LET(size, json.natural());
//     return size < 10 ? Status() : json.error("the size is too large");
//   }));
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_IO_JSONREADER_H
#define VYRE_IO_JSONREADER_H

#include "io/ByteStream.h"

namespace vyre::rt::detail {

/// A cursor that starts at the document's root, which is an object or an array.
/// Each value can be read once; one that is not read is skipped, and then
/// checked only for balance. Errors start with `file:line:column: `. Views last
/// as long as the reader. It throws `std::bad_alloc`.
class JsonReader {
public:
  static constexpr size_t maxBytes = size_t{1} << 30;

  enum class Type { Object, Array, String, Number, Boolean, Null };

  /// The file may be compressed, and the path "-" is standard input.
  static Result<JsonReader> open(const std::filesystem::path &path,
                                 Progress progress = {});
  /// `name` is for messages.
  static Result<JsonReader> fromText(std::string text, std::string name);
  JsonReader(JsonReader &&) noexcept;
  ~JsonReader();

  /// Calls `Status visit(key)` with the cursor at each member's value.
  template <typename Visit>
  Status object(Visit visit) {
    return members(&visit, [](void *visit, std::string_view key) -> Status {
      return (*static_cast<Visit *>(visit))(key);
    });
  }
  /// Calls `Status visit()` with the cursor at each element.
  template <typename Visit>
  Status array(Visit visit) {
    return elements(&visit, [](void *visit, std::string_view) -> Status {
      return (*static_cast<Visit *>(visit))();
    });
  }

  /// Does not read the value.
  Result<Type> type();
  Result<std::string_view> string();
  /// Finite.
  Result<double> number();
  /// A whole number from 0 to `max`; `2.0` is one.
  Result<uint64_t> natural(uint64_t max = UINT64_MAX);
  Result<bool> boolean();
  /// Any value, as compact JSON.
  Result<std::string> raw();

  /// Where the value that the cursor last came to starts.
  uint32_t offset() const;
  /// As messages show it.
  const std::string &name() const;

  template <typename... Parts>
  tl::unexpected<Error> errorAt(uint32_t offset, const Parts &...parts) const {
    return fail(ErrorKind::BadInput, placeOf(offset), parts...);
  }
  template <typename... Parts>
  tl::unexpected<Error> error(const Parts &...parts) const {
    return errorAt(offset(), parts...);
  }
  /// Says what the value at the cursor is instead of `wanted`.
  tl::unexpected<Error> expected(std::string_view wanted) const;

private:
  struct State;
  using Visitor = Status (*)(void *, std::string_view);

  explicit JsonReader(std::unique_ptr<State> state);
  Status members(void *context, Visitor visit);
  Status elements(void *context, Visitor visit);
  Status checkEnd(uint32_t start);
  tl::unexpected<Error> malformed(std::string_view otherwise) const;
  std::string placeOf(uint32_t offset) const;

  std::unique_ptr<State> state;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_JSONREADER_H
