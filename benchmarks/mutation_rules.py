"""Makes one-line faults in a kernel's source, by rule."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Each match of a pattern is replaced by each of its replacements in turn. They rely on clang-format's spacing.
REPLACEMENTS: dict[str, tuple[str, ...]] = {
    r" < ": (" <= ",),
    r" <= ": (" < ",),
    r" > ": (" >= ",),
    r" >= ": (" > ",),
    r" == ": (" != ", " <= "),
    r" != ": (" == ",),
    r" \+ ": (" - ",),
    r" - ": (" + ",),
    r" \* ": (" + ",),
    r" / ": (" % ",),
    r" % ": (" / ",),
    r" [+|-]= ": (" = ",),
    r" && ": (" || ",),
    r" \|\| ": (" && ",),
    r"\bmin\(": ("max(",),
    r"\bm\b": ("n", "k"),
    r"\bn\b": ("m", "k", "(n - 1)"),
    r"\bk\b": ("m", "n", "(k - 1)"),
    r"\ba(?=\[| \+)": ("b",),
    r"\bb(?=\[| \+)": ("a",),
    r"\.x\b": (".y",),
    r"\.y\b": (".x",),
    # A forgotten term, and a forgotten condition.
    r" [+-] \w+(?=[]);,])": ("",),
    r" && [^&|()]+(?=[);])": ("",),
    r"(?<=\()[^&|()]+ && ": ("",),
}
INTEGER = re.compile(r"(?<![\w.])\d+(?![\w.])")
# Constants are tuning, which changes no answer. The other lines hold no computation.
LEFT_ALONE = re.compile(r"\s*(//|constexpr|template|using|struct|__shared__|(inline|void|__global__|__device__) )")
STATEMENT = re.compile(r"\s*(?!\s|return|const|int |float |double |unsigned |bool )[^{}]*;")


@dataclass(frozen=True)
class Mutant:
    kernel: Path
    line_number: int
    line: str  # in the place of the kernel's own

    @property
    def name(self) -> str:
        """A folder's name, which does not change when another kernel or rule does."""
        return hashlib.sha256(str(self).encode()).hexdigest()[:12]

    def source(self) -> str:
        lines = self.kernel.read_text().splitlines()
        lines[self.line_number - 1] = self.line
        return "\n".join(lines) + "\n"

    def __str__(self) -> str:
        return f"{self.kernel.name}:{self.line_number}: {self.line.strip()}"


def changed_lines(line: str, names: set[str]) -> Iterator[str]:
    for pattern, replacements in REPLACEMENTS.items():
        for match in re.finditer(pattern, line):
            for replacement in replacements:
                if replacement not in ("m", "k") or replacement in names:
                    yield line[: match.start()] + replacement + line[match.end() :]
    for match in INTEGER.finditer(line):
        for value in (int(match[0]) - 1, int(match[0]) + 1):
            if value >= 0:
                yield line[: match.start()] + str(value) + line[match.end() :]
    if STATEMENT.fullmatch(line):
        yield "// deleted"


def mutants_of(kernel: Path) -> list[Mutant]:
    """All of them, in an order that their names shuffle, so that any first few are a fair sample."""
    text = kernel.read_text()
    names = set(re.findall(r"\bint (\w+)", text))
    mutants = {
        Mutant(kernel, number, changed)
        for number, line in enumerate(text.splitlines(), start=1)
        if not LEFT_ALONE.match(line)
        for changed in changed_lines(line, names)
    }
    return sorted(mutants, key=lambda mutant: mutant.name)
