#include "sum.hpp"

void sum(const float*, float*, int, float) {}
