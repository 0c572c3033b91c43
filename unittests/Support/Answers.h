//===- Answers.h - The known answers of the test data -----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SUPPORT_ANSWERS_H
#define VYRE_UNITTESTS_SUPPORT_ANSWERS_H

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <vector>

namespace vyre::test {

/// A row's cells, by the heading of their column.
using Answer = std::map<std::string, std::string>;

/// The rows of the expected.tsv in `folder`. There is at least one.
inline std::vector<Answer> readAnswers(const std::filesystem::path &folder) {
  std::ifstream file(folder / "expected.tsv");
  std::string header;
  std::getline(file, header);
  std::vector<Answer> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream names(header), cells(line);
    Answer &row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');)
      std::getline(cells, row[name], '\t');
  }
  if (rows.empty())
    throw std::runtime_error("there are no answers in " + folder.string());
  return rows;
}

} // namespace vyre::test

#endif // VYRE_UNITTESTS_SUPPORT_ANSWERS_H
