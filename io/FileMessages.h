//===- FileMessages.h - Errors and warnings about a file --------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_IO_FILEMESSAGES_H
#define VYRE_IO_FILEMESSAGES_H

#include "Vyre/Runtime/Error.h"
#include "Vyre/Runtime/Reading.h"

#include <vector>

namespace vyre::rt::detail {

class FileMessages {
public:
  explicit FileMessages(std::string name) : name(std::move(name)) {}

  /// Bad input at `line`, or in the file as a whole if that is 0.
  template <typename... Parts>
  tl::unexpected<Error> errorAt(uint64_t line, const Parts &...parts) const {
    return fail(ErrorKind::BadInput, placeOf(line), parts...);
  }
  template <typename... Parts>
  void warnAt(uint64_t line, const Parts &...parts) {
    warnings.push_back({line, errorAt(line, parts...).value().message});
  }

  std::vector<FileWarning> warnings;

protected:
  std::string placeOf(uint64_t line) const {
    return line ? name + ':' + std::to_string(line) + ": " : name + ": ";
  }

private:
  std::string name;
};

} // namespace vyre::rt::detail

#endif // VYRE_IO_FILEMESSAGES_H
