import java.util.ArrayList;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.LongStream;

final class Latency extends Throughput {
  private static final int REPLY = 16;
  private final AtomicLongArray padded = new AtomicLongArray(2 * REPLY);
  private long lastId, submitNs;

  Latency(Command command) {
    super(command);
  }

  void roundTrip() {
    var reply = padded;
    report("ns", Timing.measureEach(command, () -> {
      long id = ++lastId;
      pool.execute(() -> reply.setRelease(REPLY, id));
      Timing.spinUntil(() -> reply.getAcquire(REPLY) == id);
    }));
  }

  void paced() {
    runPaced(command.budgetNs() / 10);
    long cpuBefore = Footprint.otherThreadsCpuNs();
    long[] delays = runPaced(command.budgetNs());
    report("cpu_ns", (double) (Footprint.otherThreadsCpuNs() - cpuBefore + submitNs) / delays.length);
    report("p50_ns", Timing.percentile(delays, 0.5));
    report("p99_ns", Timing.percentile(delays, 0.99));
  }

  private long[] runPaced(long duration) {
    long periodNs = command.count("period_ns", 1_000_000), end = System.nanoTime() + duration;
    var delays = LongStream.builder();
    submitNs = 0;
    while (System.nanoTime() < end) delays.add(startDelay(periodNs));
    return delays.build().toArray();
  }

  private long startDelay(long periodNs) {
    var reply = padded;
    reply.setOpaque(REPLY, 0);
    long submitted = System.nanoTime();
    pool.execute(() -> reply.setRelease(REPLY, System.nanoTime()));
    submitNs += System.nanoTime() - submitted;
    Timing.spinUntil(() -> reply.getAcquire(REPLY) != 0);
    while (System.nanoTime() < submitted + periodNs) continue;
    return reply.getAcquire(REPLY) - submitted;
  }

  void submitTail() {
    var passes = new ArrayList<long[]>();
    Timing.measure(command, count -> {
      long[] samples = new long[count];
      passes.add(samples);
      long start = produce(count, (begin, end) -> {
        for (int id = begin; id < end; id++) {
          long before = System.nanoTime();
          executeEmpty(id);
          samples[id] = System.nanoTime() - before;
        }
      });
      Tally.await(count);
      return System.nanoTime() - start;
    }, passes::clear);
    report("p999_ns", Timing.percentile(passes.stream().flatMapToLong(Arrays::stream).toArray(), 0.999));
  }
}
