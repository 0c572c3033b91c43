//===- Launch.cpp - Loads programs, and launches them ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Borrowed.h"

namespace vyre::python {
namespace {

struct Loaded {
  Device device;
  rt::Module module;
};

struct Launcher {
  Loaded loaded;
  const rt::Signature *program;
  /// For each parameter; null if any sign will do, as in an artifact.
  std::vector<const Element *> declared;
};

struct BoundArray {
  Borrowed array;
  size_t position;
  bool isWritten;
};

} // namespace

static Object loadModule(PyObject *arguments) {
  PyObject *capsule = nullptr, *name = nullptr;
  const char *bytes = nullptr;
  Py_ssize_t size = 0;
  parse(arguments, "Oy#U", &capsule, &bytes, &size, &name);
  const Device &device = unbox<Device>(capsule);
  std::string source = fromText(name);
  rt::Module module = device.run([&]() -> rt::Result<rt::Module> {
    VYRE_LET(artifact, rt::Artifact::parse({bytes, size_t(size)}, source));
    return device->load(artifact);
  });
  Object programs = toList(module.programs(), [](const rt::Signature &program) {
    Object names = toList(program.parameters, [](const rt::Parameter &each) {
      return toText(each.name);
    });
    return build("OO", toText(program.name).get(), names.get());
  });
  return build("OO", box(Loaded{device, module}).get(), programs.get());
}

static Object prepareLaunch(PyObject *arguments) {
  PyObject *capsule = nullptr, *name = nullptr, *types = nullptr;
  parse(arguments, "OUO!", &capsule, &name, &PyList_Type, &types);
  const Loaded &loaded = unbox<Loaded>(capsule);
  Launcher launcher{loaded, check(loaded.module.find(fromText(name)))};
  for (Py_ssize_t i = 0; i < PyList_Size(types); ++i)
    launcher.declared.push_back(
        findElement(fromText(PyList_GetItem(types, i))));
  launcher.declared.resize(launcher.program->parameters.size());
  return box(std::move(launcher));
}

[[noreturn]] static void rejectScalar(const rt::Parameter &parameter,
                                      const char *wanted, PyObject *value) {
  takeMessage();
  refuse("argument '", parameter.name, "': expected ", wanted, ", found ",
         fromText(own(PyType_GetName(Py_TYPE(value))).get()));
}

/// NumPy's bools have no `__index__`, but a buffer.
static bool isNumPyBool(PyObject *value) {
  Py_buffer view;
  if (!PyObject_CheckBuffer(value) ||
      PyObject_GetBuffer(value, &view, PyBUF_RECORDS_RO)) {
    PyErr_Clear();
    return false;
  }
  bool isBool = view.ndim == 0 && view.format && *view.format == '?';
  PyBuffer_Release(&view);
  return isBool;
}

static rt::Argument toScalar(const rt::Parameter &parameter,
                             const Element *declared, PyObject *value) {
  if (rt::isFloat(parameter.type)) {
    double number = PyFloat_AsDouble(value);
    if (number == -1 && PyErr_Occurred())
      rejectScalar(parameter, "a number that a float can hold", value);
    return {parameter.name, number};
  }
  if (!PyLong_Check(value) && isNumPyBool(value))
    return {parameter.name, PyObject_IsTrue(value)};
  Object integer(PyNumber_Index(value));
  if (!integer)
    rejectScalar(parameter, "an integer", value);

  int overflow = 0;
  __int128_t number = PyLong_AsLongLongAndOverflow(integer.get(), &overflow);
  if (overflow > 0) {
    number = PyLong_AsUnsignedLongLong(integer.get());
    overflow = PyErr_Occurred() != nullptr;
    PyErr_Clear();
  }
  __int128_t half = __int128_t(1) << (8 * rt::sizeOf(parameter.type) - 1);
  __int128_t least = !declared || declared->dlCode == kDLInt ? -half : 0;
  __int128_t end = !declared                    ? 2 * half
                   : declared->dlCode == dlBool ? 2
                                                : least + 2 * half;
  if (overflow || number < least || number >= end)
    refuse("argument '", parameter.name,
           "': ", fromText(own(PyObject_Str(integer.get())).get()),
           " does not fit ",
           declared ? declared->name : rt::nameOf(parameter.type));
  if (number < 0)
    return {parameter.name, int64_t(number)};
  return {parameter.name, uint64_t(number)};
}

static void checkArray(const BoundArray &bound, const rt::Parameter &parameter,
                       const Element *declared) {
  const Borrowed &array = bound.array;
  if (declared ? array.element != declared
               : array.element->type != parameter.type)
    array.reject("expected an array of ",
                 declared ? declared->name : rt::nameOf(parameter.type),
                 ", found one of ", array.element->name);
  if (bound.isWritten)
    array.requireWritable();
}

/// The runtime would see only their copies.
static void checkOverlaps(std::span<const BoundArray> arrays) {
  for (const BoundArray &one : arrays)
    for (const BoundArray &other : arrays) {
      const Borrowed &a = one.array, &b = other.array;
      if (&a != &b && one.isWritten && a.isOnHost && b.isOnHost &&
          std::max(a.address, b.address) <
              std::min(a.address + a.bytes().size(),
                       b.address + b.bytes().size()))
        b.reject("it overlaps argument '", a.name, "', and '", a.name,
                 "' is written");
    }
}

static std::optional<rt::Dim3> toShape(PyObject *sizes) {
  if (sizes == Py_None)
    return std::nullopt;
  rt::Dim3 shape;
  parse(sizes, "I|II", &shape.x, &shape.y, &shape.z);
  return shape;
}

static Object launchProgram(PyObject *arguments) {
  PyObject *capsule = nullptr, *values = nullptr, *grid = Py_None,
           *workgroup = Py_None;
  parse(arguments, "OO!|OO", &capsule, &PyTuple_Type, &values, &grid,
        &workgroup);
  const Launcher &launcher = unbox<Launcher>(capsule);
  const Device &device = launcher.loaded.device;
  const std::vector<rt::Parameter> &parameters = launcher.program->parameters;
  if (PyTuple_Size(values) != std::ssize(parameters))
    refuse("expected ", parameters.size(), " arguments, found ",
           PyTuple_Size(values));
  rt::LaunchOptions options{toShape(grid), toShape(workgroup)};

  std::vector<rt::Argument> bound;
  std::vector<BoundArray> arrays;
  bound.reserve(parameters.size());
  arrays.reserve(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    const rt::Parameter &parameter = parameters[i];
    PyObject *value = PyTuple_GetItem(values, Py_ssize_t(i));
    if (!parameter.access) {
      bound.push_back(toScalar(parameter, launcher.declared[i], value));
      continue;
    }
    arrays.push_back({Borrowed(value, parameter.name, &device), i,
                      parameter.access != rt::Access::Read});
    checkArray(arrays.back(), parameter, launcher.declared[i]);
    bound.emplace_back(parameter.name, rt::AnyBuffer(parameter.type));
  }
  bool copies = device.kind() != rt::DeviceKind::Cpu;
  if (copies)
    checkOverlaps(arrays);

  device.run([&]() -> rt::Status {
    for (const auto &[array, position, isWritten] : arrays) {
      // An output is copied too, since the program need not write all of it.
      VYRE_LET(buffer, copies && array.isOnHost
                           ? array.copyTo(*device)
                           : device->adopt(array.element->type, array.address,
                                           array.length));
      bound[position].value = std::move(buffer);
    }
    VYRE_TRY(
        launcher.loaded.module.launch(launcher.program->name, bound, options));
    for (const auto &[array, position, isWritten] : arrays)
      if (copies && array.isOnHost && isWritten)
        VYRE_TRY(std::get<rt::AnyBuffer>(bound[position].value)
                     .downloadBytes(array.bytes()));
    return {};
  });
  return none();
}

PyMethodDef launchFunctions[] = {define<loadModule>("load"),
                                 define<prepareLaunch>("prepare"),
                                 define<launchProgram>("launch"),
                                 {}};

} // namespace vyre::python
