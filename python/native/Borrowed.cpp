//===- Borrowed.cpp - The arrays that Python gives to Vyre ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Borrowed.h"

#include "python/native/DLPack.h"

#include <bit>

namespace vyre::python {

Borrowed::Borrowed(PyObject *array, std::string_view name, const Device *device)
    : name(name) {
  if (const Memory *memory = findMemory(array))
    takeMemory(*memory, device);
  else if (PyObject_CheckBuffer(array))
    takeBuffer(array);
  else if (PyObject_HasAttrString(array, "__dlpack__"))
    takeDlpack(array, device);
  else
    reject("expected an array, with the buffer protocol or DLPack, found ",
           fromText(own(PyType_GetName(Py_TYPE(array))).get()));
  if (length > UINT32_MAX)
    reject("it has ", length, " elements; the limit is ", UINT32_MAX);
  if (length != 0 && address % element->size() != 0)
    reject("its elements are not aligned; pass a copy");
}

void Borrowed::requireWritable() const {
  if (isReadOnly)
    reject("it is read-only, but the program may write it");
}

void Borrowed::rejectStrides() const {
  reject("it is strided, but must be contiguous in C's order; pass a copy, as "
         "from numpy.ascontiguousarray");
}

rt::Result<rt::AnyBuffer> Borrowed::copyTo(const rt::Device &device) const {
  VYRE_LET(buffer, device.allocate(element->type, length));
  VYRE_TRY(buffer.uploadBytes(bytes()));
  return buffer;
}

void Borrowed::takeMemory(const Memory &memory, const Device *device) {
  using enum rt::DeviceKind;
  const Device &home = memory.device;
  element = memory.element;
  address = memory.buffer.address();
  length = memory.buffer.size();
  isReadOnly = memory.isReadOnly;
  isOnHost = home.kind() == Cpu;
  // All devices of one GPU have its primary context, and each simulator its
  // own.
  bool isShared =
      device &&
      (*device == home || (home.kind() == Cuda && device->kind() == Cuda &&
                           home->info().ordinal == (*device)->info().ordinal));
  if (!isOnHost && !isShared)
    reject("it is on another device, a ", rt::nameOf(home.kind()),
           "; numpy.asarray makes a copy on the host");
}

/// Null unless `format` is one number in this machine's byte order.
static const Element *parseFormat(std::string_view format, size_t bytes) {
  constexpr char native =
      std::endian::native == std::endian::little ? '<' : '>';
  if (format.size() == 2 &&
      (format[0] == '@' || format[0] == '=' || format[0] == native))
    format.remove_prefix(1);
  constexpr std::pair<std::string_view, uint8_t> letters[] = {
      {"bhilqn", kDLInt},
      {"BHILQN", kDLUInt},
      {"efd", kDLFloat},
      {"?", dlBool}};
  for (auto [known, code] : letters)
    if (format.size() == 1 && known.find(format) != known.npos)
      return findElement(code, 8 * bytes);
  return nullptr;
}

void Borrowed::takeBuffer(PyObject *array) {
  view.reset(new Py_buffer());
  if (PyObject_GetBuffer(array, view.get(), PyBUF_RECORDS_RO))
    reject(takeMessage());
  if (view->ndim == 0)
    reject("expected an array, found a scalar");
  const char *format = view->format ? view->format : "B";
  element = parseFormat(format, view->itemsize);
  if (!element)
    reject("its elements, of the format '", format,
           "', are no integers, floats or bools in this machine's byte order");
  if (!PyBuffer_IsContiguous(view.get(), 'C'))
    rejectStrides();
  address = reinterpret_cast<uintptr_t>(view->buf);
  length = view->len / view->itemsize;
  isReadOnly = view->readonly;
}

void Borrowed::takeDlpack(PyObject *array, const Device *device) {
  Object place(PyObject_CallMethod(array, "__dlpack_device__", nullptr));
  int type = 0, ordinal = 0;
  if (!place || !PyArg_ParseTuple(place.get(), "ii", &type, &ordinal))
    reject(takeMessage());
  isOnHost = type == kDLCPU || type == kDLCUDAHost;
  Object keywords = own(PyDict_New()), positional = own(PyTuple_New(0));
  if (!isOnHost) {
    if (type != kDLCUDA && type != kDLCUDAManaged)
      reject("it is on a device of DLPack's type ", type,
             ", which is neither the host nor CUDA");
    if (!device || device->kind() != rt::DeviceKind::Cuda ||
        int((*device)->info().ordinal) != ordinal)
      reject("it is on GPU ", ordinal, ", where this does not run");
    keywords = build("{sK}", "stream",
                     static_cast<unsigned long long>(device->stream()));
  }

  Object method = own(PyObject_GetAttrString(array, "__dlpack__"));
  Object newer = own(PyDict_Copy(keywords.get()));
  if (PyDict_SetItemString(newer.get(), "max_version", build("ii", 1, 0).get()))
    throw Raised();
  capsule.reset(PyObject_Call(method.get(), positional.get(), newer.get()));
  // Producers from before DLPack 1.0 do not know that keyword.
  if (!capsule && PyErr_ExceptionMatches(PyExc_TypeError)) {
    PyErr_Clear();
    capsule.reset(
        PyObject_Call(method.get(), positional.get(), keywords.get()));
  }
  if (!capsule)
    reject(takeMessage());

  if (PyCapsule_IsValid(capsule.get(), plainCapsule))
    return takeTensor(static_cast<DLManagedTensor *>(
                          PyCapsule_GetPointer(capsule.get(), plainCapsule))
                          ->dl_tensor);
  auto *managed = static_cast<VersionedTensor *>(
      PyCapsule_IsValid(capsule.get(), versionedCapsule)
          ? PyCapsule_GetPointer(capsule.get(), versionedCapsule)
          : nullptr);
  if (!managed || managed->major != 1)
    reject("its __dlpack__ gave no capsule of DLPack 0 or 1");
  // What is written to a copy would be lost.
  isReadOnly =
      managed->flags & (VersionedTensor::readOnly | VersionedTensor::copied);
  takeTensor(managed->tensor);
}

void Borrowed::takeTensor(const DLTensor &tensor) {
  if (tensor.ndim == 0)
    reject("expected an array, found a scalar");
  element = findElement(tensor.dtype.code, tensor.dtype.bits);
  if (!element || tensor.dtype.lanes != 1)
    reject("its elements are no integers, floats or bools that Vyre has");
  bool isStrided = false;
  length = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; --axis) {
    isStrided |= tensor.strides && tensor.shape[axis] != 1 &&
                 tensor.strides[axis] != int64_t(length);
    length *= tensor.shape[axis];
  }
  if (isStrided && length != 0)
    rejectStrides();
  address = reinterpret_cast<uintptr_t>(tensor.data) + tensor.byte_offset;
}

} // namespace vyre::python
