//===- VyreBase.td - The dialect, its enums and its type ---*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_VYREBASE_TD
#define VYRE_DIALECT_VYREBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferIntRangeInterface.td"

def Vyre_Dialect : Dialect {
  let name = "vyre";
  let cppNamespace = "::vyre";
  let summary = "Irregular parallel programs";
  let description = [{
    The dialect has two levels. A **core-level** program is run by every
    invocation of a grid, as a CUDA kernel is. A **work-level** program is one
    sequential thread with parallel ops in it, and the compiler decides who does
    the work. Arithmetic and control flow are upstream's `arith`, `math` and
    `scf`. Indexes, lengths and ids are `i32`, read as unsigned.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

//===----------------------------------------------------------------------===//
// Enums
//===----------------------------------------------------------------------===//

class Vyre_Enum<string name, string summary, list<I32EnumCase> cases>
    : I32Enum<name, summary, cases> {
  let cppNamespace = "::vyre";
}
class Vyre_EnumAttr<EnumInfo info, string name>
    : EnumAttr<Vyre_Dialect, info, name>;

def Vyre_Access : Vyre_Enum<"Access", "access to a buffer", [
  I32EnumCase<"Read", 0, "read">,
  I32EnumCase<"Write", 1, "write">,
  I32EnumCase<"ReadWrite", 2, "read_write">]>;

def Vyre_Space : Vyre_Enum<"Space", "memory space", [
  I32EnumCase<"Global", 0, "global">,
  I32EnumCase<"Workgroup", 1, "workgroup">,
  I32EnumCase<"Private", 2, "private">]>;

def Vyre_Level : Vyre_Enum<"Level", "level of a program", [
  I32EnumCase<"Core", 0, "core">,
  I32EnumCase<"Work", 1, "work">,
  I32EnumCase<"Distributed", 2, "distributed">]>;
def Vyre_LevelAttr : Vyre_EnumAttr<Vyre_Level, "level">;

def Vyre_Ordering : Vyre_Enum<"Ordering", "memory ordering", [
  I32EnumCase<"Relaxed", 0, "relaxed">,
  I32EnumCase<"Acquire", 1, "acquire">,
  I32EnumCase<"Release", 2, "release">,
  I32EnumCase<"AcqRel", 3, "acq_rel">,
  I32EnumCase<"SeqCst", 4, "seq_cst">]>;
def Vyre_OrderingAttr : Vyre_EnumAttr<Vyre_Ordering, "ordering">;

def Vyre_Scope : Vyre_Enum<"Scope", "scope of an atomic", [
  I32EnumCase<"Workgroup", 0, "workgroup">,
  I32EnumCase<"Device", 1, "device">,
  I32EnumCase<"System", 2, "system">]>;
def Vyre_ScopeAttr : Vyre_EnumAttr<Vyre_Scope, "scope">;

def Vyre_Group : Vyre_Enum<"Group", "group of invocations", [
  I32EnumCase<"Workgroup", 0, "workgroup">,
  I32EnumCase<"Grid", 1, "grid">]>;
def Vyre_GroupAttr : Vyre_EnumAttr<Vyre_Group, "group">;

def Vyre_Axis : Vyre_Enum<"Axis", "axis of a launch", [
  I32EnumCase<"X", 0, "x">,
  I32EnumCase<"Y", 1, "y">,
  I32EnumCase<"Z", 2, "z">]>;
def Vyre_AxisAttr : Vyre_EnumAttr<Vyre_Axis, "axis">;

def Vyre_Combiner : Vyre_Enum<"Combiner", "way to combine two values", [
  I32EnumCase<"Add", 0, "add">,
  I32EnumCase<"And", 1, "and">,
  I32EnumCase<"Or", 2, "or">,
  I32EnumCase<"Xor", 3, "xor">,
  I32EnumCase<"MinU", 4, "minu">,
  I32EnumCase<"MaxU", 5, "maxu">,
  I32EnumCase<"MinS", 6, "mins">,
  I32EnumCase<"MaxS", 7, "maxs">,
  I32EnumCase<"Exchange", 8, "exchange">,
  I32EnumCase<"MinF", 9, "minf">,
  I32EnumCase<"MaxF", 10, "maxf">]>;
def Vyre_CombinerAttr : Vyre_EnumAttr<Vyre_Combiner, "combiner">;

def Vyre_HostUse : Vyre_Enum<"HostUse", "use of memory by the host", [
  I32EnumCase<"Read", 0, "read">,
  I32EnumCase<"Write", 1, "write">,
  I32EnumCase<"Free", 2, "free">]>;
def Vyre_HostUseAttr : Vyre_EnumAttr<Vyre_HostUse, "host_use">;

def Vyre_Shuffle : Vyre_Enum<"Shuffle", "way to choose the source lane", [
  I32EnumCase<"Index", 0, "index">,
  I32EnumCase<"Up", 1, "up">,
  I32EnumCase<"Down", 2, "down">,
  I32EnumCase<"Xor", 3, "xor">]>;
def Vyre_ShuffleAttr : Vyre_EnumAttr<Vyre_Shuffle, "shuffle">;

def Vyre_Schedule : Vyre_Enum<"Schedule", "way to share out rows", [
  I32EnumCase<"Balanced", 0, "balanced">,
  I32EnumCase<"Thread", 1, "thread">,
  I32EnumCase<"Team", 2, "team">,
  I32EnumCase<"Group", 3, "group">]>;
def Vyre_ScheduleAttr : Vyre_EnumAttr<Vyre_Schedule, "schedule">;

//===----------------------------------------------------------------------===//
def Vyre_TargetKind : Vyre_Enum<"TargetKind", "kind of device", [
  I32EnumCase<"Gpu", 0, "gpu">,
  I32EnumCase<"Cpu", 1, "cpu">]>;

def Vyre_TargetAttr : AttrDef<Vyre_Dialect, "Target"> {
  let mnemonic = "target";
  let summary = "the device that a program is mapped to";
  let description = [{
    Passes read it from a program's attribute `vyre.target`, which
    `--vyre-resolve-target` adds. Write it yourself to lower a limit for one
    kind of device; what you leave out keeps its default.

    | | `gpu` | `cpu` | |
    |---|--:|--:|---|
    | `lanes` | 32 | 1 | invocations that run in step. No back end has another number |
    | `invocations` | 1024 | 1024 | the most in a workgroup. A GPU may be given as few as 256, and each may then have more registers |
    | `workgroup_bytes` | 49152 | 49152 | memory of a workgroup, the compiler's own included |
    | `private_bytes` | 524288 | 262144 | memory of an invocation, likewise |

    ```mlir
    #vyre.target<gpu, invocations = 256>
    ```
  }];
  let parameters = (ins EnumParameter<Vyre_TargetKind>:$kind, "uint32_t":$lanes,
      "uint32_t":$invocations, "uint32_t":$workgroupBytes, "uint32_t":$privateBytes);
  let builders = [AttrBuilder<(ins "TargetKind":$kind)>];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool isCpu() const { return getKind() == TargetKind::Cpu; }
  }];
}

// Types
//===----------------------------------------------------------------------===//

def Vyre_Buffer : TypeDef<Vyre_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "a one-dimensional buffer";
  let description = [{
    An address and a length of at most 2^32 - 1 elements, which are `i8`, `i16`,
    `i32`, `i64`, `f16`, `bf16`, `f32` or `f64`. The access (`read`, `write` or
    `read_write`) says what may be done through this value. The memory is
    `global` unless the type says `workgroup` or `private`. A length before the
    element type is static.

    ```mlir
    !vyre.buffer<i32, read>
    !vyre.buffer<256 x f32, read_write, workgroup>
    ```
  }];
  let parameters = (ins "::mlir::Type":$elementType,
                        EnumParameter<Vyre_Access>:$access,
                        EnumParameter<Vyre_Space>:$space,
                        "std::optional<uint32_t>":$length);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::mlir::Type":$elementType,
        CArg<"Access", "Access::ReadWrite">:$access,
        CArg<"Space", "Space::Global">:$space,
        CArg<"std::optional<uint32_t>", "std::nullopt">:$length), [{
      return $_get(elementType.getContext(), elementType, access, space, length);
    }]>];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// Whether `type` can be an element, or a scalar argument of a program.
    static bool isElementType(::mlir::Type type);
    bool isReadable() const { return getAccess() != Access::Write; }
    bool isWritable() const { return getAccess() != Access::Read; }
    unsigned getElementBytes() const {
      return getElementType().getIntOrFloatBitWidth() / 8;
    }
  }];
}

def Vyre_Handle : TypeDef<Vyre_Dialect, "Handle"> {
  let mnemonic = "handle";
  let summary = "a handle of a buffer on the device";
  let description = [{
    What host code holds of a buffer that stays on the device between launches.

    ```mlir
    !vyre.handle<i32>
    ```
  }];
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
  let genVerifyDecl = 1;
}

def Vyre_WordBuffer : ConfinedType<Vyre_Buffer,
    [CPred<"::llvm::cast<::vyre::BufferType>($_self).getElementType().isInteger(32)">],
    "a buffer of i32", "::vyre::BufferType">;

def Vyre_Scalar : AnyTypeOf<[I1, I8, I16, I32, I64, F16, BF16, F32, F64],
    "i1, i8 to i64, f16, bf16, f32 or f64">;
def Vyre_ScalarOrVector : AnyTypeOf<[Vyre_Scalar, FixedVectorOfAnyRank<[Vyre_Scalar]>],
    Vyre_Scalar.summary # ", or a vector of those">;

class Vyre_ElementOf<string buffer, string value> : TypesMatchWith<
    "'" # value # "' has the buffer's element type", buffer, value,
    "::llvm::cast<::vyre::BufferType>($_self).getElementType()">;

class Vyre_Op<string mnemonic, list<Trait> traits = []>
    : Op<Vyre_Dialect, mnemonic, traits>;

// For an op whose values have names in dumps, and perhaps known ranges. Names.cpp
// and Ranges.cpp have the rules of all ops.
defvar Vyre_Named = DeclareOpInterfaceMethods<OpAsmOpInterface,
    ["getAsmResultNames", "getAsmBlockArgumentNames"]>;
defvar Vyre_NamedMethods = [{
  void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
    ::vyre::detail::giveNames(getOperation()->getResults(), setName);
  }
  void $cppClass::getAsmBlockArgumentNames(
      ::mlir::Region &region, ::mlir::OpAsmSetValueNameFn setName) {
    ::vyre::detail::giveNames(region.getArguments(), setName);
  }
}];
class Vyre_NamedOp<string mnemonic, list<Trait> traits = []>
    : Vyre_Op<mnemonic, traits # [Vyre_Named]> {
  let extraClassDefinition = Vyre_NamedMethods;
}

defvar Vyre_RangedMethods = Vyre_NamedMethods # [{
  void $cppClass::inferResultRangesFromOptional(
      ::llvm::ArrayRef<::mlir::IntegerValueRange>, ::mlir::SetIntLatticeFn setRange) {
    ::vyre::detail::giveRanges(getOperation(), setRange);
  }
}];
class Vyre_RangedOp<string mnemonic, list<Trait> traits = []>
    : Vyre_NamedOp<mnemonic, traits # [DeclareOpInterfaceMethods<
          InferIntRangeInterface, ["inferResultRangesFromOptional"]>]> {
  let extraClassDefinition = Vyre_RangedMethods;
}

#endif // VYRE_DIALECT_VYREBASE_TD
