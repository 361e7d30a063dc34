#pragma once

inline bool less(float a, float b) { return a < b; }
