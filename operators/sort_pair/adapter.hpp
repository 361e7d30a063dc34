// How the runner calls a sort submission.
#pragma once

#include <opjudge/adapter.hpp>

#define OPJUDGE_SORT_PAIR(name, K)                                                                           \
  OPJUDGE_VARIANT(name, (K, std::uint32_t),                                                                  \
                  sort(call.in<K>(0), call.out<K>(2), call.in<std::uint32_t>(1), call.out<std::uint32_t>(3), \
                       call.parameter(0), call.parameter(1) != 0))

OPJUDGE_SORT_PAIR(f32_u32, float)

// A submission for floats alone need not wait for these types' headers, nor avoid their names.
#ifdef OPJUDGE_OPTIONAL_VARIANTS
#include <opjudge/types.hpp>

OPJUDGE_SORT_PAIR(f16_u32, ::opjudge::f16)
OPJUDGE_SORT_PAIR(bf16_u32, ::opjudge::bf16)
OPJUDGE_SORT_PAIR(f64_u32, double)
OPJUDGE_SORT_PAIR(i32_u32, std::int32_t)
OPJUDGE_SORT_PAIR(i64_u32, std::int64_t)
#endif
