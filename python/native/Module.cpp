//===- Module.cpp - The extension module vyre._native ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It uses only Python's limited API, so that one build serves every version
// from 3.11 on, and nothing of NumPy's. vyre/_native.pyi lists its functions.
//
//===----------------------------------------------------------------------===//

#include "python/native/Memory.h"

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__native() try {
  using namespace vyre::python;
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "vyre._native",
                                   nullptr, -1};
  Object module = own(PyModule_Create(&definition));
  for (PyMethodDef *functions :
       {deviceFunctions, memoryFunctions, launchFunctions, graphFunctions,
        egraphFunctions})
    if (functions && PyModule_AddFunctions(module.get(), functions))
      return nullptr;
  addMemoryType(module.get());
  if (PyModule_AddStringConstant(module.get(), "version", VYRE_VERSION) ||
      PyModule_AddObjectRef(module.get(), "Handle",
                            reinterpret_cast<PyObject *>(&PyCapsule_Type)))
    return nullptr;
  return module.release();
} catch (const vyre::python::Raised &) {
  return nullptr;
}
