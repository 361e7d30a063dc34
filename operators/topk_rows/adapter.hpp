// How the runner calls a submission for top-k by rows.
#pragma once

#include <opjudge/adapter.hpp>
#include <opjudge/types.hpp>

#define OPJUDGE_TOPK_ROWS(name, T)                                                                  \
  OPJUDGE_VARIANT(name, (T),                                                                        \
                  topk(call.in<T>(0), call.out<T>(1), call.out<std::int32_t>(2), call.parameter(0), \
                       call.parameter(1), call.parameter(2), call.parameter(3) != 0))

OPJUDGE_TOPK_ROWS(f32, float)
OPJUDGE_TOPK_ROWS(f16, ::opjudge::f16)
OPJUDGE_TOPK_ROWS(bf16, ::opjudge::bf16)
