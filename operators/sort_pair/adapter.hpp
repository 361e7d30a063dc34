// How the runner calls a sort submission.
#pragma once

#include <opjudge/adapter.hpp>

OPJUDGE_VARIANT(f32_u32, (float, std::uint32_t),
                sort(call.in<float>(0), call.out<float>(2), call.in<std::uint32_t>(1), call.out<std::uint32_t>(3),
                     call.parameter(0), call.parameter(1) != 0))
