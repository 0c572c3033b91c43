//===- Conditions.cpp - Evaluates a rule's conditions ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Folding.h"
#include "libraries/egraph/kernels/Worker.h"

using namespace vyre;
using namespace vyre::detail;

Key Worker::runTest(U32 place) {
  U32 code = program[place + TestCode], op = program[place + TestOp];
  U32 left = program[place + TestLeft], right = program[place + TestRight];
  U32 zero = b.u32(0);
  auto word = [&](auto value) {
    return Key{value.template to<uint32_t>(), zero, zero};
  };
  auto keyAt = [&](U32 first) {
    return Key{registerAt(first), registerAt(first + 1), registerAt(first + 2)};
  };
  auto lookUp = [&] {
    auto childOf = [&](U32 operand, uint32_t position) {
      return b.choose((op & 3) > position, [&] { return registerAt(operand); },
                      [&] { return operand; });
    };
    return word(classOf({op, childOf(left, 0), childOf(right, 1)}));
  };
  auto value = [&] {
    U32 id = registerAt(left);
    U32 row = b.choose(
        id != ~0u, [&] { return groups.rowOf(id); }, [&] { return zero; });
    return b.choose(
        isConstant(row), [&] { return rows.keyOf(row & ~constantBit); },
        [&] { return keyAt(right); });
  };
  auto fold = [&] {
    Key result = foldKeys(op, keyAt(left), keyAt(right));
    result.op = b.select(code == TestCompare, result.left, result.op);
    return result;
  };
  auto test = [&] {
    U32 one = registerAt(left), other = registerAt(right);
    Bool isSymbol = b.andThen((code == TestSymbol) & (one != ~0u),
                              [&] { return groups.symbols().contains(one); });
    Bool isSame = (code == TestSame) & (one != ~0u) & (one == other);
    U32 bit = 2 * min(one, 1) + min(other, 1);
    return word(isSymbol | isSame |
                ((code == TestLogic) & ((op >> bit & 1) != 0)));
  };
  auto literal = [&] { return Key{op, left, right}; };
  return b.choose(code >= TestSymbol, test, [&] {
    return b.choose(code >= TestFold, fold, [&] {
      return b.choose(code == TestLookUp, lookUp, [&] {
        return b.choose(code == TestValue, value, literal);
      });
    });
  });
}

Bool Worker::passesTests() {
  auto step = [&](U32 i, U32) {
    Key result = runTest(ruleWord(RuleTests) + i * TestWords);
    U32 frame = ruleWord(RuleAtomCount) + i;
    setFrameWord(frame, 0, result.op);
    setFrameWord(frame, 1, result.left);
    setFrameWord(frame, 2, result.right);
    return result.op;
  };
  return b.fold(upTo(ruleWord(RuleTestCount)), 1, b.u32(0), step) != 0;
}
