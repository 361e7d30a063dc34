"""Finds out, by running a problem's reference, how its inputs may be varied and how they must be.

Its seeds are fixed, so that a call's inputs follow from the call's seed alone.
"""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import torch

from opjudge_tasks import nested
from opjudge_tasks.devices import is_out_of_memory
from opjudge_tasks.distance import Distance, distance, larger, numbers_of, size_of
from opjudge_tasks.observation import Observation, range_of
from opjudge_tasks.problem import VaryingShapes
from opjudge_tasks.variation import (
    FACTORS,
    PLANTED,
    Domain,
    Kind,
    Variation,
    bounds,
    domain_of,
    holds_numbers,
    sample_of,
)

MOST_GROWTH = 64  # of all data, to pass a clamp's bound
MOST_HEIGHT = 192  # of a planted element, for the same
SAFE_EXPONENT = 20  # twice that still does not overflow in f32
LARGE_REDUCTION = 4096  # elements of input for each of output
COARSE_TOLERANCE = 1e-3  # over which half of the rows may stand for all, in a call with few planted elements
Samples = list[torch.Tensor]


def samples_of(results: list[torch.Tensor]) -> Samples:
    return [sample_of(numbers_of(result), 1 << 20) for result in results]


def farthest(these: Samples, those: Samples) -> Distance:
    if [one.shape for one in these] != [other.shape for other in those]:
        raise VaryingShapes
    found = [distance(one, other, size_of(other), True) for one, other in zip(these, those, strict=True)]
    return larger(*found)


class Survey:
    def __init__(self, draw: Callable[[int], Any], run: Callable[[Any], Any], tolerance: float) -> None:
        """`draw` makes the problem's own inputs from a seed, and `run` is its reference."""
        self._draw = draw
        self._run = run
        self._tolerance = tolerance
        self._plain = Variation(self._evident_domains())
        self.can_vary = any(domain.kind is not Kind.FIXED for domain in self._plain.domains)
        self._input_elements = self._output_elements = 0
        self._observation = Observation([])
        self._base = self._first_answer()
        self.is_finite = all(bool(sample.isfinite().all()) for sample in self._base)

    def _evident_domains(self) -> tuple[Domain, ...]:
        """What is the same in two draws is a table, unless all is."""

        def glance(tensor: torch.Tensor) -> torch.Tensor:
            return sample_of(tensor, 64) if holds_numbers(tensor) else torch.empty(0)

        other = [glance(tensor) for tensor in nested.tensors_of(self._draw(2))]
        tensors = nested.tensors_of(self._draw(1))
        self._hold_numbers = list(map(holds_numbers, tensors))
        glances = list(map(glance, tensors))
        self._ranges = list(map(range_of, glances))
        domains = list(map(domain_of, tensors))
        for i, j in itertools.permutations(range(len(tensors)), 2):
            are_alike = tensors[i].shape == tensors[j].shape and len(glances[i]) == len(glances[j])
            if are_alike and bounds(glances[i].cpu(), glances[j].cpu()):
                domains[i] = domains[j] = Domain()
        drawn = [
            Domain() if torch.equal(one, earlier) else domain
            for one, earlier, domain in zip(glances, other, domains, strict=False)
        ]
        return tuple(drawn if any(domain.kind is not Kind.FIXED for domain in drawn) else domains)

    def _inputs(self, variation: Variation, dataset: str, seed: int, planted: int, factor: float) -> Any:
        return variation.apply(self._draw(seed), dataset, seed, planted, factor)

    def _samples(self, inputs: Any, observation: Observation | None = None) -> Samples:
        with observation or contextlib.nullcontext():
            outputs = nested.tensors_of(self._run(inputs))
        self._output_elements = sum(output.numel() for output in outputs)
        return samples_of(outputs)

    def _first_answer(self) -> Samples:
        inputs = self._inputs(self._plain, "given", 1, 0, 1)
        tensors = nested.tensors_of(inputs)
        self._input_elements = sum(tensor.numel() for tensor in tensors)
        observation = Observation(tensors)
        try:
            samples = self._samples(inputs, observation)
        except Exception as error:  # as with operators that cannot be intercepted
            if is_out_of_memory(error):
                raise
            return self._samples(inputs)
        self._observation = observation
        self._plain = self._by_observed_uses()
        return samples

    def _by_observed_uses(self) -> Variation:
        """Data from torch.rand is mostly arbitrary. A draw for sampling, or a gate, must stay from 0 to 1."""
        domains = list(self._plain.domains)
        has_signed_data = any(
            least < 0 and domain.kind is Kind.CONTINUOUS  # as opposed to labels of -1 and 1
            for (least, _), domain in zip(self._ranges, domains, strict=True)
        )
        for index, (least, most) in enumerate(self._ranges):
            domains[index] = dataclasses.replace(domains[index], sought_sign=self._observation.sought_sign(index))
            if least >= 0 and most <= 1 and self._observation.is_probability(index, has_signed_data):
                domains[index] = dataclasses.replace(domains[index], may_change_sign=False, may_grow=False)
        return Variation(tuple(domains))

    def _answer(self, variation: Variation, dataset: str, planted: int = 0) -> Samples | None:
        return self._answer_to(self._inputs(variation, dataset, 1, planted, 1))

    def _answer_to(self, inputs: Any, observation: Observation | None = None) -> Samples | None:
        """None where the reference refuses that data, is undefined on it, or overflows or nearly so."""
        must_stay_defined = self._observation.may_be_undefined and not self._observation.is_undefined
        if must_stay_defined and observation is None:
            observation = Observation([])
        try:
            samples = self._samples(inputs, observation)
        except Exception as error:
            if is_out_of_memory(error):
                raise
            return None
        if must_stay_defined and observation is not None and observation.is_undefined:
            return None
        for sample, base in zip(samples, self._base, strict=True):
            if sample.shape != base.shape or sample.isfinite().sum() < base.isfinite().sum():
                return None
            if size_of(sample) > 1e9 * max(size_of(base), 1):
                return None
        return samples

    def _safe_variation(self) -> Variation:
        wanted = self._plain.domains
        if not self._observation.may_assert and self._answer(self._plain, "scaled") is not None:
            return self._plain
        safe = [dataclasses.replace(domain, may_change_sign=False, may_grow=False) for domain in wanted]
        if self._observation.may_assert:
            return Variation(tuple(safe))
        for index, domain in enumerate(wanted):
            for freedom in ("may_change_sign", "may_grow"):
                if not getattr(domain, freedom):
                    continue
                bolder = [*safe[:index], dataclasses.replace(safe[index], **{freedom: True}), *safe[index + 1 :]]
                if self._answer(Variation(tuple(bolder)), "scaled") is not None:
                    safe = bolder
        return Variation(tuple(safe))

    def _observe(self, variation: Variation, dataset: str) -> Observation | None:
        """On the smallest data that a call of that dataset may have."""
        inputs = self._inputs(variation, dataset, 1, max(PLANTED), FACTORS[0])
        observation = Observation(nested.tensors_of(inputs))
        return observation if self._answer_to(inputs, observation) is not None else None

    def _reaching_clamps(self, variation: Variation) -> Variation:
        """Otherwise a ReLU would pass for a ReLU6 whose inputs are under 1. Larger data passes most bounds. After a
        normalization only a few elements that stand out do."""
        unreached = self._observation.bounds - self._observation.passed_bounds
        for dataset, quantity, most in (("scaled", "growth", MOST_GROWTH), ("given", "height", MOST_HEIGHT)):
            trial = variation
            while unreached and getattr(trial, quantity) <= most:
                seen = self._observe(trial, dataset)
                if seen is None or seen.largest_exponent > SAFE_EXPONENT:
                    break
                if unreached & seen.passed_bounds:
                    variation = trial
                    unreached -= seen.passed_bounds
                trial = dataclasses.replace(trial, **{quantity: 4 * getattr(trial, quantity)})
        return variation

    def _for_reduction(self, variation: Variation, highest: float) -> Variation:
        """In a large reduction, planted elements must be so large that leaving one out shows. Where they cannot be,
        the rows must differ."""
        effect = 0.0
        trial = variation
        while not self._observation.has_exponentials and trial.height <= highest and effect < 100 * self._tolerance:
            samples = self._answer(trial, "given", planted=16)
            if samples is None or (found := farthest(samples, self._base).worst) <= 1.5 * effect:
                break
            variation, effect = trial, found
            trial = dataclasses.replace(trial, height=4 * trial.height)
        uneven = dataclasses.replace(variation, is_uneven=True)
        is_needed = effect < 10 * self._tolerance or self._tolerance > COARSE_TOLERANCE
        return uneven if is_needed and self._answer(uneven, "given") is not None else variation

    def variations(self, highest: float) -> Iterator[Variation]:
        """The one nearest to the problem's own data first. The others are for a problem whose output hardly depends
        on that. No element is more than `highest` times as large as the problem's own."""
        safe = self._safe_variation()
        is_reduction = self._input_elements >= LARGE_REDUCTION * self._output_elements
        nearest = self._reaching_clamps(self._for_reduction(safe, highest) if is_reduction else safe)
        yield nearest
        for gain in (1, 16, 1 / 16, 256, 1 / 256, 4096) if self.can_vary else ():
            variation = dataclasses.replace(safe, gain=gain, is_always_signed=True, is_uneven=nearest.is_uneven)
            if gain <= highest and self._answer(variation, "scaled") is not None:
                yield variation

    def last_resorts(self) -> Iterator[Variation]:
        """Whole numbers are mostly labels. Where they are all the data that there is, they are scaled too."""
        if self._observation.may_assert or self.can_vary:
            return
        scaling = Variation(tuple(Domain(Kind.CONTINUOUS if one else Kind.FIXED) for one in self._hold_numbers))
        if any(self._hold_numbers) and self._answer(scaling, "given") is not None:
            yield scaling

    def plainly_depends_on_input(self, variation: Variation, epsilon: float) -> bool:
        """A quick look, which may say no wrongly: whether other data changes the output far more than rounding."""
        if variation.gain != 1 or variation.is_always_signed:
            return False
        other = self._samples(self._inputs(variation, "given", 2, 0, FACTORS[0]))
        near = self._samples(self._inputs(variation, "given", 1, 0, 1 - max(epsilon, 2**-10)))
        change, noise = farthest(other, self._base).mean, farthest(near, self._base).mean
        return noise < 0.02 and change > min(max(16 * noise, 8 * self._tolerance), 0.25)
