// opjudge::fp8, the 8-bit float e4m3: 4 bits of exponent and 3 of mantissa, up to ±448, with NaN and no infinity.
//
// It converts to and from float by a cast, which rounds to the nearest even and saturates at ±448.
#pragma once

#include <opjudge/backends/fp8.hpp>
