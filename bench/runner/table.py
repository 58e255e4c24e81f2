"""The Markdown report."""

from dataclasses import dataclass
from statistics import median

from .model import AtMost, Case, Results, Row, Versus


def medians(results: Results, metric: str) -> dict[str, float]:
    return {name: median(result.samples[metric]) for name, result in results.items() if not result.failure}


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Verdict:
    against: str = ""
    ratio: str = ""
    target: str = ""
    outcome: str = ""


def outcome(met: bool) -> str:
    return "met" if met else "**missed**"


def compare(target: Versus, ours: float, results: Results, metric: str, clock_ns: float) -> Verdict | None:
    values = medians(results, metric)
    measured = rivals = [pool.name for pool in target.pools if pool.name in values]
    if target.cpu_limit_ns:
        rivals = [name for name in measured if medians(results, "cpu_ns")[name] < target.cpu_limit_ns]
    if not rivals:
        return None
    against = best = min(rivals, key=values.__getitem__)
    if len(target.pools) > 1:
        against += f", best of {len(rivals)}" + (" that sleep" if target.cpu_limit_ns else "")
    if target.clock_reads:
        against += f", but for {target.clock_reads} clock reads"
        ours = max(ours - target.clock_reads * clock_ns, min(ours, values[best]))
    ratio = values[best] / ours
    if target.factor is None:
        return Verdict(against, f"{ratio:.2f}x")
    met = ratio >= target.factor
    # Beating those that were run says nothing of one that was left out or failed.
    undecided = met and len(measured) < len(target.pools)
    return Verdict(against, f"{ratio:.2f}x", f"{target.factor:.2g}x", "met so far" if undecided else outcome(met))


@dataclass
class Table:
    clock_ns: float
    show_range: bool

    def cell(self, results: Results, name: str, metric: str) -> str:
        if name not in results:
            return "–"
        if results[name].failure:
            return "failed"
        samples = results[name].samples[metric]
        spread = f" ({figure(min(samples))}–{figure(max(samples))})" if self.show_range and len(samples) > 1 else ""
        return figure(median(samples)) + spread

    def verdicts(self, case: Case, row: Row, results: Results) -> list[Verdict]:
        ours = medians(results, row.metric).get(case.subject.name)
        if ours is None:
            return []
        judged = (
            Verdict(target=f"≤ {target.limit:g}", outcome=outcome(ours <= target.limit))
            if isinstance(target, AtMost)
            else compare(target, ours, results, row.metric, self.clock_ns)
            for target in row.targets
        )
        return [verdict for verdict in judged if verdict]

    def section(self, title: str, measured: list[tuple[Case, Results]]) -> str:
        names = list(dict.fromkeys(name for _, results in measured for name in results))
        lines = [["workload", *names, "against", "speed-up", "target", "result"]]
        for case, results in measured:
            for row in case.rows:
                start = [row.title, *(self.cell(results, name, row.metric) for name in names)]
                for verdict in self.verdicts(case, row, results) or [Verdict()]:
                    lines.append([*start, verdict.against, verdict.ratio, verdict.target, verdict.outcome])
                    start = [""] * len(start)
        failures = [
            f"\n- {name} failed in `{case.name}`: {result.failure}"
            for case, results in measured
            for name, result in results.items()
            if result.failure
        ]
        numeric = {*names, "speed-up", "target"}
        return f"### {title}\n\n{markdown(lines, numeric)}" + "".join(failures) + "\n" * bool(failures)


def markdown(lines: list[list[str]], numeric: set[str]) -> str:
    """Lines up the columns, and drops those with nothing under the heading."""
    columns = []
    for heading, *cells in zip(*lines):
        if any(cells):
            width = max(map(len, (heading, *cells)))
            right = heading in numeric
            padded = [cell.rjust(width) if right else cell.ljust(width) for cell in (heading, *cells)]
            columns.append([padded[0], "-" * (width - 1) + (":" if right else "-"), *padded[1:]])
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*columns))
