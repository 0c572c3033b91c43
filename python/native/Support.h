//===- Support.h - Between C++ and Python's C API ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_PYTHON_NATIVE_SUPPORT_H
#define VYRE_PYTHON_NATIVE_SUPPORT_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "Vyre/Runtime/Error.h"

#include <memory>
#include <optional>
#include <typeinfo>

namespace vyre::python {

/// Thrown once Python's exception has been set.
struct Raised {};

struct Release {
  void operator()(PyObject *object) const { Py_DecRef(object); }
  void operator()(Py_buffer *view) const {
    PyBuffer_Release(view);
    delete view;
  }
};

/// Owns a reference.
using Object = std::unique_ptr<PyObject, Release>;

inline Object own(PyObject *result) {
  if (!result)
    throw Raised();
  return Object(result);
}

inline Object none() { return own(Py_NewRef(Py_None)); }

inline Object build(const char *format, auto... values) {
  return own(Py_BuildValue(format, values...));
}

inline void parse(PyObject *arguments, const char *format, auto... places) {
  if (!PyArg_ParseTuple(arguments, format, places...))
    throw Raised();
}

/// Bytes that are no UTF-8 become surrogates, as in the names of files.
Object toText(std::string_view text);
std::string fromText(PyObject *text);

/// A list of `convert(element)` for each of `range`.
Object toList(const auto &range, auto convert) {
  Object list = own(PyList_New(0));
  for (const auto &element : range)
    if (PyList_Append(list.get(), convert(element).get()))
      throw Raised();
  return list;
}

/// Raises a `vyre.Error`.
[[noreturn]] void raiseError(const rt::Error &error);

[[noreturn]] void refuse(const auto &...parts) {
  raiseError(rt::fail(rt::ErrorKind::InvalidArgument, parts...).value());
}

/// Clears Python's exception, and gives its message. One that is no
/// `Exception`, such as an interrupt, is thrown on.
std::string takeMessage();

template <typename T>
T check(rt::Result<T> result) {
  if (!result)
    raiseError(result.error());
  if constexpr (!std::is_void_v<T>)
    return std::move(*result);
}

class WithoutGil {
public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil &) = delete;
  ~WithoutGil();

private:
  PyThreadState *state = PyEval_SaveThread();
};

auto withoutGil(auto &&body) {
  WithoutGil released;
  return body();
}

/// How many forks lie between the process that loaded the module and this one.
unsigned countForks();

template <typename T>
struct Box {
  T value;
  unsigned forks = countForks();
};

/// A capsule that owns `value`.
template <typename T>
Object box(T value) {
  auto destroy = [](PyObject *capsule) {
    auto *held =
        static_cast<Box<T> *>(PyCapsule_GetPointer(capsule, typeid(T).name()));
    // A forked process would wait for threads that it does not have.
    if (held->forks == countForks())
      delete held;
  };
  return own(
      PyCapsule_New(new Box<T>{std::move(value)}, typeid(T).name(), destroy));
}

template <typename T>
T &unbox(PyObject *capsule) {
  void *held = PyCapsule_GetPointer(capsule, typeid(T).name());
  if (!held)
    throw Raised();
  return static_cast<Box<T> *>(held)->value;
}

/// The entry for a function of the module, which gets a tuple of arguments.
template <Object (*Function)(PyObject *)>
constexpr PyMethodDef define(const char *name) {
  auto call = [](PyObject *, PyObject *arguments) -> PyObject * {
    try {
      return Function(arguments).release();
    } catch (const Raised &) {
      return nullptr;
    } catch (const std::bad_alloc &) {
      return PyErr_NoMemory();
    } catch (const std::exception &error) {
      PyErr_SetString(PyExc_RuntimeError, error.what());
      return nullptr;
    }
  };
  return {name, call, METH_VARARGS, nullptr};
}

/// Each ends with an empty entry. The last two are null in a module that is
/// linked without the libraries.
extern PyMethodDef deviceFunctions[], memoryFunctions[], launchFunctions[];
[[gnu::weak]] extern PyMethodDef graphFunctions[];
[[gnu::weak]] extern PyMethodDef egraphFunctions[];

} // namespace vyre::python

#endif // VYRE_PYTHON_NATIVE_SUPPORT_H
