import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import java.util.concurrent.locks.LockSupport;

/** The counterpart of native/harness/timing.hpp. */
final class Timing {
  private final Command command;
  private final IntToLongFunction pass;
  private int count = 1;
  private double totalNs, totalCount;

  private Timing(Command command, IntToLongFunction pass) {
    this.command = command;
    this.pass = pass;
  }

  /** A pass does so many operations and returns their nanoseconds. Returns nanoseconds an operation. */
  static double measure(Command command, IntToLongFunction pass, Runnable afterWarmUp) {
    var timing = new Timing(command, pass);
    long end = System.nanoTime() + command.budgetNs() / 3;
    while (timing.runPass() || System.nanoTime() < end) continue;
    afterWarmUp.run();
    timing.totalNs = timing.totalCount = 0;
    end = System.nanoTime() + command.budgetNs();
    do {
      timing.runPass();
    } while (System.nanoTime() < end);
    return timing.totalNs / timing.totalCount;
  }

  static double measure(Command command, IntToLongFunction pass) {
    return measure(command, pass, () -> {});
  }

  static double measureEach(Command command, Runnable operation) {
    return measure(command, count -> timed(() -> {
      for (int i = 0; i < count; i++) operation.run();
    }));
  }

  /** Returns whether the next pass is much longer. */
  private boolean runPass() {
    int done = count;
    long elapsed = timed(() -> totalNs += pass.applyAsLong(done));
    totalCount += done;
    double growth = Math.clamp(command.budgetNs() / 3.0 / elapsed, 0.5, 8);
    count = (int) Math.max(1, Math.min(command.tasks(), done * growth));
    return count >= 2L * done;
  }

  static long timed(Runnable action) {
    long start = System.nanoTime();
    action.run();
    return System.nanoTime() - start;
  }

  static void sleep(long ns) {
    long end = System.nanoTime() + ns;
    for (long left = ns; left > 0; left = end - System.nanoTime()) LockSupport.parkNanos(left);
  }

  static void spinUntil(BooleanSupplier done) {
    for (int spins = 0; !done.getAsBoolean(); spins++) {
      if (spins > 10_000) Thread.yield();
    }
  }

  static double percentile(long[] samples, double fraction) {
    Arrays.sort(samples);
    return samples[(int) (fraction * (samples.length - 1))];
  }
}
