//===- HoistChecks.cpp - One bounds check for a whole loop ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Utils/Remarks.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// A longer body is not copied to save it a few checks.
constexpr size_t maxCopiedOps = 256;
constexpr unsigned maxIndexDepth = 6;

std::optional<Line> vyre::detail::findProgression(ProgramBuilder &b,
                                                  Value index, Value counter,
                                                  Operation *op,
                                                  unsigned depth) {
  if (index == counter)
    return Line{b.u32(1), b.u32(0)};
  if (isDefinedOutside(index, op))
    return Line{b.u32(0), {b, index}};
  Operation *term = index.getDefiningOp();
  if (depth == maxIndexDepth ||
      !isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(term))
    return std::nullopt;
  std::optional<Line> lhs = findProgression(b, term->getOperand(0), counter, op,
                                            depth + 1),
                      rhs = findProgression(b, term->getOperand(1), counter, op,
                                            depth + 1);
  if (!lhs || !rhs)
    return std::nullopt;
  if (isa<arith::AddIOp>(term))
    return Line{lhs->scale + rhs->scale, lhs->offset + rhs->offset};
  if (isa<arith::SubIOp>(term))
    return Line{lhs->scale - rhs->scale, lhs->offset - rhs->offset};
  if (matchPattern(lhs->scale, m_Zero()))
    std::swap(lhs, rhs);
  if (!matchPattern(rhs->scale, m_Zero()))
    return std::nullopt;
  return Line{lhs->scale * rhs->offset, lhs->offset * rhs->offset};
}

HoistedChecks::HoistedChecks(ProgramBuilder &b, Operation *op, Value counter,
                             Span range, bool hoists)
    : fits(b.boolean(true)), counter(counter), begin(range.begin) {
  if (!hoists || holds<AllocOp>(op) ||
      collect<Operation *>(op).size() > maxCopiedOps)
    return;
  for (AccessOpInterface access : collect<AccessOpInterface>(op)) {
    // A branch may be there to keep a neighbour's index in bounds.
    if (access.getInBounds() ||
        isa<BitsetTestOp, BitsetInsertOp, BitsetSetOp>(access) ||
        !isDefinedOutside(access.getBuffer(), op) ||
        isDefinedOutside(access.getIndex(), op) ||
        (access->getParentOp() != op && access.getIndex() != counter))
      continue;
    std::optional<Line> line =
        findProgression(b, access.getIndex(), counter, op);
    if (!line)
      continue;
    U32 length = AnyBuffer(b, access.getBuffer()).size(),
        first = range.begin * line->scale + line->offset;
    U64 reach = matchPattern(line->scale, m_One())
                    ? range.size().to<uint64_t>()
                    : saturatingSub(range.size(), 1).to<uint64_t>() *
                              line->scale.to<uint64_t>() +
                          1;
    fits = fits & (access.getIndex() == counter
                       ? range.end <= length
                       : first.to<uint64_t>() + reach <= length.to<uint64_t>());
    remarkDone(access, "hoist-checks",
               isa<ForallOp>(op) ? "it is checked once for all items"
                                 : "it is checked once for its row");
    accesses.emplace_back(access, Line{line->scale, first});
  }
}

void HoistedChecks::dropChecks() const {
  for (auto [access, line] : accesses) {
    access.setInBounds(true);
    if (access.getIndex() == counter)
      continue;
    // Vector code needs to know that the index does not wrap.
    ProgramBuilder b(access);
    constexpr auto nuw = arith::IntegerOverflowFlags::nuw;
    Value round =
        b.createOrFold<arith::SubIOp>(b.getLoc(), counter, begin, nuw);
    Value step =
        b.createOrFold<arith::MulIOp>(b.getLoc(), round, line.scale, nuw);
    access->replaceUsesOfWith(access.getIndex(),
                              b.make<arith::AddIOp>(step, line.offset, nuw));
  }
}
