import java.util.ArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

@SuppressWarnings("serial")
final class Layers extends Workload {
  private long lastTimer;

  Layers(Command command) {
    super(command);
  }

  void futures() {
    startWorkers();
    int atOnce = command.count("at_once", 1);
    var outstanding = new ArrayList<Future<?>>(atOnce);
    report("ns", Timing.measureEach(command, () -> {
      for (int i = 0; i < atOnce; i++) {
        int id = i;
        outstanding.add(pool.submit(() -> Tally.add(id)));
      }
      try {
        for (var future : outstanding) future.get();
      } catch (InterruptedException | ExecutionException e) {
        throw new IllegalStateException(e);
      }
      outstanding.clear();
      Tally.expect(atOnce);
    }) / atOnce);
  }

  private static final class Fibonacci extends RecursiveAction {
    long n;

    Fibonacci(long n) {
      this.n = n;
    }

    @Override
    protected void compute() {
      if (n < 2) return;
      Fibonacci forked = new Fibonacci(n - 1), own = new Fibonacci(n - 2);
      forked.fork();
      own.compute();
      forked.join();
      n = forked.n + own.n;
    }
  }

  private static long fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  void forkJoin() {
    int depth = command.count("depth", 24);
    long answer = fibonacci(depth), forks = fibonacci(depth + 1) - 1;
    report("ns", Timing.measureEach(command, () -> {
      var root = new Fibonacci(depth);
      ((ForkJoinPool) pool).invoke(root);
      if (root.n != answer) throw new IllegalStateException("wrong Fibonacci number");
    }) / forks);
  }

  private static final class Loop extends RecursiveAction {
    final int begin, end, grain, firstHeavy;

    Loop(int begin, int end, int grain, int firstHeavy) {
      this.begin = begin;
      this.end = end;
      this.grain = grain;
      this.firstHeavy = firstHeavy;
    }

    @Override
    protected void compute() {
      if (end - begin > grain) {
        int middle = (begin + end) >>> 1;
        invokeAll(new Loop(begin, middle, grain, firstHeavy), new Loop(middle, end, grain, firstHeavy));
        return;
      }
      int heavy = Math.clamp(firstHeavy, begin, end);
      long results = 0;
      for (int index = begin; index < heavy; index++) results ^= Workload.compute(index, 1);
      for (int index = heavy; index < end; index++) results ^= Workload.compute(index, 16);
      Tally.keep(results);
      Tally.add(begin, end);
    }
  }

  void parallelFor() {
    int size = command.count("size", 1_000_000);
    int firstHeavy = command.has("uneven") ? size - size / 16 : size;
    int grain = Math.max(1_000, size / (32 * command.workers()));
    report("ns", Timing.measureEach(command, () -> {
      ((ForkJoinPool) pool).invoke(new Loop(0, size, grain, firstHeavy));
      Tally.expect(size);
    }));
  }

  void timers() {
    var pending = Stream.generate(this::schedule).limit(command.count("pending", 100)).toList();
    report("ns", Timing.measureEach(command, () -> cancel(schedule())));
    if (pool.shutdownNow().size() != pending.size()) throw new IllegalStateException("a timer was lost or kept");
  }

  private Future<?> schedule() {
    long hour = TimeUnit.HOURS.toNanos(1);
    long delayNs = hour + Long.remainderUnsigned(++lastTimer * 0x9E3779B97F4A7C15L, hour);
    return ((ScheduledExecutorService) pool).schedule(() -> Tally.add(0), delayNs, TimeUnit.NANOSECONDS);
  }

  private static void cancel(Future<?> timer) {
    if (!timer.cancel(false)) throw new IllegalStateException("a pending timer could not be cancelled");
  }
}
