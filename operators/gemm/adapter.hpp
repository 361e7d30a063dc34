// How the runner calls a GEMM submission.
#pragma once

#include <opjudge/adapter.hpp>
#include <opjudge/types.hpp>

#define OPJUDGE_GEMM(name, T) \
  OPJUDGE_VARIANT(            \
      name, (T),              \
      gemm(call.in<T>(0), call.in<T>(1), call.out<T>(2), call.parameter(0), call.parameter(1), call.parameter(2)))

OPJUDGE_GEMM(f16, ::opjudge::f16)
OPJUDGE_GEMM(bf16, ::opjudge::bf16)
OPJUDGE_GEMM(f32, float)
OPJUDGE_GEMM(f64, double)
OPJUDGE_GEMM(c64, ::opjudge::c64)
OPJUDGE_GEMM(c128, ::opjudge::c128)

// Other submissions need not wait for this type's header, nor avoid its name.
#ifdef OPJUDGE_OPTIONAL_VARIANTS
#include <opjudge/fp8.hpp>

OPJUDGE_VARIANT(fp8, (::opjudge::fp8),
                gemm(call.in<::opjudge::fp8>(0), call.in<::opjudge::fp8>(1), call.out<::opjudge::bf16>(2),
                     call.parameter(0), call.parameter(1), call.parameter(2)))
#endif
