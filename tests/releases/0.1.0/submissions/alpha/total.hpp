inline double total(const float* in, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += in[i];
  return sum;
}
