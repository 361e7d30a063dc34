// How the runner calls an elementwise submission.
#pragma once

#include <opjudge/adapter.hpp>

OPJUDGE_VARIANT(add, (float), add(call.in<float>(0), call.in<float>(1), call.out<float>(2), call.parameter(0)))
OPJUDGE_VARIANT(multiply, (float),
                multiply(call.in<float>(0), call.in<float>(1), call.out<float>(2), call.parameter(0)))
OPJUDGE_VARIANT(cos, (float), cos(call.in<float>(0), call.out<float>(1), call.parameter(0)))
OPJUDGE_VARIANT(add_inplace, (float), add_inplace(call.out<float>(0), call.in<float>(1), call.parameter(0)))
OPJUDGE_VARIANT(add_scalar, (float),
                add_scalar(call.in<float>(0), call.scalar<float>(0), call.out<float>(1), call.parameter(0)))
