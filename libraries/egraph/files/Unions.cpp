//===- Unions.cpp - Files of classes to unite -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/EGraph/EGraphFile.h"

#include "io/Table.h"
#include "io/Text.h"
#include "libraries/egraph/host/ClassSet.h"

#include <unordered_map>

namespace vyre::rt::egraph {
using namespace detail;

Result<std::vector<ClassPair>> readUnions(const std::filesystem::path &path,
                                          const EGraphFile &file) try {
  std::unordered_map<std::string_view, ClassId> ids(file.classNames.size());
  for (ClassId id : ClassSet(file.snapshot.classes).ids())
    if (id < file.classNames.size())
      ids.emplace(file.classNames[id], id);
  std::string storage;
  auto find = [&](const Cell &cell) -> Result<ClassId> {
    // The blanks inside a cell's quotes may belong to the id.
    for (const Cell &spelling : {cell.verbatim(), cell})
      if (auto id = ids.find(spelling.unescaped(storage)); id != ids.end())
        return id->second;
    return fail(ErrorKind::BadInput, "the e-graph has no class ",
                quote(cell.unescaped(storage)));
  };
  auto parse = [&](Record record) -> Result<ClassPair> {
    VYRE_LET(left, find(record[0]));
    VYRE_LET(right, find(record[1]));
    return ClassPair{left, right};
  };
  TableShape shape{
      .content = "two class ids",
      .values = TableShape::Values::Names,
      .columns = {
          {"left lhs from source", "class eclass class1 eclass1", "id 1"},
          {"right rhs to target", "class eclass class2 eclass2", "id 2"}}};
  std::vector<ClassPair> pairs;
  VYRE_TRY(readTable(path, shape, parse, appendTo(pairs)));
  return pairs;
} catch (const std::bad_alloc &) {
  return outOfMemory(path);
}

} // namespace vyre::rt::egraph
