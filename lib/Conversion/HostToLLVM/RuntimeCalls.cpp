//===- RuntimeCalls.cpp - Host ops as calls of the C API ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/HostToLLVM/RuntimeCalls.h"

#include "Conversion/HostToLLVM/Extent.h"
#include "Vyre-c/Runtime.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace vyre;

static VyreType typeCodeOf(Type element) {
  if (element.isF16() || element.isBF16())
    return element.isF16() ? VyreF16 : VyreBF16;
  if (isa<FloatType>(element))
    return element.isF32() ? VyreF32 : VyreF64;
  return VyreType(VyreI8 + llvm::Log2_32(element.getIntOrFloatBitWidth() / 8));
}

namespace {

/// Builds the calls of one module, which share its globals.
class RuntimeCalls {
public:
  RuntimeCalls(ModuleOp module, const rt::Artifact &compiled)
      : module(module),
        artifact(compiled.programs.empty() ? "" : compiled.serialize()),
        programs(compiled.programs), symbols(module),
        b(module.getLoc(), module.getContext()),
        pointer(b.getType<LLVM::LLVMPointerType>()) {}

  /// Gives the results of `op`.
  template <typename Op>
  SmallVector<Value> replace(OpBuilder &at, Op op,
                             typename Op::Adaptor adaptor) {
    b = ImplicitLocOpBuilder(op.getLoc(), at);
    // The op may stand in a loop of any dialect, which must not grow the stack.
    Value stack = LLVM::StackSaveOp::create(b, pointer);
    SmallVector<Value> results = lower(adaptor, op);
    LLVM::StackRestoreOp::create(b, stack);
    return results;
  }

  /// A function could not be declared, which has been reported.
  bool hasFailed = false;

private:
  Value i32(int32_t value) {
    return LLVM::ConstantOp::create(b, b.getI32Type(), value);
  }
  Value i64(int64_t value) {
    return LLVM::ConstantOp::create(b, b.getI64Type(), value);
  }
  Value toI64(Value index) {
    return arith::IndexCastOp::create(b, b.getI64Type(), index);
  }

  Value call(StringRef name, Type result, ValueRange arguments) {
    FailureOr<LLVM::LLVMFuncOp> function = failure();
    if (Operation *own = symbols.lookup(name);
        own && !isa<LLVM::LLVMFuncOp>(own)) {
      if (!hasFailed)
        own->emitOpError("has the name of a function that host ops call; "
                         "declare it as an 'llvm.func'");
    } else if (!hasFailed) {
      function = LLVM::lookupOrCreateFn(
          b, module, name, llvm::to_vector(arguments.getTypes()), result);
    }
    hasFailed |= failed(function);
    // The driver would add a second message to a pattern's failure.
    return hasFailed
               ? i32(0)
               : LLVM::CallOp::create(b, *function, arguments).getResult();
  }

  /// A global of the module's own, whose name is made unique.
  LLVM::GlobalOp addGlobal(StringRef name, Type type, Attribute constant) {
    OpBuilder detached(b.getContext());
    auto global = LLVM::GlobalOp::create(
        detached, b.getLoc(), type,
        /*isConstant=*/bool(constant), LLVM::Linkage::Private, name, constant);
    symbols.insert(global, module.getBody()->begin());
    return global;
  }

  Value addressOfBytes(StringRef name, StringAttr bytes) {
    LLVM::GlobalOp &global = strings[bytes];
    if (!global)
      global = addGlobal(
          name, LLVM::LLVMArrayType::get(b.getI8Type(), bytes.size()), bytes);
    return LLVM::AddressOfOp::create(b, global);
  }

  Value addressOfName(StringRef name) {
    return addressOfBytes("vyre_name", b.getStringAttr(name.str() + '\0'));
  }

  Value addressOfCache() {
    if (!cache) {
      cache = addGlobal("vyre_module", pointer, nullptr);
      OpBuilder::InsertionGuard guard(b);
      b.createBlock(&cache.getInitializerRegion());
      LLVM::ReturnOp::create(b, LLVM::ZeroOp::create(b, pointer));
    }
    return LLVM::AddressOfOp::create(b, cache);
  }

  Value allocate(Type type, size_t count) {
    return LLVM::AllocaOp::create(b, pointer, type, i64(int64_t(count)));
  }

  /// Stores `values` as the fields or elements of element `index`.
  void store(Value base, Type type, int32_t index, ValueRange values) {
    for (auto [field, value] : llvm::enumerate(values))
      LLVM::StoreOp::create(
          b, value,
          LLVM::GEPOp::create(b, pointer, type, base,
                              ArrayRef<LLVM::GEPArg>{index, int32_t(field)}));
  }

  /// The address of a memref's lowest element, and the length of its buffer.
  std::pair<Value, Value> describe(Value array) {
    vyre::detail::Extent extent(b, array);
    Storage storage = *getStorage(array.getType());
    auto inLanes = [&](Value count) -> Value {
      return storage.lanes == 1
                 ? toI64(count)
                 : LLVM::MulOp::create(b, toI64(count), i64(storage.lanes));
    };
    Value base = LLVM::IntToPtrOp::create(
        b, pointer,
        toI64(memref::ExtractAlignedPointerAsIndexOp::create(b, array)));
    return {LLVM::GEPOp::create(b, pointer, storage.type, base,
                                ValueRange{inLanes(extent.low)}),
            inLanes(extent.length)};
  }

  /// The fields of a `VyreArgument`.
  SmallVector<Value> describeArgument(StringRef name, Value value) {
    Type type = value.getType();
    VyreArgumentKind kind = VyreArgumentBuffer;
    VyreType element = VyreI8;
    Value size = i64(0);
    if (auto array = dyn_cast<MemRefType>(type)) {
      kind = VyreArgumentArray;
      element = typeCodeOf(getStorage(array)->type);
      std::tie(value, size) = describe(value);
    } else if (isa<FloatType>(type)) {
      kind = VyreArgumentFloat;
      if (!type.isF64())
        value = LLVM::FPExtOp::create(b, b.getF64Type(), value);
    } else if (type.isInteger()) {
      kind = VyreArgumentUnsigned;
      if (!type.isInteger(64))
        value = LLVM::ZExtOp::create(b, b.getI64Type(), value);
    }
    return {addressOfName(name), i32(kind), i32(element), value, size};
  }

  Value describeShape(LaunchOp::Adaptor op) {
    if (op.getGrid().empty() && op.getWorkgroup().empty())
      return LLVM::ZeroOp::create(b, pointer);
    Type axes = LLVM::LLVMArrayType::get(b.getI32Type(), 3);
    Value shape = allocate(axes, 2);
    for (auto [index, given] :
         llvm::enumerate(std::array{op.getGrid(), op.getWorkgroup()})) {
      SmallVector<Value> sizes(given);
      sizes.resize(3, i32(!given.empty()));
      store(shape, axes, int32_t(index), sizes);
    }
    return shape;
  }

  /// What both kinds of launch pass first.
  SmallVector<Value> describeLaunch(auto op) {
    static_assert(sizeof(VyreArgument) == 32);
    Type i32Type = b.getI32Type(), i64Type = b.getI64Type();
    Type type = LLVM::LLVMStructType::getLiteral(
        b.getContext(), {pointer, i32Type, i32Type, i64Type, i64Type});
    size_t count = op.getValues().size();
    Value arguments = allocate(type, count);
    for (auto [index, name, value] :
         llvm::enumerate(op.getNames().template getAsValueRange<StringAttr>(),
                         op.getValues()))
      store(arguments, type, int32_t(index), describeArgument(name, value));
    return {addressOfCache(),
            addressOfBytes("vyre_artifact", b.getStringAttr(artifact)),
            i64(int64_t(artifact.size())),
            addressOfName(op.getProgram()),
            arguments,
            i64(int64_t(count))};
  }

  SmallVector<Value> lower(LaunchOp::Adaptor op, LaunchOp) {
    SmallVector<Value> arguments = describeLaunch(op);
    arguments.push_back(describeShape(op));
    return {call("vyreLaunchEmbedded", b.getI32Type(), arguments)};
  }

  SmallVector<Value> lower(OffloadOp::Adaptor op, OffloadOp) {
    const rt::Signature &program =
        *llvm::find_if(programs, [&](const rt::Signature &each) {
          return each.name == op.getProgram();
        });
    std::string isWritten;
    for (StringRef name : op.getNames().getAsValueRange<StringAttr>())
      isWritten +=
          char(llvm::any_of(program.parameters, [&](const rt::Parameter &each) {
            return each.name == name &&
                   each.access.value_or(rt::Access::Read) != rt::Access::Read;
          }));
    SmallVector<Value> arguments = describeLaunch(op);
    arguments.push_back(addressOfName(isWritten));
    Value status = call("vyreOffload", b.getI32Type(), arguments);
    return {
        LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ne, status, i32(VyreOk))};
  }

  SmallVector<Value> lower(SyncOp::Adaptor op, SyncOp) {
    Value first = LLVM::ZeroOp::create(b, pointer), bytes = i64(-1);
    if (Value array = op.getArray()) {
      std::tie(first, bytes) = describe(array);
      bytes = LLVM::MulOp::create(
          b, bytes,
          i64(getStorage(array.getType())->type.getIntOrFloatBitWidth() / 8));
    }
    call("vyreOffloadSync", b.getType<LLVM::LLVMVoidType>(),
         {first, bytes, i32(int32_t(op.getUse()))});
    return {};
  }

  SmallVector<Value> lower(DeviceAllocOp::Adaptor adaptor, DeviceAllocOp op) {
    Value place = allocate(pointer, 1);
    Value status =
        call("vyreBufferAllocate", b.getI32Type(),
             {LLVM::ZeroOp::create(b, pointer),
              i32(typeCodeOf(op.getHandle().getType().getElementType())),
              toI64(adaptor.getSize()), place});
    return {LLVM::LoadOp::create(b, pointer, place), status};
  }

  SmallVector<Value> copy(StringRef function, Value handle, Value array) {
    auto [first, size] = describe(array);
    return {call(function, b.getI32Type(), {handle, first, size, i64(0)})};
  }
  SmallVector<Value> lower(UploadOp::Adaptor op, UploadOp) {
    return copy("vyreBufferUpload", op.getHandle(), op.getArray());
  }
  SmallVector<Value> lower(DownloadOp::Adaptor op, DownloadOp) {
    return copy("vyreBufferDownload", op.getHandle(), op.getArray());
  }
  SmallVector<Value> lower(DeviceFreeOp::Adaptor op, DeviceFreeOp) {
    call("vyreBufferDestroy", b.getType<LLVM::LLVMVoidType>(),
         op.getOperands());
    return {};
  }

  ModuleOp module;
  std::string artifact;
  ArrayRef<rt::Signature> programs;
  SymbolTable symbols;
  ImplicitLocOpBuilder b;
  Type pointer;
  DenseMap<StringAttr, LLVM::GlobalOp> strings;
  LLVM::GlobalOp cache;
};

template <typename Op>
struct CallRuntime : OpConversionPattern<Op> {
  CallRuntime(const TypeConverter &types, MLIRContext *context,
              RuntimeCalls &calls)
      : OpConversionPattern<Op>(types, context), calls(calls) {}

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(op, calls.replace(rewriter, op, adaptor));
    return success();
  }

  RuntimeCalls &calls;
};

} // namespace

LogicalResult vyre::detail::lowerToRuntimeCalls(ModuleOp module,
                                                const rt::Artifact &artifact) {
  SmallVector<Operation *> ops;
  WalkResult nested = module.walk([&](Operation *op) -> WalkResult {
    if (!op->hasTrait<OnHost>())
      return success();
    ops.push_back(op);
    if (SymbolTable::getNearestSymbolTable(op) == module)
      return success();
    return op->emitOpError(
        "must stand in the module of its programs, not in a nested one");
  });
  if (nested.wasInterrupted())
    return failure();

  MLIRContext *context = module.getContext();
  auto toPointer = [](HandleType handle) -> Type {
    return LLVM::LLVMPointerType::get(handle.getContext());
  };
  TypeConverter types;
  types.addConversion([](Type type) { return type; });
  types.addConversion(toPointer);
  RuntimeCalls calls(module, artifact);
  RewritePatternSet patterns(context);
  patterns
      .add<CallRuntime<LaunchOp>, CallRuntime<OffloadOp>, CallRuntime<SyncOp>,
           CallRuntime<DeviceAllocOp>, CallRuntime<UploadOp>,
           CallRuntime<DownloadOp>, CallRuntime<DeviceFreeOp>>(types, context,
                                                               calls);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !op->hasTrait<OnHost>(); });
  if (failed(applyPartialConversion(
          ops, target, std::move(patterns),
          {.buildMaterializations = false,
           .foldingMode = DialectConversionFoldingMode::Never})) ||
      calls.hasFailed)
    return failure();

  // Ops of any dialect may pass a handle on, and no pattern can know them all.
  AttrTypeReplacer replacer;
  replacer.addReplacement(toPointer);
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  module.walk([](UnrealizedConversionCastOp bridge) {
    if (llvm::equal(bridge.getOperandTypes(), bridge.getResultTypes()))
      IRRewriter(bridge).replaceOp(bridge, bridge.getOperands());
  });
  return success();
}
