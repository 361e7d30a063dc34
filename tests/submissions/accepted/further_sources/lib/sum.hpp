void sum(const float* in, float* out, int n, float init);
