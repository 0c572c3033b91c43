//===- Files.h - For tests that read or write files -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SUPPORT_FILES_H
#define VYRE_UNITTESTS_SUPPORT_FILES_H

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <sstream>

namespace vyre::test {

inline std::string contentOf(const std::filesystem::path &path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

/// A fixture with an empty folder of its own.
class InFolder : public testing::Test {
protected:
  InFolder() {
    std::string pattern = testing::TempDir() + "vyre-XXXXXX";
    if (!mkdtemp(pattern.data()))
      throw std::runtime_error("cannot make " + pattern);
    folder = pattern;
  }
  ~InFolder() override { std::filesystem::remove_all(folder); }

  std::filesystem::path write(std::string_view content,
                              std::string_view name) const {
    // Overwriting in place makes some file systems flush.
    std::filesystem::remove(folder / name);
    std::ofstream(folder / name, std::ios::binary) << content;
    return folder / name;
  }

  /// Sorted.
  std::vector<std::string> fileNames() const {
    std::vector<std::string> names;
    for (const auto &entry : std::filesystem::directory_iterator(folder))
      names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  }

  std::filesystem::path folder;
};

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SUPPORT_FILES_H
