// How the runner calls a sum submission.
#pragma once

#include <opjudge/adapter.hpp>

OPJUDGE_VARIANT(f32, (float, float),
                reduce(call.in<float>(0), call.out<float>(1), call.parameter(0), call.scalar<float>(0)))
