//===- Arithmetic.h - Code for the host and for a GPU alike -----*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_UNITTESTS_SIMULATOR_KERNELS_ARITHMETIC_H
#define VYRE_UNITTESTS_SIMULATOR_KERNELS_ARITHMETIC_H

#ifdef __CUDACC__
#define VYRE_ANYWHERE __host__ __device__
#else
#define VYRE_ANYWHERE
#endif

namespace arithmetic {

using U64 = unsigned long long;
/// Room for the results of one call of `compute`.
constexpr unsigned resultCount = 160;

template <typename To, typename From>
VYRE_ANYWHERE To bitsAs(From from) {
  To to = 0;
  __builtin_memcpy(&to, &from,
                   sizeof(From) < sizeof(To) ? sizeof(From) : sizeof(To));
  return to;
}

template <typename U, typename S>
VYRE_ANYWHERE U64 *integers(U64 *out, U a, U b) {
  constexpr unsigned bits = sizeof(U) * 8;
  S x = S(a), y = S(b);
  unsigned shift = b % bits;
  *out++ = U(a + b);
  *out++ = U(U64(a) * b - a);
  *out++ = b ? a / b : 0;
  *out++ = b ? a % b : 0;
  *out++ = y && y != -1 ? S(x / y) : 0;
  *out++ = y && y != -1 ? S(x % y) : 0;
  *out++ = S(x / 7) + U64(a % 13);
  *out++ = U(U64(a) << shift);
  *out++ = U(x >> shift);
  *out++ = U(a >> shift | U64(a) << (bits - shift) % bits);
  *out++ = U(x < y ? x : y);
  *out++ = a < b ? b : a;
  *out++ = U(x < 0 ? 0 - a : a);
  *out++ = U((a & ~b) ^ (a >> 3 & 0x1c));
  *out++ = (x <= y) + 2 * (a >= b) + 4 * (a == b);
  *out++ = U(a + b) < a ? U(-1) : U(a + b);
  *out++ = bitsAs<U64>(float(x));
  *out++ = bitsAs<U64>(double(a));
  return out;
}

/// No product feeds a sum, so that no compiler can fuse them.
template <typename F>
VYRE_ANYWHERE U64 *floats(U64 *out, F a, F b) {
  *out++ = bitsAs<U64>(a + b);
  *out++ = bitsAs<U64>(a * b);
  *out++ = bitsAs<U64>(a / b);
  *out++ = bitsAs<U64>(a < b ? -a : b);
  *out++ = static_cast<long long>(a);
  *out++ = static_cast<short>(int(b));
  *out++ = bitsAs<U64>(float(double(a) - 0.1));
  return out;
}

VYRE_ANYWHERE __attribute__((noinline)) inline U64 collatz(U64 value,
                                                           int limit) {
  int steps = 0;
  for (; value > 1 && steps < limit; ++steps)
    value = value % 2 ? 3 * value + 1 : value / 2;
  return value + steps;
}

VYRE_ANYWHERE inline U64 control(U64 a, U64 b) {
  unsigned char digits[24];
  for (unsigned i = 0; i < 24; ++i)
    digits[i] = a >> 2 * i;
  for (unsigned i = 0; i < b % 24; ++i) {
    unsigned char &digit = digits[(a + 7 * i) % 24];
    switch (digit % 8) {
    case 0:
      b += 11;
      continue;
    case 1:
      a ^= b >> 7;
      break;
    case 2:
      a = a * 5 + digit;
      break;
    case 3:
      a -= collatz(b, digit);
      break;
    case 4:
      if (a % 16 == 3)
        return b;
      break;
    case 6:
      a = ~a >> 1;
      break;
    default:
      a += i;
    }
    digit += i;
  }
  return a + digits[b % 24];
}

VYRE_ANYWHERE inline void compute(U64 *out, U64 a, U64 b) {
  __extension__ using Wide = unsigned __int128;
  out = integers<unsigned char, signed char>(out, a, b);
  out = integers<unsigned short, short>(out, a, b);
  out = integers<unsigned, int>(out, a, b);
  out = integers<U64, long long>(out, a, b);
  out = floats(out, float(short(a)) / 3, float(short(b) | 1) / 7);
  out = floats(out, double(int(a)) / 3, double(int(b) | 1) / 7);
  *out++ = (Wide(a) * b + (Wide(b) << 64 | a)) >> 60;
  *out++ = (a & 0xff) << 24 | (a >> 8 & 0xff) << 16 | (b >> 24 & 0xff);
  *out++ = collatz(a, 50);
  *out++ = control(a, b);
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  *out++ = __popcll(a) + 256 * __clzll(a | 1) + 65536 * __ffs(int(b));
#else
  *out++ = __builtin_popcountll(a) + 256 * __builtin_clzll(a | 1) +
           65536 * __builtin_ffs(int(b));
#endif
}

} // namespace arithmetic

#endif // VYRE_UNITTESTS_SIMULATOR_KERNELS_ARITHMETIC_H
