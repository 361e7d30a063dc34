// This line alone is longer than the 64 bytes that the contest beside it allows.
