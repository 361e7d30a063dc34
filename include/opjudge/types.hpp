// The element types that have no built-in name: opjudge::f16, bf16, c64 and c128.
//
// f16 and bf16 convert to and from float. The complex types have real() and imag(), and the usual arithmetic.
#pragma once

#include <opjudge/backends/types.hpp>
