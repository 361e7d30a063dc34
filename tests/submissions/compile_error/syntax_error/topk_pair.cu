// Line 3 is no C++.

int broken = ;
