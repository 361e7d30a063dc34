// The most arithmetic that the CPU can do: independent chains of multiply-adds in its widest vectors.
#include <omp.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {
namespace {

constexpr int chains = 12;  // latency times ports, with room to spare, and they still fit 16 registers
constexpr int rounds = 1'000'000;

template <class T, int kBytes>
[[gnu::always_inline]] inline double multiply_add() {
  using Vector [[gnu::vector_size(kBytes)]] = T;
  const volatile T unknown = 0.5;
  const Vector half = Vector{} + unknown;
  Vector sums[chains];
  for (Vector& sum : sums) sum = Vector{} + unknown;
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (Vector& sum : sums) sum = sum * half + half;
  }
  [[maybe_unused]] volatile Vector kept;
  for (const Vector& sum : sums) kept = sum;
  return 2.0 * chains * rounds * kBytes / sizeof(T);
}

#ifdef __x86_64__
template <class T>
__attribute__((target("avx512f"))) double with_avx512() {
  return multiply_add<T, 64>();
}
template <class T>
__attribute__((target("avx2,fma"))) double with_avx2() {
  return multiply_add<T, 32>();
}
#endif

template <class T>
double on_one_core() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return with_avx512<T>();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2<T>();
#endif
  return multiply_add<T, 16>();
}

}  // namespace

// The 16-bit types are widened to float here.
double peak_work(Arithmetic arithmetic, bool matrix_units) {
  double operations = 0;
  if (matrix_units) return operations;
#pragma omp parallel reduction(+ : operations)
  operations += arithmetic == Arithmetic::f64 ? on_one_core<double>() : on_one_core<float>();
  return operations;
}

// Products of 16-bit parts make those of floats, too.
bool reaches_peak(Arithmetic arithmetic) {
  static const std::string facts = read_if_present("/proc/cpuinfo");
  return arithmetic == Arithmetic::f64 ||
         std::ranges::none_of(Strings{" amx_bf16", " avx512_bf16", " avx512_fp16", " sve", " bf16"},
                              [](const std::string& flag) { return contains(facts, flag); });
}

}  // namespace opjudge::device
