// How the runner calls a dot product submission.
#pragma once

#include <opjudge/adapter.hpp>

OPJUDGE_VARIANT(f32, (float), dot(call.in<float>(0), call.in<float>(1), call.out<float>(2), call.parameter(0)))
