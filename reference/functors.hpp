// The functions of one element that the defaults apply.
#pragma once

#include <cmath>
#include <opjudge/backends/portable.hpp>

namespace reference {

struct Sine {
  OPJUDGE_HD float operator()(float x) const { return sinf(x); }
};

struct Cosine {
  OPJUDGE_HD float operator()(float x) const { return cosf(x); }
};

struct AddScalar {
  float scalar;
  OPJUDGE_HD float operator()(float x) const { return x + scalar; }
};

}  // namespace reference
