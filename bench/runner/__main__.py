"""The command line."""

import argparse
import re
import shlex
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from . import cases, chart, measure, pools
from .model import Case, Results, Row, Sections
from .pools import BUILT, MACHINE, Pool
from .table import Table


def parse_options() -> argparse.Namespace:
    def pattern(text: str) -> re.Pattern[str]:
        try:
            return re.compile(text, re.IGNORECASE)
        except re.error as error:
            raise argparse.ArgumentTypeError(f"not a regular expression: {error}") from error

    parser = argparse.ArgumentParser(prog="bench/run", description="Times tp_executor beside other thread pools.")
    add = parser.add_argument
    add("-w", "--workload", type=pattern, default="", metavar="REGEX", help="only the workloads whose name matches")
    add(
        "-p", "--pool", type=pattern, default="", metavar="REGEX", help="only the peers whose name matches, beside ours"
    )
    add("-o", "--ours", action="store_true", help="no peers")
    add("-r", "--rounds", type=int, default=5, help="measurements to take the median of (default: 5)")
    add(
        "-l",
        "--library",
        type=Path,
        action="append",
        default=[],
        metavar="SO",
        help="time this build; repeat to compare",
    )
    add("-u", "--untuned", action="store_true", help="the second set of shapes")
    add("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="pass to every driver, e.g. seconds=1")
    add("--range", action="store_true", help="show each figure's least and greatest round")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="when a driver has hung (default: 60)")
    add("--table", type=Path, metavar="FILE", help="also write the tables to this file")
    add("--chart", type=Path, metavar="FILE", help="write an SVG chart of the headline streams")
    add("--list", action="store_true", help="print each workload's name and our driver's command line, and stop")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    for library in options.library:
        if not library.is_file():
            parser.error(f"no such library: {library}")
    for output in (options.table, options.chart):
        if output and not output.parent.is_dir():
            parser.error(f"no such folder: {output.parent}")
    return options


def select(options: argparse.Namespace) -> Sections:
    def narrowed(case: Case) -> Case:
        def wanted(pool: Pool) -> bool:
            return pool.uses_library or (not options.ours and bool(options.pool.search(pool.name)))

        return replace(case, others=tuple(filter(wanted, case.others)))

    sections = cases.untuned() if options.untuned else cases.standard()
    chosen = {
        title: [narrowed(case) for case in all_cases if options.workload.search(case.name)]
        for title, all_cases in sections.items()
    }
    return {title: some for title, some in chosen.items() if some}


def copy_libraries(libraries: list[Path], scratch: Path) -> list[Path]:
    """Gives each the name that the drivers look for, out of reach of a rebuild during the run."""
    folders = [scratch / str(index) for index in range(len(libraries))]
    for library, folder in zip(libraries, folders):
        folder.mkdir()
        shutil.copy(library, folder / "libtp_executor.so.0")
    return folders


def with_libraries(case: Case, folders: list[Path]) -> Case:
    """The first build is judged; each further one gets a column beside it."""
    if not case.subject.uses_library:
        return case
    first, *further = folders
    builds = [replace(case.subject, name=f"build {n}", library_dir=folder) for n, folder in enumerate(further, start=2)]
    others = [replace(pool, library_dir=first) if pool.uses_library else pool for pool in case.others]
    return replace(case, subject=replace(case.subject, library_dir=first), others=(*builds, *others))


def calibrate(plan: measure.Plan) -> tuple[float, float]:
    """The nanoseconds of one step of a task's work, and of reading the clock."""
    case = Case("calibration", "instructions", (), (Row("", metric="step_ns"),), MACHINE, seconds=0.01)
    result = measure.run(case, replace(plan, rounds=3, arguments=()), set())[MACHINE.name]
    if result.failure:
        sys.exit(f"cannot calibrate: {result.failure}")
    return min(result.samples["step_ns"]), min(result.samples["clock_ns"])


def describe_run(options: argparse.Namespace) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    changed = f" Drivers were given `{' '.join(options.set)}`." if options.set else ""
    return (
        f"Medians of {options.rounds} on {cases.CPUS} CPUs{f' ({model[1]})' if model else ''}. Lower is better. "
        f"Speed-up is their figure over ours.{changed}\n"
    )


def benchmark(sections: Sections, options: argparse.Namespace, plan: measure.Plan, scratch: Path) -> int:
    if not options.library and not pools.make("library"):
        sys.exit("the library did not build")
    unbuilt = pools.build([MACHINE, *(pool for some in sections.values() for case in some for pool in case.pools)])
    folders = copy_libraries(options.library or [BUILT / "lib/libtp_executor.so"], scratch)
    step_ns, clock_ns = calibrate(plan)
    plan = replace(plan, arguments=(f"step_ns={step_ns}", *plan.arguments))
    table = Table(clock_ns, options.range)
    report = [describe_run(options)]
    print(report[-1], flush=True)
    everything: list[tuple[Case, Results]] = []
    for title, some in sections.items():
        measured = [(case, measure.run(with_libraries(case, folders), plan, unbuilt)) for case in some]
        everything += measured
        report.append(table.section(title, measured))
        print(report[-1], flush=True)
    if options.table:
        options.table.write_text("\n".join(report), encoding="utf-8")
    if options.chart:
        options.chart.write_text(chart.draw([each for each in everything if each[0].headline]), encoding="utf-8")
    return 1 if any(results[case.subject.name].failure for case, results in everything) else 0


def main() -> int:
    options = parse_options()
    plan = measure.Plan(options.rounds, options.timeout, tuple(options.set))
    sections = select(options)
    chosen = [case for some in sections.values() for case in some]
    if not chosen:
        sys.exit("no workload matches; --list names them")
    if options.chart and not any(case.headline for case in chosen):
        sys.exit("--chart needs a stream workload of the standard set")
    if options.list:
        for case in chosen:
            print(f"{case.name:32} {shlex.join(measure.command_line(case, case.subject, plan))}")
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        return benchmark(sections, options, plan, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
