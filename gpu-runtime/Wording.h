//===- Wording.h - Findings and symbols, for people -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_GPU_RUNTIME_WORDING_H
#define VYRE_GPU_RUNTIME_WORDING_H

#include "Vyre/Runtime/Sim/Simulator.h"

namespace vyre::rt {

/// A symbol that is not of C++ stays as it is.
std::string demangle(const std::string &symbol);
/// Such as "ns::scale<float>", without the result and the parameters.
std::string kernelName(const std::string &symbol);
/// Such as "float const*". Empty unless the symbol is of C++.
std::vector<std::string> parameterTypes(const std::string &symbol);

/// Demangles the symbols that `text` quotes, and shortens the paths in it that
/// lie under the working directory.
std::string forPeople(std::string text);

/// Its message, and an indented line for each of its parties. `ptxFile` may be
/// empty.
std::string describeFinding(const sim::Finding &finding,
                            const std::string &ptxFile);

} // namespace vyre::rt

#endif // VYRE_GPU_RUNTIME_WORDING_H
