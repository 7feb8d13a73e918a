package io.stormtune.metrics.internal.advice;

import static io.stormtune.metrics.internal.advice.BoltView.LONG_WAIT_MICROS;
import static io.stormtune.metrics.internal.advice.BoltView.SATURATED;
import static io.stormtune.metrics.internal.advice.Wording.percent;
import static io.stormtune.metrics.internal.advice.Wording.rate;
import static io.stormtune.metrics.internal.advice.Wording.time;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.GroupingKind;
import io.stormtune.metrics.internal.meter.Distribution;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds what, if anything, is wrong with one bolt. Long waits look alike whatever their cause, so,
 * as in Dhalion (Floratou et al., 2017), it compares the tasks with each other before it blames
 * their number.
 */
final class BoltAdvisor {
  private static final double BUSY = 0.8;

  private static final double SHORT_WAIT_MICROS = 10_000;
  private static final int FEWEST_TUPLES_A_TASK = 20;

  /** What an executor spends on a tuple outside {@code execute}, with room to spare. */
  private static final double STORMS_SECONDS_A_TUPLE = 2e-6;

  private final BoltView view;
  private final Figures.Bolt bolt;
  private final QueueModel model;
  private final double growth;
  private final boolean inputHeldBack;
  private final Rebalance rebalance;

  /** {@code inputHeldBack} says that a spout could emit more than it may, by an unknown amount. */
  BoltAdvisor(
      BoltView view, Figures.Bolt bolt, double growth, boolean inputHeldBack, Rebalance rebalance) {
    this.view = view;
    this.bolt = bolt;
    this.model = QueueModel.of(bolt, growth);
    this.growth = growth;
    this.inputHeldBack = inputHeldBack;
    this.rebalance = rebalance;
  }

  Optional<Advice> advise() {
    if (acksInBatches()) {
      return Optional.empty();
    }
    return slowTask().or(this::hotTask).or(this::tooFew).or(this::stalls).or(this::tooMany);
  }

  /** A process that holds its acks back looks busy all the time, whatever it does. */
  private boolean acksInBatches() {
    return bolt.kind() == ComponentKind.MULTILANG
        && bolt.service().quantile(0.9) < bolt.service().mean() / 4
        && bolt.timeToAck().p50() > bolt.service().mean()
        && bolt.timeToAck().max() < 3 * bolt.service().max();
  }

  private Optional<Advice> slowTask() {
    List<Figures.Task> tasks =
        bolt.taskFigures().stream()
            .filter(task -> task.tuples() >= FEWEST_TUPLES_A_TASK)
            .sorted(Comparator.comparingDouble(Figures.Task::medianServiceMicros))
            .toList();
    if (tasks.size() < 2) {
      return Optional.empty();
    }
    Figures.Task slowest = tasks.getLast();
    double usual = tasks.get((tasks.size() - 1) / 2).medianServiceMicros();
    if (slowest.medianServiceMicros() < 2 * Math.max(1, usual) || !suffers(slowest)) {
      return Optional.empty();
    }
    return view.found(
        Cause.SLOW_TASK,
        "Task "
            + slowest.id()
            + " on "
            + Wording.printable(slowest.worker())
            + " takes "
            + time(slowest.medianServiceMicros())
            + " for a tuple where the others take "
            + time(usual)
            + ", and is "
            + percent(slowest.serverLoad())
            + " busy."
            + waits(),
        "Look at that task's host, its connections and the keys that it gets; more tasks will not cure it."
            + (bolt.mainInput().routing().isShuffle() ? " " + useShortestQueue() : ""));
  }

  /** Returns the task that gets clearly more tuples than the others, if there is one. */
  static Optional<Figures.Task> hottestTask(Figures.Bolt bolt) {
    if (bolt.taskFigures().size() < 2) {
      return Optional.empty();
    }
    Figures.Task hottest =
        Collections.max(bolt.taskFigures(), Comparator.comparingDouble(Figures.Task::rate));
    // Among many tasks with few tuples each, chance alone puts one well ahead.
    double surely = hottest.rate() * (1 - 4 / Math.sqrt((double) hottest.tuples()));
    return surely >= 1.5 * rateOfOthers(bolt, hottest) ? Optional.of(hottest) : Optional.empty();
  }

  private static double rateOfOthers(Figures.Bolt bolt, Figures.Task task) {
    return (bolt.rate() - task.rate()) / (bolt.taskFigures().size() - 1);
  }

  private Optional<Advice> hotTask() {
    Figures.Task hottest = hottestTask(bolt).orElse(null);
    Figures.Edge input = bolt.mainInput();
    if (hottest == null
        || !suffers(hottest)
        || bolt.load() >= BUSY
        || input.routing() == GroupingKind.SHORTEST_QUEUE) {
      return Optional.empty();
    }
    String evidence =
        "Task "
            + hottest.id()
            + " gets through "
            + rate(hottest.rate())
            + " where the others get "
            + rate(rateOfOthers(bolt, hottest))
            + ", and is "
            + percent(hottest.serverLoad())
            + " busy."
            + waits();
    if (input.routing() == GroupingKind.FIELDS) {
      return Optional.of(TwoStageRecipe.forHotKey(view, evidence));
    }
    return Optional.of(
        input.routing().isShuffle()
            ? new Advice(Cause.UNEVEN_INPUT, bolt.id(), evidence, useShortestQueue())
            : TwoStageRecipe.forKeptState(Cause.UNEVEN_INPUT, view, evidence));
  }

  private boolean suffers(Figures.Task task) {
    double load = task.serverLoad();
    return load >= BUSY || (load >= 0.5 && task.worstP99DelayMicros() >= longWait());
  }

  private Optional<Advice> tooFew() {
    double load = model.busy() / bolt.servers();
    boolean waiting = bolt.delay().p99() >= Math.max(SHORT_WAIT_MICROS, 5 * model.serviceMicros());
    if (load < (waiting ? BUSY : SATURATED)) {
      return Optional.empty();
    }
    boolean busyAlready = bolt.load() >= BUSY;
    Cause cause =
        !busyAlready
            ? Cause.NEXT_BOTTLENECK
            : bolt.kind() == ComponentKind.MULTILANG ? Cause.SLOW_PROCESS : Cause.TOO_FEW_TASKS;
    String evidence =
        "With "
            + rate(bolt.rate() * growth)
            + " to serve at "
            + time(model.serviceMicros())
            + " each, it "
            + (busyAlready ? "needs " : "will need ")
            + percent(load)
            + " of the time of its "
            + Wording.count(
                bolt.servers(), bolt.kind() == ComponentKind.MULTILANG ? "task" : "executor")
            + (busyAlready ? "." + waits() : " once the bolts before it keep up.");
    if (!bolt.mainInput().routing().spreadsLoad()) {
      return Optional.of(TwoStageRecipe.forKeptState(cause, view, evidence));
    }
    // Aim at a tenth of the present wait, with a margin. To get there, a saturated bolt may be
    // given so many servers that its load falls to 30%, and any other to 50%.
    double target = busyAlready ? bolt.delay().p99() / 11.0 : calmWait();
    int servers =
        Math.max(
            bolt.servers() + 1,
            model.serversFor(target, 0.75, load >= SATURATED && busyAlready ? 0.3 : 0.5));
    if (view.needsItsTasks() && !Rebalance.keepsTasks(bolt, servers)) {
      servers = bolt.tasks();
      if (!Rebalance.keepsTasks(bolt, servers)) {
        return Optional.of(TwoStageRecipe.forKeptState(cause, view, evidence));
      }
    }
    return Optional.of(rebalance.resize(cause, bolt, servers, evidence, caveats()));
  }

  private String caveats() {
    String ofKind =
        bolt.kind() == ComponentKind.MULTILANG
            ? " Tuples wait inside the process, where Storm's capacity figure does not see them."
                + " If it emits, \"need_task_ids\": false saves it a round trip each time."
            : "";
    return ofKind
        + stateCaveat()
        + (growth >= 3 ? " If this input is a passing backlog, fewer will do." : "")
        + (inputHeldBack
            ? " The spouts seem to be held back, so there may be more input to come."
            : "");
  }

  private String stateCaveat() {
    if (bolt.tasks() == 1) {
      return " Its one task now sees every tuple. If it keeps state across tuples, several tasks would each have only a part: then keep one, and aggregate in two stages.";
    }
    return bolt.mainInput().routing() == GroupingKind.FIELDS
        ? " Each key stays in one task, but state that the bolt keeps only in memory starts afresh."
        : "";
  }

  private Optional<Advice> stalls() {
    Distribution service = bolt.service();
    long wait = bolt.delay().p99();
    if (wait < longWait() || TimerAdvisor.ticksExplainWaits(bolt)) {
      return Optional.empty();
    }
    double stall = Math.max(wait / 8.0, 20.0 * service.p50());
    boolean stalling = service.countAtLeast(stall) >= 3;
    boolean canReroute = bolt.mainInput().routing().isShuffle() && bolt.servers() > 1;
    boolean badLuck =
        canReroute
            && model.p99Micros(bolt.servers()) >= wait / 4.0
            && model.routedBy(GroupingKind.SHORTEST_QUEUE).p99Micros(bolt.servers()) <= wait / 10.0;
    if (!stalling && !badLuck) {
      return Optional.empty();
    }
    return view.found(
        Cause.STALLS,
        "Its load is only "
            + percent(bolt.load())
            + ", and the usual call takes "
            + time(service.p50())
            + ", but "
            + (stalling
                ? Wording.count(service.countAtLeast(stall), "call")
                    + " took from "
                    + time(stall)
                    + " to "
                    + time(service.max())
                : "tuples queue for a busy task while others are idle")
            + "."
            + waits(),
        canReroute
            ? useShortestQueue()
            : "Find what makes those calls slow, and put a time limit on it.");
  }

  private Optional<Advice> tooMany() {
    boolean worksElsewhere =
        view.isWindowedOrStateful()
            || (bolt.kind() != ComponentKind.MULTILANG && view.holdsTuples());
    if (worksElsewhere || inputHeldBack || bolt.mainInput().routing() == GroupingKind.DIRECT) {
      return Optional.empty();
    }
    int forStorm = (int) Math.ceil(bolt.rate() * growth * STORMS_SECONDS_A_TUPLE / 0.5);
    int servers = Math.max(forStorm, model.serversFor(calmWait(), 0.5, 0.1));
    if (bolt.servers() < Math.max(2 * servers, servers + 2)) {
      return Optional.empty();
    }
    return Optional.of(
        rebalance.resize(
            Cause.TOO_MANY_TASKS,
            bolt,
            servers,
            "With "
                + rate(bolt.rate())
                + " to serve at "
                + time(model.serviceMicros())
                + " each, its load is "
                + percent(bolt.load())
                + ".",
            " Keep more if the input has higher peaks than in this report." + stateCaveat()));
  }

  /** A wait that is worth an alarm even when the load is moderate. */
  private double longWait() {
    return Math.max((double) LONG_WAIT_MICROS, 5 * model.serviceMicros());
  }

  /** A wait that no rule here would complain of. */
  private double calmWait() {
    return Math.max(SHORT_WAIT_MICROS, 4 * model.serviceMicros());
  }

  private String waits() {
    Distribution delay = bolt.delay();
    return delay.isEmpty()
        ? ""
        : " Tuples wait " + time(delay.p99()) + " at p99, and up to " + time(delay.max()) + ".";
  }

  private String useShortestQueue() {
    return "Send each tuple to the shortest queue: declare the input with TunedTopology's from("
        + Wording.javaString(bolt.mainInput().source())
        + "), or pass the topology to TunedTopology.of.";
  }
}
