def solve(x, y, count, a, n):
    pass  # your turn
