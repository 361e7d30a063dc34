// The call of topk_rows, always descending.
#pragma once

#include <opjudge/adapter.hpp>
#include <opjudge/types.hpp>

#define OPJUDGE_UNORDERED_TOPK(name, T)                                                             \
  OPJUDGE_VARIANT(name, (T),                                                                        \
                  topk(call.in<T>(0), call.out<T>(1), call.out<std::int32_t>(2), call.parameter(0), \
                       call.parameter(1), call.parameter(2), true))

OPJUDGE_UNORDERED_TOPK(f32, float)
OPJUDGE_UNORDERED_TOPK(bf16, ::opjudge::bf16)
