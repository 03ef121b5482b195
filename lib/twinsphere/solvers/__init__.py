"""Optimisers (chapters 2, 9 and 31). They are functions of arrays, and know nothing of class labels.

The variables of a quadratic program are α in the book, and `x` in the code.
"""
