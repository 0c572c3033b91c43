#!/bin/sh
# agree.sh WORK LIBRARIES FILE: runs FILE as upstream lowers it, and offloaded on the CPU and on
# the checking simulator. Fails unless all print the same, and then prints the remarks, the warnings
# of a run, and that output.
set -eu
work=$1 libraries=$2 file=$3
run() {
  mlir-runner "$work.$1.mlir" -O2 --entry-point-result=void --shared-libs="$libraries" \
    >"$work.raw" 2>"$work.$2.err" || { cat "$work.$2.err" >&2 && exit 1; }
  sed 's/base@ = 0x[0-9a-f]* //' "$work.raw" >"$work.$2.out"
}
vyre-opt "$file" --vyre-lower-to-llvm -o "$work.serial.mlir" 2>"$work.raw" ||
  { cat "$work.raw" >&2 && exit 1; }
vyre-opt "$file" --vyre-offload --mlir-print-debuginfo -o "$work.offloaded.mlir" 2>"$work.remarks" ||
  { cat "$work.remarks" >&2 && exit 1; }
vyre-opt "$work.offloaded.mlir" --vyre-lower-to-llvm=chip=sm_80 -o "$work.llvm.mlir"
run serial serial
VYRE_DEVICE=cpu VYRE_THREADS=3 run llvm cpu
VYRE_DEVICE=sim VYRE_CHECK=1 run llvm sim
diff "$work.serial.out" "$work.cpu.out" >&2
diff "$work.serial.out" "$work.sim.out" >&2
diff "$work.cpu.err" "$work.sim.err" >&2
cat "$work.remarks" "$work.cpu.err" "$work.serial.out"
