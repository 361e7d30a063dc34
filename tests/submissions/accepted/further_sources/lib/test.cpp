#include <a_test_framework.h>

#include "sum.hpp"

int main() { sum(nullptr, nullptr, 0, 0); }
