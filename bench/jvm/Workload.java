import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;

/** One measurement of one pool. The subclasses are the counterparts of the files in native/workloads. */
abstract class Workload {
  final Command command;
  final ExecutorService pool;
  final Map<String, Double> metrics = new LinkedHashMap<>();

  Workload(Command command) {
    this.command = command;
    pool = Pools.create(command);
  }

  final void report(String metric, double value) {
    metrics.put(metric, value);
  }

  final void executeEmpty(int id) {
    pool.execute(() -> Tally.add(id));
  }

  final void executeEmpty(int begin, int end) {
    for (int id = begin; id < end; id++) executeEmpty(id);
  }

  final void startWorkers() {
    executeEmpty(0, 256);
    Tally.await(256);
  }

  static long compute(long state, int steps) {
    for (int i = 0; i < steps; i++) state = (state ^ (state >>> 29)) * 0x9E3779B97F4A7C15L + 1;
    return state;
  }
}
