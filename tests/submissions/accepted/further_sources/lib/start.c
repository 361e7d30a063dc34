int first_index(void) {
  int new = 0;  /* only C takes this name */
  return new;
}
