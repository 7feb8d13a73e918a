package io.stormtune.grouping;

import java.math.BigInteger;
import java.util.stream.IntStream;

/**
 * Picks a task for each key's hash, for one sender. It has no clock and no randomness.
 *
 * <p>Each task has a leaky bucket that drains a little faster than the task's fair share of the
 * stream. What is in it, the <em>backlog</em>, says how far ahead of the others the task is. A
 * tuple goes to its key's owner unless the backlog there has reached the key's limit.
 *
 * <p>Splitting a key costs one copy of its state however many tuples that moves, so the hotter a
 * key is, the lower its limit, and one that is split already gives way soonest. Hot keys thus flow
 * around the cold ones, which stay whole. A key's <em>heat</em> is the decaying count of its tuples
 * that met a backlog.
 *
 * <p>A key that gives way goes to its <em>helpers</em>, the first few tasks of a sequence that its
 * hash fixes. It takes on another only when all that it has are full. Senders never talk, yet they
 * split the same keys over the same tasks, and forgetting a key's helpers makes no new copies.
 *
 * <p>Keys are not stored. They share a fixed number of cells, so a cold key now and then passes for
 * a hot one, but never the reverse. Threads that race here can spoil the balance and nothing else.
 */
final class Router {
  /** A task with a smaller backlog takes any tuple that it owns, and is worth no second look. */
  private static final double CALM = 2.5;

  /** Heat halves each time the tasks have had this many tuples each. */
  private static final int HALF_LIFE = 256;

  /** A cell with less heat may have it from unrelated keys, which should not all be split. */
  private static final int LEAST_TELLING_HEAT = 4;

  /** Helpers are full at this much more than the key's limit, since another costs another copy. */
  private static final double RELUCTANCE = 1.3;

  /** How many helpers are compared for a tuple, when any of them has room. */
  private static final int CHOICES = 4;

  private static final int RANK_BITS = 9;
  private static final int RANKS = 1 << RANK_BITS;
  private static final int MOST_CELLS = 1 << 17;

  private final int tasks;
  private final Budget budget;
  private final int mostHelpers;
  private final int cellsPerTask;
  private final double drain;
  private final int[] strides;

  /** When each task's bucket will be empty. Time is the number of tuples drained from a bucket. */
  private final double[] emptyAt;

  private final int[] heat;
  private final char[] helpers;
  private final char[] nextHelper;
  private double now;

  /** Takes 0 for the number of senders if that is not known. */
  Router(int tasks, int senders) {
    this.tasks = tasks;
    this.budget = Budget.of(tasks, senders);
    this.mostHelpers = Math.min(tasks - 1, Character.MAX_VALUE);
    this.cellsPerTask = Math.clamp(MOST_CELLS / tasks, 1, RANKS);
    this.drain = (1 + budget.slack()) / tasks;
    this.strides = IntStream.rangeClosed(1, tasks).filter(this::visitsEveryTask).toArray();
    this.emptyAt = new double[tasks];
    this.heat = new int[cellsPerTask * tasks];
    this.helpers = new char[heat.length];
    this.nextHelper = new char[heat.length];
  }

  /** Returns the index of the task for the next tuple. */
  int route(long hash) {
    now += drain;
    if (now >= HALF_LIFE) {
      cool();
    }
    int task = owner(hash);
    if (backlog(task) >= CALM) {
      task = routeAround(task, hash);
    }
    emptyAt[task] = Math.max(emptyAt[task], now) + 1;
    return task;
  }

  int owner(long hash) {
    return scale(hash >>> 36, 28, tasks);
  }

  /** Returns the number of tasks that a key may go to at present. */
  int spread(long hash) {
    return 1 + helpers[cell(hash)];
  }

  private int routeAround(int owner, long hash) {
    int cell = cell(hash);
    int keyHeat = heat[cell]++;
    if (backlog(owner) < budget.floor()) {
      return owner;
    }
    double limit = budget.limit((double) (hash & (RANKS - 1)) / RANKS, keyHeat);
    if (backlog(owner) < limit && (keyHeat < LEAST_TELLING_HEAT || helpers[cell] == 0)) {
      return owner;
    }
    int stride = strides[scale(hash >>> 24, 12, strides.length)];
    return chooseHelper(owner, stride, cell, RELUCTANCE * limit);
  }

  /** Goes round the helpers from where the last tuple stopped, and adds one if all are full. */
  private int chooseHelper(int owner, int stride, int cell, double growthLimit) {
    int count = Math.max(1, helpers[cell]);
    int index = nextHelper[cell] < count ? nextHelper[cell] : 0;
    int helper = helper(owner, stride, index);
    int best = owner;
    for (int seen = 0; seen < count && (seen < CHOICES || backlog(best) >= growthLimit); seen++) {
      best = lessLoaded(best, helper);
      if (backlog(helper) < CALM) {
        break;
      }
      index = index + 1 < count ? index + 1 : 0;
      helper = after(index == 0 ? owner : helper, stride);
    }
    if (backlog(best) >= growthLimit && count < mostHelpers) {
      index = count++;
      best = lessLoaded(best, helper(owner, stride, index));
    }
    helpers[cell] = (char) count;
    nextHelper[cell] = (char) index;
    return best;
  }

  /** Halves all heat, takes helpers from keys that have cooled, and starts time again at 0. */
  private void cool() {
    for (int cell = 0; cell < heat.length; cell++) {
      heat[cell] >>= 1;
      if (helpers[cell] > heat[cell]) {
        helpers[cell] = (char) heat[cell];
      }
    }
    for (int task = 0; task < tasks; task++) {
      emptyAt[task] = Math.max(0, backlog(task));
    }
    now = 0;
  }

  private double backlog(int task) {
    return emptyAt[task] - now;
  }

  private int lessLoaded(int task, int other) {
    return emptyAt[other] < emptyAt[task] ? other : task;
  }

  private int helper(int owner, int stride, int index) {
    return (int) ((owner + (index + 1L) * stride) % tasks);
  }

  private int after(int task, int stride) {
    return task + stride < tasks ? task + stride : task + stride - tasks;
  }

  private int cell(long hash) {
    return owner(hash) * cellsPerTask + scale(hash, RANK_BITS, cellsPerTask);
  }

  private boolean visitsEveryTask(int stride) {
    return BigInteger.valueOf(stride).gcd(BigInteger.valueOf(tasks)).equals(BigInteger.ONE);
  }

  /** Maps the low bits of a hash evenly to 0 up to {@code range}, without a division. */
  private static int scale(long hash, int bits, int range) {
    return (int) (((hash & ((1L << bits) - 1)) * range) >>> bits);
  }
}
