//===- Warp.cpp - Which lanes of a warp run next --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Warp.h"

namespace vyre::rt::sim {

void Warp::resume(Path path) {
  auto position = ready.end();
  while (position != ready.begin() && position[-1].pc < path.pc)
    --position;
  if (position != ready.begin() && position[-1].pc == path.pc)
    position[-1].lanes |= path.lanes;
  else
    ready.insert(position, path);
  joinPc = std::min(joinPc, path.pc);
}

bool Warp::select() {
  if (active)
    resume({pc, std::exchange(active, 0)});
  if (ready.empty())
    return false;
  pc = ready.back().pc;
  active = ready.back().lanes;
  ready.pop_back();
  joinPc = ready.empty() ? never : ready.back().pc;
  return true;
}

bool Warp::wake() {
  std::erase_if(sleepers, [&](Sleeper &sleeper) {
    bool isDue = sleeper.turns
                     ? --sleeper.turns == 0 || (!active && ready.empty())
                     : std::ranges::any_of(sleeper.watches, &Watch::hasChanged);
    if (isDue) {
      resume(sleeper.path);
      ++waits;
    }
    return isDue;
  });
  return active || !ready.empty();
}

void Warp::run(const Instruction *code, uint32_t count) {
  for (; count; --count) {
    if (pc >= joinPc && !select())
      return;
    const Instruction &in = code[pc++];
    work.instructions += in.cost;
    if (Mask lanes = active & predicate(in.guard))
      in.run(*this, in, lanes);
  }
}

} // namespace vyre::rt::sim
