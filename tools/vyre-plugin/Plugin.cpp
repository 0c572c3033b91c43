//===- Plugin.cpp - Vyre inside a stock mlir-opt --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Host/Passes.h"
#include "Vyre/Passes/PointsTo.h"
#include "Vyre/Passes/Saturate.h"
#include "Vyre/Passes/Taint.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

static void registerAll(mlir::DialectRegistry *registry) {
  vyre::registerEverything(*registry);
  vyre::registerPrintAliasesPass();
  vyre::registerSaturatePass();
  vyre::registerTaintPass();
}

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Vyre", VYRE_VERSION, registerAll};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Vyre", VYRE_VERSION, [] {
            mlir::DialectRegistry unused;
            registerAll(&unused);
          }};
}
