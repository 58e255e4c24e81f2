import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongUnaryOperator;

final class Footprint extends Workload {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  Footprint(Command command) {
    super(command);
  }

  void lifecycle() {
    report("ns", Timing.measureEach(command, () -> {
      var ran = new AtomicBoolean();
      try (var shortLived = Pools.create(command)) {
        shortLived.execute(() -> ran.set(true));
        while (!ran.get()) Thread.yield();
      }
    }));
  }

  void backlog() {
    var gate = new Phaser(command.workers() + 1);
    for (int i = 0; i < command.workers(); i++) {
      pool.execute(() -> {
        gate.arriveAndAwaitAdvance();
        gate.arriveAndAwaitAdvance();
      });
    }
    gate.arriveAndAwaitAdvance();
    int tasks = command.tasks();
    long before = liveBytes();
    double ns = Timing.timed(() -> executeEmpty(0, tasks));
    double grown = liveBytes() - before;
    ns += Timing.timed(() -> {
      gate.arrive();
      Tally.await(tasks);
    });
    report("ns", ns / tasks);
    report("bytes", grown / tasks);
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  void idle() {
    startWorkers();
    Timing.sleep(50_000_000);
    LongUnaryOperator sleeps = thread -> {
      var info = THREADS.getThreadInfo(thread);
      return info == null ? 0 : info.getWaitedCount();
    };
    long sleepsBefore = sumOverOtherThreads(sleeps), cpuBefore = otherThreadsCpuNs();
    Timing.sleep(command.budgetNs());
    double seconds = command.budgetNs() / 1e9;
    report("cpu_ms", (long) ((otherThreadsCpuNs() - cpuBefore) / seconds / 1e6));
    report("wakeups", (sumOverOtherThreads(sleeps) - sleepsBefore) / seconds);
  }

  /** Leaves out the compiler's and the collector's threads, in the JDK's favour. */
  static long otherThreadsCpuNs() {
    return sumOverOtherThreads(thread -> Math.max(0, THREADS.getThreadCpuTime(thread)));
  }

  private static long sumOverOtherThreads(LongUnaryOperator reading) {
    long sum = 0;
    for (long thread : THREADS.getAllThreadIds()) {
      if (thread != Thread.currentThread().threadId()) sum += reading.applyAsLong(thread);
    }
    return sum;
  }
}
