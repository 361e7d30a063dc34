"""The Python side of a runner. It runs in the user's own interpreter, so it needs nothing but PyTorch."""
