// RUN: vyre-opt %s --vyre-strip-compile-times | FileCheck %s --implicit-check-not=TimeInMs

// Each object loses its timings, and keeps its other properties and its code.
// CHECK-LABEL: gpu.binary @timed
// CHECK-SAME: properties = {O = 3 : i32}, assembly = "text">
// CHECK-SAME: "code">
gpu.binary @timed [
  #gpu.object<#nvvm.target, properties = {LLVMIRToISATimeInMs = 7, O = 3 : i32}, assembly = "text">,
  #gpu.object<#nvvm.target, properties = {ISAToBinaryTimeInMs = 9}, bin = "code">]

// An object without properties keeps its code too.
// CHECK-LABEL: gpu.binary @plain
// CHECK-SAME: bin = "code">
gpu.binary @plain [#gpu.object<#nvvm.target, bin = "code">]
