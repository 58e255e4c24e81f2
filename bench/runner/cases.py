"""The workloads and their targets."""

import os
from dataclasses import replace

from .model import AtMost, Case, Row, Sections, Versus
from .pools import ASIO, FOLLY, FORK_JOIN, GLIB, JDK, MACHINE, OURS, PEERS, RAYON, TASKFLOW, TBB, Pool, ours

CPUS = len(os.sched_getaffinity(0))
LEVEL = 1 / 1.1
FIFO = (JDK, FOLLY, TBB, ASIO, GLIB)
BUT_TBB = tuple(pool for pool in PEERS if pool != TBB)
STEALING = (FORK_JOIN, TBB, TASKFLOW, RAYON)
STREAM_TARGETS = (Versus(tuple(pool for pool in PEERS if pool != FORK_JOIN), 4), Versus((FORK_JOIN,), 2))


def case(name: str, title: str, command: str, others: tuple[Pool, ...], *targets: Versus) -> Case:
    return Case(name, command, others, (Row(title, targets),))


def shape(producers: int, workers: int) -> str:
    return f"stream producers={producers} workers={workers}"


def stream(producers: int, workers: int) -> Case:
    size = f"{producers}x{workers}"
    targets = (*STREAM_TARGETS, Versus((JDK, TBB, GLIB), 3))
    return case(f"stream-{size}", f"stream {size}", shape(producers, workers), PEERS, *targets)


def bounded(capacity: int, caller_runs: bool, producers: int = 1, workers: int = 2) -> Case:
    size, policy = f"{producers}x{workers}", "caller-runs" if caller_runs else "blocking"
    command = f"{shape(producers, workers)} capacity={capacity}" + " caller_runs=1" * caller_runs
    title = f"{size}, queue of {capacity:,}, {policy}" if capacity else f"{size}, hand-off, {policy}"
    others = (JDK, FOLLY) if capacity else (JDK,)
    return case(f"bounded-{capacity}-{policy}-{size}", title, command, others, Versus(others, 3))


def working(us: int) -> Case:
    command = f"{shape(1, CPUS)} work_ns={us * 1000}"
    return case(f"work-{us}us", f"tasks of {us} µs", command, PEERS, Versus(PEERS, LEVEL))


def tree(workers: int) -> Case:
    title = f"tasks that submit tasks, {workers} workers"
    return replace(case(f"tree-{workers}", title, f"tree workers={workers}", PEERS, Versus(FIFO, 2)), seconds=0.2)


def paced(rate: int, seconds: float) -> Case:
    period_ns = 10**9 // rate
    # A peer that keeps a CPU busy at this rate is polling, not sleeping.
    level = (Versus(PEERS, LEVEL, cpu_limit_ns=0.75 * period_ns),)
    rows = tuple(
        Row(f"{rate:,} tasks a second: {what}", level, metric)
        for what, metric in (("start, p50", "p50_ns"), ("start, p99", "p99_ns"), ("CPU a task", "cpu_ns"))
    )
    return Case(f"wake-{rate}", f"paced workers={CPUS} period_ns={period_ns}", PEERS, rows, seconds=seconds)


def futures(at_once: int) -> Case:
    title = f"submit and wait, {at_once:,} at once"
    others = (JDK, FORK_JOIN, FOLLY, TASKFLOW, ASIO)
    return case(f"futures-{at_once}", title, f"futures workers={CPUS} at_once={at_once}", others, Versus((JDK,), 3))


def loop(size: int, uneven: bool) -> Case:
    cost = "uneven" if uneven else "even"
    command = f"parallel_for workers={CPUS} size={size}" + " uneven=1" * uneven
    title = f"parallel for, {size:,} {cost} indices"
    return case(f"parallel-for-{size}-{cost}", title, command, STEALING, Versus((TBB,), LEVEL))


def timers(pending: int) -> Case:
    title = f"schedule and cancel, {pending:,} pending"
    return case(f"timers-{pending}", title, f"timers workers={CPUS} pending={pending}", (JDK, ASIO), Versus((JDK,), 2))


def variant(name: str, row: Row, subject: Pool, workers: int = 2) -> Case:
    """A stream through one of our features or wrappers, beside the pools that its targets name."""
    baselines = tuple(pool for target in row.targets if isinstance(target, Versus) for pool in target.pools)
    return Case(name, shape(1, workers), baselines, (row,), subject)


def features() -> list[Case]:
    plain = (replace(OURS, name="plain C"),)
    cheap = (Versus(plain, 1 / 1.5),)
    return [
        variant("batch", Row("batches of 256, submitter's time", (Versus(plain, 2),), "submit_ns"), ours("via=batch")),
        variant("group", Row("through a group", (Versus(plain, None),)), ours("via=group")),
        variant("hooks", Row("task hooks set", cheap), ours("hooks=1")),
        variant("priorities", Row("three priorities mixed", cheap), ours("via=priorities")),
        variant("timing", Row("timing on", (Versus(plain, 1 / 1.5, clock_reads=3),)), ours("timing=1")),
        variant("statistics", Row("statistics polled each millisecond", cheap), ours("via=polled")),
        variant("wrapper-cpp", Row("C++ wrapper, 1x1", (Versus(plain, 1 / 1.2),)), ours(driver="cpp"), workers=1),
        variant("wrapper-zig", Row("Zig wrapper, 1x1", (Versus(plain, 1 / 1.2),)), ours(driver="zig"), workers=1),
        variant(
            "wrapper-go",
            Row(
                "Go wrapper, 1x1", (Versus((Pool("bare cgo", "go", workload="bare_cgo", uses_library=True),), 1 / 1.5),)
            ),
            ours(driver="go"),
            workers=1,
        ),
    ]


def latency() -> list[Case]:
    # oneTBB polls through a millisecond of idleness.
    back_to_back = Row("back to back: start, p50", (Versus(BUT_TBB, LEVEL),), "p50_ns")
    crowd = 4 * CPUS
    tail = Row(f"inside a submit, {crowd}x{crowd}, p99.9", (Versus(PEERS, 1),), "p999_ns")
    return [
        case("round-trip", "back to back: round trip", f"round_trip workers={CPUS}", PEERS, Versus(PEERS, 2)),
        Case("start", f"paced workers={CPUS} period_ns=0", PEERS, (back_to_back,), seconds=0.05),
        paced(1_000, seconds=0.3),
        paced(20_000, seconds=0.1),
        Case("submit-tail", f"submit_tail producers={crowd} workers={crowd}", PEERS, (tail,)),
    ]


def footprint() -> list[Case]:
    zero = (AtMost(0),)
    idle = (Row("idle: CPU, ms a second", zero, "cpu_ms"), Row("idle: wake-ups a second", zero, "wakeups"))
    memory = (Row("bytes a queued task", (AtMost(32),), "bytes"),)
    allocations = (Row("allocations in 1,000 tasks, steady state", zero, "allocations"),)
    # oneTBB's threads belong to the process and outlive the arena, so it is shown both ways.
    targets = (Versus(PEERS, LEVEL), Versus(BUT_TBB, LEVEL))
    return [
        case("lifecycle", "create, run one task, free: ns", f"lifecycle workers={CPUS}", PEERS, *targets),
        Case("memory", "backlog workers=1 tasks=1000000", PEERS, memory, once=True),
        Case("allocations", f"bursts workers={CPUS}", (), allocations, ours(driver="allocations"), once=True),
        Case("idle", f"idle workers={CPUS}", PEERS, idle, seconds=0.5, once=True),
    ]


def machine() -> list[Case]:
    def charge(name: str, command: str, *rows: Row) -> Case:
        return Case(f"machine-{name}", command, (), rows, MACHINE)

    return [
        charge("ring", "ring", Row("a task through a bare one-producer ring")),
        charge("cache-line", "cache_line", Row("a cache line there and back")),
        charge("futex", "futex period_ns=1000000", Row("a futex wake after 1 ms asleep, p50", metric="p50_ns")),
        charge(
            "instructions",
            "instructions",
            Row("an uncontended atomic add", metric="atomic_ns"),
            Row("a clock read", metric="clock_ns"),
        ),
    ]


def standard() -> Sections:
    fork_join = case(
        "fork-join", "recursive fork-join, a fork", f"fork_join workers={CPUS}", STEALING, Versus((TBB,), LEVEL)
    )
    return {
        "Throughput, ns a task": [
            *(replace(stream(*size), headline=True) for size in ((1, 1), (1, 2), (4, 4), (2, 32))),
            tree(CPUS),
            *(working(us) for us in (1, 10, 100)),
        ],
        "Bounded queues, ns a task": [
            *(bounded(capacity, caller_runs) for capacity in (64, 1024) for caller_runs in (False, True)),
            bounded(0, caller_runs=False),
        ],
        "Latency, ns": latency(),
        "Futures and timers, ns each": [futures(1), futures(100_000), timers(100), timers(1_000_000)],
        "Fork-join and loops, ns": [
            fork_join,
            *(loop(size, uneven) for size in (100, 10_000, 1_000_000, 100_000_000) for uneven in (False, True)),
        ],
        "Footprint": footprint(),
        "Features and wrappers, ns a task of a 1x2 stream": features(),
        "What the machine charges, ns": machine(),
    }


def on_one_cpu(original: Case) -> Case:
    rows = tuple(replace(row, title=f"one CPU: {row.title}") for row in original.rows)
    return replace(original, name=f"one-cpu-{original.name}", rows=rows, one_cpu=True)


def untuned() -> Sections:
    """Shapes with no target of their own: each is held to being level with the best peer."""

    def bursts(size: int, gap_us: int) -> Case:
        command = f"bursts workers={CPUS} size={size} gap_ns={gap_us * 1000}"
        return case(f"bursts-{size}-{gap_us}us", f"bursts of {size:,}, {gap_us:,} µs apart", command, PEERS)

    def against_best(original: Case) -> Case:
        return replace(
            original, rows=tuple(replace(row, targets=(Versus(original.others, LEVEL),)) for row in original.rows)
        )

    long_stream = case("long-stream", "stream 4x4 of up to ten million", f"{shape(4, 4)} tasks=1e7", PEERS)
    backlog = case("backlog", "ten million queued, then run", f"backlog workers={CPUS} tasks=1e7", PEERS)
    round_trip = case("round-trip", "round trip", "round_trip workers=1", PEERS)
    cases = [
        *(stream(*size) for size in ((2, 1), (3, 5), (8, 1), (1, 8), (16, 16), (1, 128))),
        bounded(64, False, 4, 4),
        bounded(7, False, 8, 2),
        bounded(1024, True, 4, 4),
        bounded(0, False, 4, 4),
        tree(8),
        *(bursts(*burst) for burst in ((10, 0), (10, 100), (100, 1000), (10_000, 1000))),
        futures(30),
        case("mixed", "mixed sizes: 0, 1 and 100 µs", f"{shape(2, 4)} work_ns=1000 mixed=1", PEERS),
        *map(on_one_cpu, (stream(1, 1), stream(4, 4), bounded(64, False), round_trip, futures(1))),
        replace(long_stream, seconds=1, once=True),
        replace(backlog, once=True),
    ]
    return {"Untuned shapes, ns a task": [against_best(each) for each in cases]}
