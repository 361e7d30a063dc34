"""The little that a problem in LeetGPU's format needs from its checkout."""


class ChallengeBase:
    def __init__(self, device):
        self.device = device


class RandTensor:
    def __init__(self, shape, low, high):
        self.shape, self.low, self.high, self.dtype = shape, low, high, "float32"


class OutTensor:
    def __init__(self, shape):
        self.shape, self.dtype = shape, "float32"
