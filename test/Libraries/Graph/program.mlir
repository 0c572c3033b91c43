// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: vyre-compile %s -o f32.vyre
// RUN: sed s/f32/i8/g %s | vyre-compile - -o i8.vyre
// RUN: sed s/weights/others/g %s | vyre-compile - -o others.vyre
// RUN: printf 'a b 0.3\nb c 2\nc a 200\n' > g.el

// DEFINE: %{bound} = --arg count=nodes --arg next=zeros:nodes --arg first=zeros:edges --print next --print first

// RUN: vyre-run program f32.vyre --graph g.el %{bound} --save first=first.tsv --repeat 2 | FileCheck %s
// CHECK: next = 1, 2, 0
// CHECK: first = 0.3, 2, 200
// RUN: paste -s first.tsv | FileCheck %s --check-prefix=SAVED --match-full-lines
// SAVED: node value a 0.3 b 2 c 200

// RUN: vyre-run program i8.vyre --graph g.el %{bound} --unweighted | FileCheck %s --check-prefix=ONES
// RUN: vyre-run program i8.vyre --graph g.el %{bound} --arg weights=1,1,1 | FileCheck %s --check-prefix=ONES
// RUN: echo 'a a -1' | vyre-run program others.vyre --graph - %{bound} --arg others=1
// ONES: first = 1, 1, 1

// RUN: %exits 1 vyre-run program i8.vyre --graph g.el %{bound} | grep "argument 'weights': an i8 cannot hold the graph's 0.3 exactly"
// RUN: echo '1 1 256' | %exits 1 vyre-run program i8.vyre --graph - %{bound} | grep 'cannot hold'
// RUN: echo '1 1 16777217' | %exits 1 vyre-run program f32.vyre --graph - %{bound} | grep 'cannot hold'
// RUN: echo '1 1 0.123456789' | %exits 1 vyre-run program f32.vyre --graph - %{bound} | grep 'cannot hold'

// Every declared node has a row.
// RUN: printf 'p sp 1100000 1\na 1 9 4\n' > sparse.gr
// RUN: vyre-run program f32.vyre --graph sparse.gr --arg count=1 --arg next=zeros:1 --arg first=zeros:1 --print next | grep 'next = 8'

// RUN: %exits 1 vyre-run program f32.vyre --graph g.el --undirected %{bound} --save first=none.tsv | grep "each of 3 nodes, but 'first' has 6"
// RUN: %exits 1 vyre-run program f32.vyre --graph g.el %{bound} --save first=g.el
// RUN: %exits 2 vyre-run program f32.vyre --undirected
// RUN: vyre-compile %inputs/scale.mlir -o scale.vyre
// RUN: %exits 1 vyre-run program scale.vyre --graph g.el | grep "has no buffer named 'offsets'"

// The target and the weight of each node's first arc.
vyre.program @first_arcs(%offsets: !vyre.buffer<i32, read>, %targets: !vyre.buffer<i64, read>,
                         %weights: !vyre.buffer<f32, read>, %count: i32,
                         %next: !vyre.buffer<i64, read_write>,
                         %first: !vyre.buffer<f32, read_write>) level(work) {
  %zero = arith.constant 0 : i32
  vyre.forall %node = %zero to %count {
    %arc = vyre.load %offsets[%node] : !vyre.buffer<i32, read>
    %target = vyre.load %targets[%arc] : !vyre.buffer<i64, read>
    %weight = vyre.load %weights[%arc] : !vyre.buffer<f32, read>
    vyre.store %target, %next[%node] : !vyre.buffer<i64, read_write>
    vyre.store %weight, %first[%node] : !vyre.buffer<f32, read_write>
  }
}
