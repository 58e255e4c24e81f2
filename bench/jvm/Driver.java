import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** The driver of ThreadPoolExecutor or, given fork_join_pool=1, of ForkJoinPool. */
public final class Driver {
  public static void main(String[] words) throws IOException {
    // Pool threads would keep the process alive.
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
      System.err.println(error);
      Runtime.getRuntime().halt(1);
    });
    Command command = Command.parse(words);
    warmUp(command);
    if (!command.has("resident")) {
      print(measure(command));
      return;
    }
    while (System.in.read() != -1) {
      print(measure(command));
      System.out.println();
    }
  }

  private static void warmUp(Command command) {
    // A slow pace would call the pool too seldom for it to be compiled.
    Command brisk = command.with("period_ns", Math.min(command.number("period_ns", 0), 20_000))
        .with("pending", Math.min(command.count("pending", 0), 10_000))
        .with("tasks", Math.min(command.tasks(), 100_000))
        .with("seconds", 0.05);
    long end = System.nanoTime() + (long) (command.number("warm_up_seconds", 0.8) * 1e9);
    while (System.nanoTime() < end) measure(brisk);
  }

  private static Map<String, Double> measure(Command command) {
    return switch (command.workload()) {
      case "stream" -> run(new Throughput(command), Throughput::stream);
      case "bursts" -> run(new Throughput(command), Throughput::bursts);
      case "tree" -> run(new Throughput(command), Throughput::tree);
      case "round_trip" -> run(new Latency(command), Latency::roundTrip);
      case "paced" -> run(new Latency(command), Latency::paced);
      case "submit_tail" -> run(new Latency(command), Latency::submitTail);
      case "futures" -> run(new Layers(command), Layers::futures);
      case "fork_join" -> run(new Layers(command), Layers::forkJoin);
      case "parallel_for" -> run(new Layers(command), Layers::parallelFor);
      case "timers" -> run(new Layers(command), Layers::timers);
      case "lifecycle" -> run(new Footprint(command), Footprint::lifecycle);
      case "backlog" -> run(new Footprint(command), Footprint::backlog);
      case "idle" -> run(new Footprint(command), Footprint::idle);
      default -> throw new IllegalArgumentException("no workload " + command.workload());
    };
  }

  private static <W extends Workload> Map<String, Double> run(W workload, Consumer<W> method) {
    method.accept(workload);
    workload.pool.close();
    Tally.verify();
    return workload.metrics;
  }

  private static void print(Map<String, Double> metrics) {
    metrics.forEach((metric, value) -> System.out.println(metric + " " + value));
  }
}
