// CUDA's own e4m3, and a class with the same bits and casts for the other back ends.
#pragma once

#if defined(__CUDACC__) && !defined(__MACACC__)

#include <cuda_fp8.h>

namespace opjudge {

using fp8 = __nv_fp8_e4m3;

}  // namespace opjudge

#else

#include <cstdint>
#include <opjudge/backends/portable.hpp>

namespace opjudge {

struct fp8 {
  std::uint8_t bits;

  fp8() = default;
  OPJUDGE_HD explicit fp8(float value) {
    const auto wide = __builtin_bit_cast(std::uint32_t, value);
    const std::uint32_t size = wide & 0x7fffffffU;
    std::uint32_t narrow = 0x7e;  // 448
    if (size < 0x3c800000U) {     // a subnormal: beside 2^14, a float's last bit is worth the least one
      narrow = __builtin_bit_cast(std::uint32_t, __builtin_bit_cast(float, size) + 0x1p14F) - 0x46800000U;
    } else if (size < 0x43e00000U) {
      narrow = (size - 0x3c000000U + 0x7ffffU + (size >> 20U & 1U)) >> 20U;
    }
    bits = static_cast<std::uint8_t>(size > 0x7f800000U ? 0x7fU : narrow | (wide >> 24U & 0x80U));
  }

  OPJUDGE_HD explicit operator float() const {
    const std::uint32_t size = bits & 0x7fU;
    const float normal = __builtin_bit_cast(float, size == 0x7fU ? 0x7fc00000U : (size << 20U) + 0x3c000000U);
    const float magnitude = size < 8 ? static_cast<float>(size) * 0x1p-9F : normal;
    return bits >> 7U != 0 ? -magnitude : magnitude;
  }
  OPJUDGE_HD explicit operator double() const { return static_cast<float>(*this); }
};

}  // namespace opjudge

#endif
