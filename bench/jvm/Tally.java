import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLongArray;

/** The counterpart of native/harness/tally.hpp: proof that every task ran, with no line that tasks share. */
final class Tally {
  // In the middle of an array, whose ends are padding.
  private static final int COUNT = 16, SUM = 17, SINK = 18, LENGTH = 35;
  private static final List<AtomicLongArray> SLOTS = new CopyOnWriteArrayList<>();
  private static final ThreadLocal<AtomicLongArray> MINE = ThreadLocal.withInitial(() -> {
    var slot = new AtomicLongArray(LENGTH);
    SLOTS.add(slot);
    return slot;
  });
  private static long expectedCount, expectedSum;

  static void add(long id) {
    record(1, id);
  }

  static void add(long begin, long end) {
    record(end - begin, sumBelow(end) - sumBelow(begin));
  }

  /** Keeps a result, so that the compiler cannot drop its computation. */
  static void keep(long result) {
    MINE.get().setOpaque(SINK, result);
  }

  static void expect(long count) {
    expectedCount += count;
    expectedSum += sumBelow(count);
  }

  static void await(long count) {
    await(count, () -> Timing.sleep(50_000));
  }

  static void await(long count, Runnable pause) {
    expect(count);
    while (total(COUNT) < expectedCount) pause.run();
    verify();
  }

  static void verify() {
    long count = total(COUNT);
    if (count != expectedCount) throw new IllegalStateException(count + " tasks ran, not " + expectedCount);
    if (total(SUM) != expectedSum) throw new IllegalStateException("a task ran in place of another");
  }

  private static void record(long count, long sum) {
    var slot = MINE.get();
    slot.setPlain(SUM, slot.getPlain(SUM) + sum);
    slot.setRelease(COUNT, slot.getPlain(COUNT) + count);
  }

  private static long total(int counter) {
    long result = 0;
    for (var slot : SLOTS) result += slot.getAcquire(counter);
    return result;
  }

  private static long sumBelow(long end) {
    return end * (end - 1) / 2;
  }
}
