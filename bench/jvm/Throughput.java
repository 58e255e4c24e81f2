import java.util.Arrays;
import java.util.concurrent.Phaser;

class Throughput extends Workload {
  interface Range {
    void submit(int begin, int end);
  }

  Throughput(Command command) {
    super(command);
    startWorkers();
  }

  /** Shares the ids among the producers, of which this thread is one. Returns the time of the first submit. */
  final long produce(int count, Range range) {
    int producers = command.producers();
    long[] starts = new long[producers];
    var phases = new Phaser(producers);
    for (int i = producers - 1; i >= 0; i--) {
      int index = i;
      Runnable producer = () -> {
        phases.arriveAndAwaitAdvance();
        starts[index] = System.nanoTime();
        range.submit((int) ((long) count * index / producers), (int) (count * (index + 1L) / producers));
        phases.arriveAndAwaitAdvance();
      };
      if (index == 0) producer.run();
      else new Thread(producer).start();
    }
    return Arrays.stream(starts).min().getAsLong();
  }

  void stream() {
    Range range = command.has("work_ns") ? this::executeWorking : this::executeEmpty;
    report("ns", Timing.measure(command, count -> {
      long start = produce(count, range);
      Tally.await(count);
      return System.nanoTime() - start;
    }));
  }

  private void executeWorking(int begin, int end) {
    int size = (int) (command.number("work_ns", 0) / command.number("step_ns", 1.5));
    boolean mixed = command.has("mixed");
    for (int i = begin; i < end; i++) {
      int id = i, steps = !mixed ? size : id % 100 == 50 ? 100 * size : id % 10 == 0 ? size : 0;
      pool.execute(() -> {
        Tally.keep(compute(id, steps));
        Tally.add(id);
      });
    }
  }

  void bursts() {
    int size = command.count("size", 100), gapNs = command.count("gap_ns", 200_000);
    Runnable pause = () -> {
      long until = System.nanoTime() + 2_000;
      while (System.nanoTime() < until) Thread.yield();
    };
    report("ns", Timing.measure(command, count -> {
      long ns = 0;
      for (int i = 0; i < count; i++) {
        Timing.sleep(gapNs);
        ns += Timing.timed(() -> {
          executeEmpty(0, size);
          Tally.await(size, pause);
        });
      }
      return ns;
    }) / size);
  }

  void tree() {
    report("ns", Timing.measure(command, count -> Timing.timed(() -> {
      executeNode(0, count);
      Tally.await(count);
    })));
  }

  private void executeNode(int id, int size) {
    pool.execute(() -> {
      for (int child = 2 * id + 1; child < Math.min(2 * id + 3, size); child++) executeNode(child, size);
      Tally.add(id);
    });
  }
}
