"""The pools, and how each one's driver is built and started."""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
TOOLS = BENCH.parent / ".tools"
BUILT = TOOLS / "bench"
JAVA = (
    str(TOOLS / "peers/bin/java"),
    *("-XX:+UseParallelGC", "-XX:+UseTransparentHugePages", "-XX:+AlwaysPreTouch", "-Xms1g", "-Xmn512m"),
    *("-cp", str(BUILT / "classes"), "Driver"),
)


@dataclass(frozen=True)
class Pool:
    """A column of the table: a driver, and what is added to or changed in its command line."""

    name: str
    driver: str
    arguments: str = ""
    workload: str | None = None
    uses_library: bool = False
    # Another build of the library than the one that the drivers are linked with.
    library_dir: Path | None = None

    @property
    def on_jvm(self) -> bool:
        return self.driver == "jvm"

    @property
    def program(self) -> tuple[str, ...]:
        return JAVA if self.on_jvm else (str(BUILT / "bin" / self.driver),)

    @property
    def make_target(self) -> str:
        return "wrappers" if self.driver in ("cpp", "zig", "go") else self.driver


def ours(arguments: str = "", driver: str = "ours") -> Pool:
    return Pool("ours", driver, arguments, uses_library=True)


OURS = ours()
JDK = Pool("JDK", "jvm")
FORK_JOIN = Pool("ForkJoinPool", "jvm", "fork_join_pool=1")
FOLLY = Pool("folly", "folly")
TBB = Pool("oneTBB", "tbb")
TASKFLOW = Pool("Taskflow", "taskflow")
ASIO = Pool("Asio", "asio")
GLIB = Pool("GLib", "glib")
RAYON = Pool("rayon", "rayon")
PEERS = (JDK, FORK_JOIN, FOLLY, TBB, TASKFLOW, ASIO, GLIB, RAYON)
MACHINE = Pool("machine", "machine")


def make(target: str) -> bool:
    # To standard error: standard output is the table.
    return subprocess.run(["make", "--silent", "-C", str(BENCH), target], stdout=2, check=False).returncode == 0


def build(pools: Iterable[Pool]) -> set[str]:
    """Returns the make targets that failed."""
    return {target for target in sorted({pool.make_target for pool in pools}) if not make(target)}
