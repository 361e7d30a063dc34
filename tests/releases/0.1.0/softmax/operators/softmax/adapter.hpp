#include <opjudge/adapter.hpp>

OPJUDGE_VARIANT(f32, (float), softmax(call.in<float>(0), call.out<float>(1), call.parameter(0), call.parameter(1)))
