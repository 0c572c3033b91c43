#!/usr/bin/env bash
# lower.sh KERNELS BIN LLVM_BIN TRIPLE FOLDER: lowers the kernels with Vyre and with upstream alone.
# Writes three objects here, and both sides' GPU code to FOLDER.
set -euo pipefail
kernels=$1 bin=$2 llvm=$3 triple=$4 folder=$5

"$bin/vyre-opt" "$kernels" --linalg-generalize-named-ops \
  --sparsification-and-bufferization=parallelization-strategy=dense-outer-loop \
  --sparse-storage-specifier-to-llvm --convert-linalg-to-parallel-loops --cse -o loops.mlir
"$bin/vyre-opt" loops.mlir --vyre-offload -o offloaded.mlir
"$bin/vyre-compile" offloaded.mlir -o "$folder/sparse.vyre"

host=(--expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm
  --reconcile-unrealized-casts)
compile() {
  "$llvm/mlir-translate" --mlir-to-llvmir | "$llvm/opt" -O3 -mtriple="$triple" -mcpu=native |
    "$llvm/llc" -O3 -mcpu=native --relocation-model=pic --filetype=obj -o "$1.o"
}
"$bin/vyre-opt" offloaded.mlir --vyre-lower-to-llvm=chip=sm_80 | compile vyre
"$bin/vyre-opt" loops.mlir "${host[@]}" | compile serial
# The branches of an inner loop cannot stand in the scope that the first pass makes.
"$bin/vyre-opt" loops.mlir --convert-scf-to-openmp --canonicalize "${host[@]}" | compile openmp

# The sparsifier's own GPU code gives each row to a thread.
for name in spmv spmm sddmm; do
  "$bin/vyre-opt" loops.mlir --symbol-privatize=exclude=$name --symbol-dce --sparse-gpu-codegen \
    --gpu-lower-to-nvvm-pipeline='cubin-format=isa cubin-chip=sm_75 opt-level=3' |
    sed -n 's/.*assembly = "\([^"]*\)".*/\1/p' | sed 's/\\0A/\n/g; s/\\09/\t/g; s/\\22/"/g' \
    >"$folder/$name.ptx"
done
