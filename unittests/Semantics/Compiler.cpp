//===- Compiler.cpp - Compiles and launches, for tests --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Semantics/Compiler.h"
#include "Vyre/Dialect/Vyre.h"

#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"

#include <cstring>
#include <stdexcept>

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

Compiler::Compiler()
    : diagnostics(&context, [this](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
          errors += diagnostic.str() + '\n';
      }) {
  DialectRegistry registry;
  registerDialects(registry);
  registry.insert<index::IndexDialect>();
  func::registerInlinerExtension(registry);
  context.appendDialectRegistry(registry);
  context.loadAllAvailableDialects();
}

OwningOpRef<ModuleOp> Compiler::createModule() {
  return ModuleOp::create(UnknownLoc::get(&context));
}

std::optional<rt::Artifact> Compiler::compile(ModuleOp module,
                                              const CompileOptions &options) {
  return vyre::compile(module, options);
}

CompileOptions vyre::test::getTestOptions(std::string chip) {
  CompileOptions options;
  options.chips = {std::move(chip)};
  options.cubins = false;
  return options;
}

template <typename T>
static T orThrow(rt::Result<T> result) {
  if (!result)
    throw std::runtime_error(result.error().message);
  return std::move(*result);
}

Loaded::Loaded(const rt::Artifact &artifact, const rt::DeviceOptions &options)
    : device(orThrow(rt::Device::open(options))),
      module(orThrow(device.load(artifact))) {}

rt::Result<std::vector<Contents>>
Loaded::launch(std::string_view program, std::vector<Contents> contents,
               const rt::LaunchOptions &options) const {
  VYRE_LET(signature, module.find(program));
  std::vector<rt::Argument> arguments;
  // Each element is copied with all its 8 bytes, so the last needs room.
  std::vector<std::byte> bytes;
  for (auto [parameter, elements] :
       llvm::zip_equal(signature->parameters, contents)) {
    if (!parameter.access) {
      arguments.emplace_back(parameter.name, elements[0]);
      continue;
    }
    size_t size = rt::sizeOf(parameter.type);
    bytes.resize(elements.size() * size + 8);
    for (auto [i, bits] : llvm::enumerate(elements))
      std::memcpy(&bytes[i * size], &bits, 8);
    VYRE_LET(buffer, device.allocate(parameter.type, elements.size()));
    VYRE_TRY(buffer.uploadBytes({bytes.data(), elements.size() * size}));
    arguments.emplace_back(parameter.name, buffer);
  }
  VYRE_TRY(module.launch(program, arguments, options));
  for (auto [argument, elements] : llvm::zip(arguments, contents)) {
    const auto *buffer = std::get_if<rt::AnyBuffer>(&argument.value);
    if (!buffer)
      continue;
    size_t size = rt::sizeOf(buffer->type());
    bytes.resize(elements.size() * size + 8);
    VYRE_TRY(buffer->downloadBytes({bytes.data(), elements.size() * size}));
    for (auto [i, bits] : llvm::enumerate(elements)) {
      std::memcpy(&bits, &bytes[i * size], 8);
      bits &= llvm::maxUIntN(8 * size);
    }
  }
  return contents;
}

std::vector<Loaded> vyre::test::loadEverywhere(const rt::Artifact &artifact) {
  std::vector<Loaded> all;
  rt::DeviceOptions options;
  options.kind = rt::DeviceKind::Sim;
  all.emplace_back(artifact, options);
  options.kind = rt::DeviceKind::Cpu;
  options.threads = 1;
  if (artifact.cpuImage)
    all.emplace_back(artifact, options);
  return all;
}

std::string vyre::test::print(Operation *op, bool withLocations) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream, OpPrintingFlags().enableDebugInfo(withLocations));
  return text;
}
