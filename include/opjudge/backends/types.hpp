// Each back end's own f16, bf16, c64 and c128.
#pragma once

#if defined(__MACACC__)

#include <maca_bfloat16.h>
#include <maca_fp16.h>
#include <thrust/complex.h>

namespace opjudge {

using f16 = __half;
using bf16 = __maca_bfloat16;
using c64 = thrust::complex<float>;
using c128 = thrust::complex<double>;

}  // namespace opjudge

#elif defined(__CUDACC__)

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cuda/std/complex>

namespace opjudge {

using f16 = __half;
using bf16 = __nv_bfloat16;
using c64 = ::cuda::std::complex<float>;
using c128 = ::cuda::std::complex<double>;

}  // namespace opjudge

#elif defined(__HIP__)

#include <hip/hip_runtime.h>
// The others need it first.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

#include <complex>

namespace opjudge {

using f16 = __half;
using bf16 = hip_bfloat16;
using c64 = std::complex<float>;
using c128 = std::complex<double>;

}  // namespace opjudge

#else

#include <bit>
#include <complex>
#include <cstdint>

namespace opjudge {

#ifdef __aarch64__
using f16 = __fp16;
#elif defined(__FLT16_MAX__)
using f16 = _Float16;
#else
// g++ 11 has no _Float16 on x86. This one rounds to the nearest even too, and keeps a NaN's payload.
struct f16 {
  std::uint16_t bits;

  f16() = default;
  constexpr f16(float value) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t size = wide & 0x7fffffffU;
    const std::uint32_t narrow =
        size > 0x7f800000U    ? 0x7e00U | (size >> 13U & 0x3ffU)
        : size >= 0x477ff000U ? 0x7c00U
        : size >= 0x38800000U ? (size - 0x38000000U + 0xfffU + (size >> 13U & 1U)) >> 13U
                              // Beside 0.5, a float's last bit is worth the least subnormal.
                              : std::bit_cast<std::uint32_t>(std::bit_cast<float>(size) + 0.5F) - 0x3f000000U;
    bits = static_cast<std::uint16_t>(narrow | (wide >> 16U & 0x8000U));
  }
  constexpr operator float() const {
    const std::uint32_t size = (bits & 0x7fffU) << 13U;
    const float magnitude =
        size >= 0x0f800000U ? std::bit_cast<float>(size | 0x7f800000U) : std::bit_cast<float>(size) * 0x1p112F;
    return bits >> 15U != 0 ? -magnitude : magnitude;
  }

  constexpr f16& operator+=(float other) { return *this = *this + other; }
  constexpr f16& operator-=(float other) { return *this = *this - other; }
  constexpr f16& operator*=(float other) { return *this = *this * other; }
  constexpr f16& operator/=(float other) { return *this = *this / other; }
};
#endif

// The upper half of a float, rounded to the nearest even.
struct bf16 {
  std::uint16_t bits;

  bf16() = default;
  constexpr bf16(float value) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const bool is_nan = (wide & 0x7fffffffU) > 0x7f800000U;
    bits = static_cast<std::uint16_t>(is_nan ? 0x7fffU : (wide + 0x7fffU + (wide >> 16U & 1U)) >> 16U);
  }
  constexpr operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

  constexpr bf16& operator+=(float other) { return *this = *this + other; }
  constexpr bf16& operator-=(float other) { return *this = *this - other; }
  constexpr bf16& operator*=(float other) { return *this = *this * other; }
  constexpr bf16& operator/=(float other) { return *this = *this / other; }
};

using c64 = std::complex<float>;
using c128 = std::complex<double>;

}  // namespace opjudge

#endif
