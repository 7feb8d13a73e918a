package io.stormtune.internal.ledger;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.jspecify.annotations.Nullable;

/**
 * The ledgers of one worker's tasks. They are a resource of that worker, so they end with it, and
 * neither two topologies nor two workers in one JVM can meet here.
 */
public final class WorkerLedgers {
  private static final String RESOURCE = "io.stormtune.ledgers";

  /** The resource in which a test may leave a clock for the ledgers. */
  private static final String CLOCK = "io.stormtune.clock";

  private static final double RATE_MEMORY_SECONDS = 0.5;

  private final @Nullable Ledger[] byTask;
  private final boolean[] counts;
  private final Map<String, Ledger[]> byComponent = new HashMap<>();
  private final List<Ledger> all;
  private final OtherWorkers others;
  private final UUID id = UUID.randomUUID();
  private final AtomicIntegerArray sentElsewhere;

  private volatile @Nullable IntConsumer remoteDoorbell;
  private volatile BitSet sendersElsewhere = new BitSet();
  private volatile List<WorkerNews> latestNews = List.of();
  private final int[] sentAtLastNews;
  private final float[] sentPerSecond;
  private long lastNewsAt = System.nanoTime();

  private WorkerLedgers(WorkerTopologyContext context) {
    List<Integer> tasks = context.getThisWorkerTasks();
    byTask = new Ledger[Collections.max(tasks) + 1];
    counts = new boolean[byTask.length];
    LongSupplier clock =
        context.getResource(CLOCK) instanceof LongSupplier set ? set : System::nanoTime;
    tasks.stream().filter(id -> id >= 0).forEach(id -> byTask[id] = new Ledger(id, clock));
    all = Arrays.stream(byTask).filter(Objects::nonNull).toList();
    int taskIds = Collections.max(context.getTaskToComponent().keySet()) + 1;
    others = new OtherWorkers(all, taskIds);
    sentElsewhere = new AtomicIntegerArray(taskIds);
    sentAtLastNews = new int[taskIds];
    sentPerSecond = new float[taskIds];
    for (String component : context.getComponentIds()) {
      List<Integer> ids = context.getComponentTasks(component);
      Ledger[] here =
          ids.stream().map(this::ofTask).filter(Objects::nonNull).toArray(Ledger[]::new);
      // An executor's tasks are neighbours by id, and a short search must see several executors.
      Collections.shuffle(Arrays.asList(here));
      byComponent.put(component, here);
    }
  }

  /** Returns the worker's ledgers, which its {@link Hook} has made. */
  public static WorkerLedgers of(WorkerTopologyContext context) {
    if (context.getResource(RESOURCE) instanceof WorkerLedgers ledgers) {
      return ledgers;
    }
    throw new IllegalStateException(
        "the topology has lost the worker hook that TunedTopology added; keep its worker hooks"
            + " when you copy or rewrite it");
  }

  /** Returns the same, or for a host that was put there by hand, ledgers that it alone knows. */
  public static WorkerLedgers ofOrOwn(WorkerTopologyContext context) {
    return context.getResource(RESOURCE) instanceof WorkerLedgers ledgers
        ? ledgers
        : new WorkerLedgers(context);
  }

  /** Returns ledgers that nobody else reads, for a host inside another. */
  public static WorkerLedgers own(WorkerTopologyContext context) {
    return new WorkerLedgers(context);
  }

  /** Returns null for a task in another worker. */
  public @Nullable Ledger ofTask(int task) {
    return task >= 0 && task < byTask.length ? byTask[task] : null;
  }

  /** Returns the component's tasks in this worker. All callers share the array. */
  public Ledger[] ofComponent(String component) {
    return Objects.requireNonNull(byComponent.get(component), component);
  }

  /**
   * Learns that a task of this worker will report what it sends. Call it on the task's thread,
   * before the task is prepared.
   */
  public void registerSender(int task) {
    StartedThreads.watchThisThread();
    counts[task] = true;
  }

  /** Returns whether a task reports what it sends to this worker's tasks. */
  public boolean isCounted(int sender) {
    return sender >= 0 && sender < counts.length && counts[sender];
  }

  /** Counts tuples that a task of this worker sends to any task. */
  public void sent(int task, int tuples) {
    Ledger ledger = ofTask(task);
    if (ledger != null) {
      ledger.enqueue(tuples);
    } else if (task >= 0 && task < sentElsewhere.length()) {
      sentElsewhere.addAndGet(task, tuples);
    }
  }

  /** Wakes a task. Call it after a tuple has been sent to it. */
  public void wake(int task) {
    Ledger ledger = ofTask(task);
    if (ledger != null) {
      ledger.wake();
    } else if (task >= 0 && task < sentElsewhere.length()) {
      IntConsumer bell = remoteDoorbell;
      if (bell != null) {
        bell.accept(task);
      }
    }
  }

  /** Says how to wake tasks in other workers. Either all workers with news do this, or none. */
  public void setRemoteDoorbell(IntConsumer doorbell) {
    remoteDoorbell = doorbell;
  }

  /** Returns whether all these tasks are known to wake the tasks here that they send to. */
  public boolean allWake(List<Integer> senders) {
    BitSet elsewhere = sendersElsewhere;
    boolean canRing = remoteDoorbell != null;
    for (int sender : senders) {
      if (!isCounted(sender) && !(canRing && elsewhere.get(sender))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the latest that is known of any task, or null if there is no fresh news of it. */
  public @Nullable DatedReading readingOf(int task) {
    Ledger ledger = ofTask(task);
    return ledger == null
        ? others.readingOf(task, System.nanoTime())
        : new DatedReading(ledger.read(), 0);
  }

  /** Returns what the other workers should know of this one. */
  public synchronized WorkerNews news() {
    long now = System.nanoTime();
    List<WorkerNews> news = new ArrayList<>(others.freshNews(now));
    BitSet heardOf = new BitSet();
    news.forEach(other -> Arrays.stream(other.senders()).forEach(heardOf::set));
    sendersElsewhere = heardOf;
    double seconds = (now - lastNewsAt) / 1e9;
    lastNewsAt = now;
    int[] sent = new int[sentAtLastNews.length];
    for (int task = 0; task < sent.length; task++) {
      Ledger ledger = ofTask(task);
      sent[task] =
          ledger == null ? sentElsewhere.get(task) : (int) ledger.backlog().sentToEachTask();
      double remembered = RATE_MEMORY_SECONDS * sentPerSecond[task];
      int added = Math.max(0, sent[task] - sentAtLastNews[task]);
      sentPerSecond[task] = (float) ((remembered + added) / (RATE_MEMORY_SECONDS + seconds));
      sentAtLastNews[task] = sent[task];
    }
    int[] senders = IntStream.range(0, counts.length).filter(this::isCounted).toArray();
    List<LedgerReading> readings = all.stream().map(Ledger::read).toList();
    WorkerNews own = new WorkerNews(id, senders, sent, sentPerSecond.clone(), readings);
    news.add(0, own);
    latestNews = List.copyOf(news);
    return own;
  }

  /** Takes in another worker's {@link #news}. */
  public void hear(WorkerNews news) {
    others.hear(news, System.nanoTime());
  }

  /**
   * Returns this worker's last news, and then what was fresh of the others' at that time. The list
   * is replaced and never changed. It is empty in a worker that makes no news.
   */
  public List<WorkerNews> latestNews() {
    return latestNews;
  }

  /** Creates the ledgers. Storm runs worker hooks before it creates any executor. */
  public static final class Hook extends BaseWorkerHook {
    private static final long serialVersionUID = 1L;

    @Override
    public void start(Map<String, Object> conf, WorkerUserContext context) {
      context.setResource(RESOURCE, new WorkerLedgers(context));
    }
  }
}
