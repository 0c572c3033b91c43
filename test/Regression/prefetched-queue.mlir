// No stage may end between a gathered push and its flush.
// RUN: vyre-compile %s --chip=sm_75 -o %t.vyre
// RUN: vyre-run program %t.vyre --device cpu --threads 1 --arg n=10000 \
// RUN:   --arg first=zeros:10000 --arg first_len=0 --arg second=zeros:10000 --arg second_len=0 \
// RUN:   --print second | tr -cs 0-9 '\n' | grep . | sort -u | count 10000

!rw = !vyre.buffer<i32, read_write>

vyre.program @p(%first: !rw, %first_len: !rw, %second: !rw, %second_len: !rw, %n: i32) level(work) {
  %zero = arith.constant 0 : i32
  vyre.forall %i = %zero to %n {
    vyre.prefetch %first[%i] : !rw
    vyre.queue.push %i to %first, %first_len : !rw, !rw
    vyre.prefetch %second[%i] : !rw
    vyre.queue.push %i to %second, %second_len : !rw, !rw
  }
}
