//===- NpyFuzzer.cpp - Fuzzes the readers of arrays -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "io/Npy.h"

#include <cstdlib>

using namespace vyre;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string input(reinterpret_cast<const char *>(data), size);
  std::istringstream stream(input);
  rt::Result<run::Array> array = run::parseNpy(stream);
  if (array && !input.ends_with(array->bytes))
    std::abort();
  if (!array && size)
    array = run::parseArray(
        input.substr(1), rt::ScalarType(data[0] % rt::scalarTypeNames.size()));

  // What is printed reads back as the same.
  for (size_t i = 0; array && i < array->size(); ++i) {
    std::string text = run::formatElement(*array, i);
    rt::Result<run::Array> again = run::parseArray(text, array->type);
    if (!again || run::formatElement(*again, 0) != text)
      std::abort();
  }
  return 0;
}
