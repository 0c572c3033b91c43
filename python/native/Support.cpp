//===- Support.cpp - Between C++ and Python's C API -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Support.h"

#include <pthread.h>
#include <unistd.h>

namespace vyre::python {

Object toText(std::string_view text) {
  return own(PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()),
                                  "surrogateescape"));
}

std::string fromText(PyObject *text) {
  Object bytes =
      own(PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape"));
  return {PyBytes_AsString(bytes.get()), size_t(PyBytes_Size(bytes.get()))};
}

void raiseError(const rt::Error &error) {
  constexpr const char *kinds[] = {
      "io",          "bad_input",     "invalid_argument",
      "unavailable", "out_of_memory", "driver",
      "fault",       "check"};
  Object errors = own(PyImport_ImportModule("vyre.errors"));
  Object raised = own(PyObject_CallMethod(errors.get(), "make_error", "Os",
                                          toText(error.message).get(),
                                          kinds[size_t(error.kind)]));
  PyErr_SetObject(own(PyObject_Type(raised.get())).get(), raised.get());
  throw Raised();
}

std::string takeMessage() {
  if (!PyErr_ExceptionMatches(PyExc_Exception))
    throw Raised();
  PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  Object owned[] = {Object(type), Object(value), Object(traceback)};
  return fromText(own(PyObject_Str(owned[1].get())).get());
}

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // Python is exiting, and ends this daemon thread by unwinding its stack.
    // That would abort the process, or release objects without the GIL.
    while (true)
      pause();
  }
}

unsigned countForks() {
  static unsigned forks = 0;
  [[maybe_unused]] static int registered =
      pthread_atfork(nullptr, nullptr, [] { ++forks; });
  return forks;
}

} // namespace vyre::python
