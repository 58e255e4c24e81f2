"""Runs a case's drivers, interleaved."""

import os
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from dataclasses import dataclass

from .model import Case, Result, Results
from .pools import Pool

Metrics = dict[str, float]


class DriverError(Exception):
    pass


@dataclass(frozen=True)
class Plan:
    rounds: int
    timeout: float
    # NAME=VALUE words for every driver, which override the case's.
    arguments: tuple[str, ...] = ()


def command_line(case: Case, pool: Pool, plan: Plan) -> list[str]:
    workload, *arguments = case.command.split()
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))] if case.one_cpu else []
    arguments += [f"seconds={case.seconds}", *pool.arguments.split(), *plan.arguments]
    return [*pinned, *pool.program, pool.workload or workload, *arguments]


class Driver:
    """A driver's process. A JVM stays for all of a case's rounds, so that it warms up once."""

    def __init__(self, case: Case, pool: Pool, plan: Plan) -> None:
        self.resident = pool.on_jvm
        self.timeout = plan.timeout
        self.errors = tempfile.TemporaryFile("w+", errors="replace")
        library = {"LD_LIBRARY_PATH": str(pool.library_dir)} if pool.library_dir else {}
        self.process = subprocess.Popen(
            command_line(case, pool, plan) + ["resident=1"] * self.resident,
            env=os.environ | library,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
        )

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
        self.errors.close()

    def measure(self) -> Metrics:
        watchdog = threading.Timer(self.timeout, self.process.kill)
        watchdog.start()
        try:
            lines = self.read_answer()
            if lines is None:
                self.errors.seek(0)
                said = self.errors.readline().strip() or f"ended with status {self.process.returncode}"
                raise DriverError(said if watchdog.is_alive() else f"no answer in {self.timeout:g} s")
        finally:
            watchdog.cancel()
        return {metric: float(value) for metric, value in map(str.split, lines)}

    def read_answer(self) -> list[str] | None:
        assert self.process.stdin and self.process.stdout
        if self.resident:
            os.write(self.process.stdin.fileno(), b"\n")
        lines: list[str] = []
        for line in self.process.stdout:
            if self.resident and line == "\n":
                return lines
            lines.append(line)
        return lines if self.process.wait() == 0 else None


def run(case: Case, plan: Plan, unbuilt: set[str]) -> Results:
    results = {
        pool.name: Result(failure="did not build" if pool.make_target in unbuilt else None) for pool in case.pools
    }
    drivers: dict[str, Driver] = {}

    def measure(pool: Pool) -> Metrics:
        if not (pool.on_jvm and pool.name in drivers):
            drivers[pool.name] = Driver(case, pool, plan)
            cleanup.callback(drivers[pool.name].close)
        metrics = drivers[pool.name].measure()
        if missing := [row.metric for row in case.rows if row.metric not in metrics]:
            raise DriverError(f"did not print {missing[0]}")
        return metrics

    with ExitStack() as cleanup:
        for number in range(1 if case.once else plan.rounds):
            # Rotated, so that no pool always goes first.
            first = number % len(case.pools)
            for pool in case.pools[first:] + case.pools[:first]:
                result = results[pool.name]
                if result.failure:
                    continue
                try:
                    for metric, value in measure(pool).items():
                        result.samples.setdefault(metric, []).append(value)
                except (DriverError, OSError, ValueError) as error:
                    result.failure = str(error)
    return results
