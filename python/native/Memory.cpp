//===- Memory.cpp - The arrays that Vyre gives to Python ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Memory.h"

#include "python/native/Borrowed.h"
#include "python/native/DLPack.h"

namespace vyre::python {
namespace {

struct MemoryObject {
  PyObject base;
  PyObject *capsule;
  const Memory *memory;
  /// The buffer protocol points to these.
  Py_ssize_t length, stride;
};

/// What a DLPack capsule keeps alive. Its deleter needs no GIL.
struct Exported {
  Exported(const Memory &memory, uint64_t flags)
      : memory(memory), length(int64_t(memory.buffer.size())),
        plain{describe(), this,
              [](DLManagedTensor *self) { destroy(self->manager_ctx); }},
        versioned{
            .owner = this,
            .deleter = [](VersionedTensor *self) { destroy(self->owner); },
            .flags = flags,
            .tensor = describe()} {}

  static void destroy(void *pointer) {
    auto *self = static_cast<Exported *>(pointer);
    if (self->forks == countForks())
      delete self;
  }

  DLTensor describe() {
    bool onGpu = memory.device.kind() == rt::DeviceKind::Cuda;
    return {.data = reinterpret_cast<void *>(memory.buffer.address()),
            .device = {onGpu ? kDLCUDA : kDLCPU,
                       int(memory.device->info().ordinal)},
            .ndim = 1,
            .dtype = {memory.element->dlCode,
                      uint8_t(8 * memory.element->size()), 1},
            .shape = &length,
            .strides = &stride};
  }

  Memory memory;
  int64_t length, stride = 1;
  unsigned forks = countForks();
  DLManagedTensor plain;
  VersionedTensor versioned;
};

} // namespace

static PyTypeObject *memoryType = nullptr;

static PyObject *newMemory(PyTypeObject *type, PyObject *arguments,
                           PyObject *) try {
  PyObject *capsule = PyTuple_GetItem(arguments, 0);
  if (!capsule)
    return nullptr;
  const Memory &memory = unbox<Memory>(capsule);
  Object object = own(PyType_GenericAlloc(type, 0));
  auto *self = reinterpret_cast<MemoryObject *>(object.get());
  self->capsule = Py_NewRef(capsule);
  self->memory = &memory;
  self->length = Py_ssize_t(memory.buffer.size());
  self->stride = Py_ssize_t(memory.element->size());
  return object.release();
} catch (const Raised &) {
  return nullptr;
}

static void deleteMemory(PyObject *object) {
  PyTypeObject *type = Py_TYPE(object);
  Py_DecRef(reinterpret_cast<MemoryObject *>(object)->capsule);
  reinterpret_cast<freefunc>(PyType_GetSlot(type, Py_tp_free))(object);
  Py_DecRef(reinterpret_cast<PyObject *>(type));
}

static int getBuffer(PyObject *object, Py_buffer *view, int flags) {
  auto *self = reinterpret_cast<MemoryObject *>(object);
  const Memory &memory = *self->memory;
  if (memory.device.kind() != rt::DeviceKind::Cpu || !*memory.element->format) {
    view->obj = nullptr;
    PyErr_SetString(PyExc_BufferError, "only an array on the cpu has a buffer, "
                                       "and none of bf16");
    return -1;
  }
  void *data = self->length ? reinterpret_cast<void *>(memory.buffer.address())
                            : &self->length;
  if (PyBuffer_FillInfo(view, object, data, self->length * self->stride,
                        memory.isReadOnly, flags))
    return -1;
  view->itemsize = self->stride;
  if (view->format)
    view->format = const_cast<char *>(memory.element->format);
  if (view->shape)
    view->shape = &self->length;
  if (view->strides)
    view->strides = &self->stride;
  return 0;
}

void addMemoryType(PyObject *module) {
  static PyType_Slot slots[] = {
      {Py_tp_new, reinterpret_cast<void *>(newMemory)},
      {Py_tp_dealloc, reinterpret_cast<void *>(deleteMemory)},
      {Py_bf_getbuffer, reinterpret_cast<void *>(getBuffer)},
      {}};
  static PyType_Spec spec = {"vyre._native.Memory", sizeof(MemoryObject), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  memoryType =
      reinterpret_cast<PyTypeObject *>(own(PyType_FromSpec(&spec)).release());
  if (PyModule_AddType(module, memoryType))
    throw Raised();
}

const Memory *findMemory(PyObject *object) {
  return PyObject_TypeCheck(object, memoryType)
             ? reinterpret_cast<MemoryObject *>(object)->memory
             : nullptr;
}

static Object allocateZeros(PyObject *arguments) {
  PyObject *capsule = nullptr;
  const char *name = nullptr;
  Py_ssize_t length = 0;
  parse(arguments, "Osn", &capsule, &name, &length);
  const Device &device = unbox<Device>(capsule);
  const Element *element = findElement(name);
  if (!element || length < 0)
    refuse("cannot allocate ", length, " elements of ", name);
  rt::AnyBuffer buffer = device.run([&]() -> rt::Result<rt::AnyBuffer> {
    VYRE_LET(made, device->allocate(element->type, length));
    VYRE_TRY(made.zero());
    return made;
  });
  return box(Memory{device, buffer, element});
}

static Object copyToDevice(PyObject *arguments) {
  PyObject *capsule = nullptr, *array = nullptr;
  parse(arguments, "OO", &capsule, &array);
  const Device &device = unbox<Device>(capsule);
  Borrowed from(array, "values");
  rt::AnyBuffer buffer = device.run([&] { return from.copyTo(*device); });
  return box(Memory{device, buffer, from.element});
}

static Object describeMemory(PyObject *arguments) {
  PyObject *object = nullptr;
  parse(arguments, "O!", memoryType, &object);
  const Memory &memory = *findMemory(object);
  return build("OnN", toText(memory.element->name).get(),
               Py_ssize_t(memory.buffer.size()),
               PyBool_FromLong(memory.isReadOnly));
}

static Object downloadMemory(PyObject *arguments) {
  PyObject *object = nullptr, *array = nullptr;
  Py_ssize_t offset = 0;
  parse(arguments, "O!On", memoryType, &object, &array, &offset);
  const Memory &memory = *findMemory(object);
  Borrowed to(array, "out");
  to.requireWritable();
  memory.device.run(
      [&] { return memory.buffer.downloadBytes(to.bytes(), offset); });
  return none();
}

static Object overwriteMemory(PyObject *arguments) {
  PyObject *object = nullptr, *array = nullptr;
  Py_ssize_t offset = 0;
  parse(arguments, "O!On", memoryType, &object, &array, &offset);
  const Memory &memory = *findMemory(object);
  Borrowed from(array, "values");
  memory.device.run(
      [&] { return memory.buffer.uploadBytes(from.bytes(), offset); });
  return none();
}

static Object toDlpack(PyObject *arguments) {
  PyObject *object = nullptr;
  int isVersioned = 0, isCopy = 0;
  parse(arguments, "O!pp", memoryType, &object, &isVersioned, &isCopy);
  const Memory &memory = *findMemory(object);
  auto *exported =
      new Exported(memory, (memory.isReadOnly ? VersionedTensor::readOnly : 0) |
                               (isCopy ? VersionedTensor::copied : 0));
  // A consumer renames the capsule, and then calls the deleter itself.
  auto dropUnused = [](PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, plainCapsule) ||
        PyCapsule_IsValid(capsule, versionedCapsule))
      Exported::destroy(PyCapsule_GetContext(capsule));
  };
  Object capsule = own(
      isVersioned
          ? PyCapsule_New(&exported->versioned, versionedCapsule, dropUnused)
          : PyCapsule_New(&exported->plain, plainCapsule, dropUnused));
  PyCapsule_SetContext(capsule.get(), exported);
  return capsule;
}

PyMethodDef memoryFunctions[] = {define<allocateZeros>("zeros"),
                                 define<copyToDevice>("upload"),
                                 define<describeMemory>("describe"),
                                 define<downloadMemory>("download"),
                                 define<overwriteMemory>("overwrite"),
                                 define<toDlpack>("to_dlpack"),
                                 {}};

} // namespace vyre::python
