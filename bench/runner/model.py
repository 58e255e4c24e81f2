"""What a case of the benchmark is made of."""

from dataclasses import dataclass, field

from .pools import OURS, Pool


@dataclass(frozen=True)
class Versus:
    """Our speed as a multiple of the best of some pools': at least `factor`, or with None merely shown."""

    pools: tuple[Pool, ...]
    factor: float | None
    # So many readings of the clock are taken off our time first, though never to below theirs.
    clock_reads: int = 0
    # Only the pools whose cpu_ns is below this count.
    cpu_limit_ns: float | None = None


@dataclass(frozen=True)
class AtMost:
    limit: float


@dataclass(frozen=True)
class Row:
    title: str
    targets: tuple[Versus | AtMost, ...] = ()
    metric: str = "ns"


@dataclass(frozen=True)
class Case:
    """One command line, given to several pools."""

    name: str
    command: str
    others: tuple[Pool, ...]
    rows: tuple[Row, ...]
    subject: Pool = OURS
    seconds: float = 0.1
    # For sizes and counts, which do not vary as times do.
    once: bool = False
    one_cpu: bool = False
    headline: bool = False

    @property
    def pools(self) -> tuple[Pool, ...]:
        return (self.subject, *self.others)


@dataclass
class Result:
    """What one pool gave in one case."""

    samples: dict[str, list[float]] = field(default_factory=dict)
    failure: str | None = None


Sections = dict[str, list[Case]]
# By the pool's name.
Results = dict[str, Result]
