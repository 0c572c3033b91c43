//===- Parameters.cpp - Which kernel runs, and what it takes --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Parameters.h"
#include "Vyre/Runtime/Support.h"
#include "gpu-runtime/Wording.h"

namespace vyre::run {
using namespace rt;
using sim::EntryParameter, sim::EntryPoint;

Result<const EntryPoint *>
chooseKernel(std::span<const EntryPoint> kernels,
             const std::optional<std::string> &name) {
  if (kernels.empty())
    return fail(detail::invalid,
                "it has no kernel; a template needs an instantiation");
  std::vector<const EntryPoint *> matches, partial;
  std::string names;
  for (const EntryPoint &kernel : kernels) {
    std::string brief = kernelName(kernel.name), whole = demangle(kernel.name);
    std::string plain = "::" + brief.substr(0, brief.find('<'));
    if (!name || name == kernel.name || name == brief || name == whole)
      matches.push_back(&kernel);
    else if (plain.ends_with("::" + *name))
      partial.push_back(&kernel);
    bool isOverloaded =
        std::ranges::count_if(kernels, [&](const EntryPoint &other) {
          return kernelName(other.name) == brief;
        }) > 1;
    names +=
        (names.empty() ? "'" : ", '") + (isOverloaded ? whole : brief) + "'";
  }
  if (matches.empty())
    matches = partial;
  if (matches.size() == 1)
    return matches[0];
  return fail(detail::invalid,
              matches.empty() ? "it has no kernel" : "it has several kernels",
              name ? " named '" + *name + "'" : "", "; choose one of ", names,
              " with --entry");
}

namespace {

/// What is known of a parameter.
struct Wanted {
  Wanted(EntryParameter parameter, std::string cppType);

  std::string describe() const;
  bool accepts(const KernelArgument &argument) const;

  EntryParameter::Kind kind;
  uint64_t bytes;
  /// May be empty.
  std::string cppType;
  /// Of a scalar, or of what a pointer points to.
  std::optional<ScalarType> type;
};

std::optional<ScalarType> scalarNamed(std::string_view cppType) {
  using enum ScalarType;
  constexpr std::pair<std::string_view, ScalarType> types[] = {
      {"bool", I8},  {"char", I8},       {"short", I16}, {"int", I32},
      {"long", I64}, {"long long", I64}, {"float", F32}, {"double", F64}};
  for (std::string_view prefix : {"unsigned ", "signed "})
    cppType.remove_prefix(cppType.starts_with(prefix) ? prefix.size() : 0);
  for (std::string_view suffix : {" volatile", " const"})
    cppType.remove_suffix(cppType.ends_with(suffix) ? suffix.size() : 0);
  for (auto [name, type] : types)
    if (name == cppType)
      return type;
  return std::nullopt;
}

Wanted::Wanted(EntryParameter parameter, std::string cppType)
    : kind(parameter.kind), bytes(parameter.bytes),
      cppType(std::move(cppType)) {
  std::string_view name = this->cppType;
  if (name.ends_with('*') || name.ends_with('&')) {
    kind = EntryParameter::Pointer;
    type = scalarNamed(name.substr(0, name.size() - 1));
    // Bytes are how C++ looks at any memory.
    if (type == ScalarType::I8)
      type.reset();
  } else if (kind != EntryParameter::Pointer) {
    type = scalarNamed(name);
  }
}

std::string Wanted::describe() const {
  std::string bits = std::to_string(8 * bytes), text;
  if (kind == EntryParameter::Pointer)
    text = "a buffer" + (type ? " of " + std::string(nameOf(*type)) : "");
  else if (type)
    text = "one " + std::string(nameOf(*type));
  else if (kind == EntryParameter::Bits)
    text = std::to_string(bytes) + " bytes";
  else if (kind == EntryParameter::Float)
    text = "one f" + bits;
  else
    text = "one i" + bits + (bytes == 8 ? " or a buffer" : "");
  return cppType.empty() ? text : text + " (" + cppType + ")";
}

bool Wanted::accepts(const KernelArgument &argument) const {
  if (argument.bytes().size() != bytes)
    return false;
  if (argument.isStruct)
    return kind == EntryParameter::Bits && !type;
  const KernelValue &value = argument.values[0];
  ScalarType given = value.array.type;
  if (kind == EntryParameter::Pointer)
    return value.kind == KernelValue::Null ||
           (value.kind == KernelValue::Buffer && type.value_or(given) == given);
  if (value.kind != KernelValue::Scalar)
    return kind != EntryParameter::Float && !type;
  if (type || kind == EntryParameter::Bits)
    return type.value_or(given) == given;
  return (kind == EntryParameter::Float) == nameOf(given).starts_with('f');
}

std::string describeGiven(const KernelArgument &argument,
                          const Wanted &wanted) {
  if (argument.isStruct)
    return "a struct of " + std::to_string(argument.bytes().size()) + " bytes";
  const KernelValue &value = argument.values[0];
  std::string type(nameOf(value.array.type));
  if (value.kind != KernelValue::Scalar)
    return value.kind == KernelValue::Null ? "null" : "a buffer of " + type;
  return "one " + type +
         (wanted.kind == EntryParameter::Pointer
              ? "; a buffer of one element ends in a comma: '" + argument.text +
                    ",'"
          : wanted.kind == EntryParameter::Bits
              ? "; a struct is written as '{i32:7;f32:1,2,3}'"
              : "");
}

} // namespace

Status checkArguments(const EntryPoint &kernel,
                      std::span<const KernelArgument> arguments) {
  std::vector<std::string> cppTypes = parameterTypes(kernel.name);
  size_t count = kernel.parameters.size();
  if (cppTypes.size() != count)
    cppTypes.assign(count, "");
  std::vector<Wanted> wanted;
  std::string list;
  for (size_t i = 0; i < count; ++i)
    list += (i ? ", " : ": ") +
            wanted.emplace_back(kernel.parameters[i], cppTypes[i]).describe();
  std::string subject = "kernel '" + kernelName(kernel.name) + "'";
  if (arguments.size() != count)
    return fail(detail::invalid, subject, " takes ", count,
                count == 1 ? " argument" : " arguments", ", but --arg gave ",
                arguments.size(), count ? "; it expects" : "", list);
  for (size_t i = 0; i < count; ++i)
    if (!wanted[i].accepts(arguments[i]))
      return fail(detail::invalid, subject, ": argument ", i, ": expected ",
                  wanted[i].describe(), ", found ",
                  describeGiven(arguments[i], wanted[i]));
  return {};
}

} // namespace vyre::run
