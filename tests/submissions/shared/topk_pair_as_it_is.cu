#include "topk_pair.cpp"
