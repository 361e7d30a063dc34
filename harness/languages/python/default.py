"""Stands for the team `reference` on an operator that is written in Python.

It defines nothing. The runner asks the operator's format for the reference, once the referee has loaded the
operator's files and has told of any mistake in them.
"""
