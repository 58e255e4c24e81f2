import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import java.util.concurrent.locks.LockSupport;

/** The counterpart of native/harness/timing.hpp. */
final class Timing {
  private final Command command;
  private final IntToLongFunction pass;
  private int count = 1;

  private Timing(Command command, IntToLongFunction pass) {
    this.command = command;
    this.pass = pass;
  }

  /** A pass does so many operations and returns their nanoseconds. Returns nanoseconds an operation. */
  static double measure(Command command, IntToLongFunction pass, Runnable afterWarmUp) {
    var timing = new Timing(command, pass);
    timing.passesFor(command.budgetNs() / 3);
    afterWarmUp.run();
    return timing.passesFor(command.budgetNs());
  }

  static double measure(Command command, IntToLongFunction pass) {
    return measure(command, pass, () -> {});
  }

  static double measureEach(Command command, Runnable operation) {
    return measure(command, count -> timed(() -> {
      for (int i = 0; i < count; i++) operation.run();
    }));
  }

  private double passesFor(long duration) {
    double totalNs = 0, totalCount = 0;
    long start = System.nanoTime();
    do {
      long passStart = System.nanoTime();
      totalNs += pass.applyAsLong(count);
      totalCount += count;
      double fitting = count * (command.budgetNs() / 3.0) / (System.nanoTime() - passStart);
      count = (int) Math.max(1, Math.min(command.tasks(), Math.min(8.0 * count, fitting)));
    } while (System.nanoTime() - start < duration);
    return totalNs / totalCount;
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
