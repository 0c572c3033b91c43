//===- Describe.cpp - What the runtime is told of a program ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Pipelines/Describe.h"
#include "Vyre/Analysis/LaunchExpression.h"
#include "Vyre/Conversion/Passes.h"
#include "Vyre/Transforms/FaultTable.h"
#include "Vyre/Transforms/Passes.h"

#include <set>

using namespace mlir;
using namespace vyre;

static rt::ScalarType describe(Type type) {
  using enum rt::ScalarType;
  if (type.isF16() || type.isBF16())
    return type.isF16() ? F16 : BF16;
  if (isa<FloatType>(type))
    return type.isF32() ? F32 : F64;
  constexpr rt::ScalarType integers[] = {I8, I16, I32, I64};
  return integers[llvm::Log2_32(type.getIntOrFloatBitWidth() / 8)];
}

static rt::SourcePlace describe(Location loc) {
  rt::SourcePlace place;
  if (FileLineColLoc position = getPosition(loc))
    place = {position.getFilename().str(), position.getLine(),
             position.getColumn()};
  place.region = getRegionPath(loc);
  return place;
}

static rt::Parameter describe(StringRef name, Type type) {
  auto buffer = dyn_cast<BufferType>(type);
  if (!buffer)
    return {name.str(), describe(type)};
  // In the order of `Access`.
  constexpr rt::Access accesses[] = {rt::Access::Read, rt::Access::Write,
                                     rt::Access::ReadWrite};
  return {name.str(), describe(buffer.getElementType()),
          accesses[static_cast<size_t>(buffer.getAccess())],
          buffer.getLength()};
}

/// Appends an expression for each operand of `op`.
static LogicalResult
describeOperands(Operation *op, Known known,
                 std::vector<rt::Expression> &expressions) {
  for (Value operand : op->getOperands()) {
    std::optional<rt::Expression> expression =
        toLaunchExpression(operand, known);
    if (!expression)
      return op->emitOpError("has an operand that the runtime cannot compute");
    expressions.push_back(std::move(*expression));
  }
  return success();
}

FailureOr<rt::Signature> vyre::detail::describeProgram(ProgramOp program) {
  rt::Signature signature;
  signature.name = program.getSymName().str();
  signature.workLevel = program.getLevel() != Level::Core;
  signature.whyNoCpu = findCpuObstacle(program).str();
  for (BlockArgument argument : program.getBody()->getArguments())
    signature.parameters.push_back(describe(
        program.getArgumentName(argument.getArgNumber()), argument.getType()));
  if (program.getWorkgroupSize()) {
    SmallVector<uint32_t> sizes(*program.getWorkgroupSize());
    sizes.resize(3, 1);
    signature.workgroupSize = {sizes[0], sizes[1], sizes[2]};
  }

  for (RequireOp op : program.getOps<RequireOp>()) {
    std::vector<rt::Expression> operands;
    if (failed(describeOperands(op, Known::Arguments, operands)))
      return failure();
    signature.requirements.push_back({operands.front(),
                                      op.getMessage().str(),
                                      {operands.begin() + 1, operands.end()},
                                      describe(op.getLoc())});
  }
  for (DefaultGridOp op : program.getOps<DefaultGridOp>())
    if (failed(
            describeOperands(op, Known::WorkgroupSize, signature.defaultGrid)))
      return failure();
  return signature;
}

FailureOr<rt::Kernel> vyre::detail::describeKernel(ProgramOp program) {
  rt::Kernel kernel;
  kernel.symbol = getKernelSymbol(program.getSymName());
  for (const FaultEntry &site : getFaultTable(program))
    kernel.faults.push_back({site.kind, site.text.str(), describe(site.loc)});

  // Scratch buffers are parameters in the order of this walk.
  WalkResult result = program.walk([&](Operation *op) {
    if (auto barrier = dyn_cast<BarrierOp>(op))
      (barrier.getGroup() == Group::Grid ? kernel.hasGridBarriers
                                         : kernel.hasWorkgroupBarriers) = true;
    if (isa<WatchOp>(op))
      kernel.places.push_back(describe(op->getLoc()));
    if (auto scratch = dyn_cast<ScratchOp>(op)) {
      std::vector<rt::Expression> length;
      if (failed(describeOperands(op, Known::WholeLaunch, length)))
        return WalkResult::interrupt();
      kernel.scratch.push_back({scratch.getName().str(),
                                describe(scratch.getType().getElementType()),
                                length.front(), !scratch.getUninitialized(),
                                scratch->hasAttr(poolName)});
    }
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  return kernel;
}

std::vector<rt::SourcePlace> vyre::detail::describeRegions(ProgramOp program) {
  std::vector<rt::SourcePlace> places;
  std::set<std::tuple<std::string, uint32_t, uint32_t>> positions;
  program.walk([&](Operation *op) {
    if (!isa<AccessOpInterface, BarrierOp>(op) && !op->hasTrait<SubgroupWide>())
      return;
    rt::SourcePlace place = describe(op->getLoc());
    place.file = getLineTableName(place.file);
    if (!place.region.empty() &&
        positions.emplace(place.file, place.line, place.column).second)
      places.push_back(std::move(place));
  });
  return places;
}

void vyre::detail::describeResumption(Operation *function, rt::Kernel &kernel) {
  auto words = function->getAttrOfType<DenseI64ArrayAttr>(savedWordsName);
  if (!words)
    return;
  using enum rt::Expression::Op;
  rt::Expression length{{{Constant, static_cast<uint64_t>(words[0])},
                         {WorkgroupSize},
                         {Mul, 0, {0, 1}},
                         {Constant, static_cast<uint64_t>(words[1])},
                         {Add, 0, {2, 3}},
                         {GridSize},
                         {Mul, 0, {4, 5}}}};
  kernel.scratch.push_back({"saved", rt::ScalarType::I64, length});
  kernel.resumable = true;
  kernel.hasGridBarriers = false;
}
