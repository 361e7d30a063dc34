"""Operators and problems that are written in Python: what the referee and the runner both use of them.

Listing problems needs no PyTorch. So no module here may use `torch` until one of its functions is called.
"""
