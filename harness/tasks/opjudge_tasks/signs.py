"""Eigenvectors, singular vectors and the factors of QR, each of which is as right with the other sign."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch

from opjudge_tasks.interception import Interceptor

# Among an operator's results: the matrix whose columns may change sign, and any whose rows change with them.
FACTORS = {"linalg_eigh": (1, None), "linalg_svd": (0, 2), "linalg_qr": (0, 1)}


class ChosenSigns(Interceptor):
    """Gives a reference's vectors the signs of `first`, which has a matrix for each decomposition, and which the
    first run fills. The vectors are numbered from 1, and those whose number has a bit of `flipped` are negated."""

    def __init__(self, first: list[torch.Tensor], flipped: int = 0) -> None:
        super().__init__()
        self._first = first
        self._flipped = flipped
        self._decompositions = 0

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        columns, rows = FACTORS.get(name.removeprefix("_"), (None, None))
        if columns is None or result[columns].numel() == 0 or result[columns].is_complex():
            return result
        count = min(args[0].shape[-2:])
        vectors = result[columns][..., :count]
        if self._decompositions == len(self._first):
            self._first.append(vectors.clone())
        is_opposite = (vectors * self._first[self._decompositions]).sum(-2) < 0
        numbers = torch.arange(is_opposite.numel(), device=vectors.device).reshape(is_opposite.shape)
        numbers += 1 + count_vectors(self._first[: self._decompositions])
        self._decompositions += 1
        signs = torch.where(is_opposite ^ (numbers & self._flipped != 0), -1, 1)
        vectors *= signs.unsqueeze(-2)
        if rows is not None:
            result[rows][..., :count, :] *= signs.unsqueeze(-1)
        return result


def count_vectors(matrices: list[torch.Tensor]) -> int:
    return sum(matrix.numel() // matrix.size(-2) for matrix in matrices)


def with_reference_signs(
    actual: list[torch.Tensor], reference: list[torch.Tensor], answers: Iterable[list[torch.Tensor]]
) -> list[torch.Tensor]:
    """`answers` are the reference's under ChosenSigns with 1, 2, 4 and so on flipped. So the answers in which an
    element is negated spell the number of its vector, and all elements of one vector change sign together."""
    floats = [index for index, one in enumerate(actual) if one.is_floating_point() and one.dtype.itemsize > 1]
    numbers = {index: torch.zeros_like(reference[index], dtype=torch.long) for index in floats}
    bit = 1
    for answer in answers:
        for index in floats:
            is_negated = torch.isclose(answer[index], -reference[index], 1e-3, 0) & (reference[index] != 0)
            numbers[index] += bit * is_negated
        bit *= 2
    agreement = torch.zeros(bit, dtype=torch.float64, device=reference[0].device)
    for index in floats:
        products = actual[index].double() * reference[index].double()
        agreement.index_add_(0, numbers[index].reshape(-1), products.reshape(-1))
    agreement[0] = 1  # of the elements that belong to no vector
    return [
        torch.where(agreement[numbers[index]] < 0, -one, one) if index in numbers else one
        for index, one in enumerate(actual)
    ]
