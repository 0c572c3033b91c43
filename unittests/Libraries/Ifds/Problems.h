//===- Problems.h - Problems for the tests ----------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_LIBRARIES_IFDS_PROBLEMS_H
#define VYRE_UNITTESTS_LIBRARIES_IFDS_PROBLEMS_H

#include "Libraries/Ifds/Reference.h"
#include "Vyre/Runtime/Ifds/Files.h"

#include <nlohmann/json.hpp>

namespace vyre::test {

/// A file in memory, which child processes find at the same path.
class TextFile {
public:
  explicit TextFile(std::string_view text);
  TextFile(const TextFile &) = delete;
  ~TextFile();

  std::filesystem::path path() const;

private:
  int descriptor;
};

rt::ifds::Problem parseProblem(const nlohmann::json &problem);

rt::ifds::Supergraph uploadTo(const Target &target,
                              const rt::ifds::LabelledGraph &graph);
rt::ifds::Supergraph explodeOn(const Target &target,
                               const rt::ifds::Problem &problem);

/// It has recursion, several exits and entries, shared sites, duplicates, and
/// rows out of range.
nlohmann::json makeProblem(Random &random, uint32_t procs, uint32_t maxBlocks,
                           uint32_t maxFacts);

} // namespace vyre::test

#endif // VYRE_UNITTESTS_LIBRARIES_IFDS_PROBLEMS_H
