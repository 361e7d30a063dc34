"""The figures that papers give for a model's samples."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable

from opjudge.result import Result


def pass_at_k(samples: int, right: int, k: int) -> float:
    """The chance that k of the samples, drawn without replacement, hold a right one."""
    return 1 - math.comb(samples - right, k) / math.comb(samples, k)


def is_faster(result: Result, speedup: float) -> bool:
    return result.accepted and (speedup == 0 or (result.speedup or 0) > speedup)


def summarize(results: Iterable[Result]) -> dict[str, float]:
    """Means over the problems: pass@k up to the fewest samples that one has, and fast_p and best_fast_p for p of 0,
    1 and 2. Results that say nothing about their sample are left out."""
    by_problem: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        if result.was_judged:
            by_problem[result.entry.get("operator", ""), result.entry.get("rules", "")].append(result)
    problems = list(by_problem.values())
    if not problems:
        return {}
    counts = [(len(samples), sum(one.accepted for one in samples)) for samples in problems]
    summary = {
        f"pass@{k}": statistics.fmean(pass_at_k(samples, right, k) for samples, right in counts)
        for k in range(1, min(map(len, problems)) + 1)
    }
    is_timed = all(one.speedup is not None for samples in problems for one in samples if one.accepted)
    for speedup in (0, 1, 2) if is_timed else (0,):
        fast = [[is_faster(one, speedup) for one in samples] for samples in problems]
        summary[f"fast_{speedup}"] = statistics.fmean(map(statistics.fmean, fast))
        summary[f"best_fast_{speedup}"] = statistics.fmean(map(any, fast))
    return summary
