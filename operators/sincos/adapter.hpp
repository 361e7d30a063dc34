// How the runner calls a sincos submission.
#pragma once

#include <opjudge/adapter.hpp>

OPJUDGE_VARIANT(f32, (float), sincos(call.in<float>(0), call.out<float>(1), call.out<float>(2), call.parameter(0)))
