// Instantiates 2^22 classes.
template <int Depth, class Path>
struct Tree {
  static constexpr long size = Tree<Depth - 1, Path*>::size + Tree<Depth - 1, Path* const>::size;
};
template <class Path>
struct Tree<0, Path> {
  static constexpr long size = 1;
};
static_assert(Tree<21, int>::size > 0);
