import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The JDK's pools, each set up as its users would for the workload. */
final class Pools {
  static ExecutorService create(Command command) {
    int workers = command.workers();
    if (command.has("fork_join_pool")) return new ForkJoinPool(workers);
    if (command.workload().equals("timers")) {
      var pool = new ScheduledThreadPoolExecutor(workers);
      // Otherwise a cancelled timer keeps its memory until it is due.
      pool.setRemoveOnCancelPolicy(true);
      return pool;
    }
    if (!command.has("capacity")) return Executors.newFixedThreadPool(workers);
    int capacity = command.count("capacity", 0);
    BlockingQueue<Runnable> queue = capacity == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(capacity);
    var whenFull = command.has("caller_runs") ? new ThreadPoolExecutor.CallerRunsPolicy() : new Block();
    return new ThreadPoolExecutor(workers, workers, 0, TimeUnit.SECONDS, queue, whenFull);
  }

  /** The JDK has no blocking policy; this is the usual stand-in. */
  private static final class Block implements RejectedExecutionHandler {
    @Override
    public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
      try {
        pool.getQueue().put(task);
      } catch (InterruptedException e) {
        throw new RejectedExecutionException(e);
      }
    }
  }
}
