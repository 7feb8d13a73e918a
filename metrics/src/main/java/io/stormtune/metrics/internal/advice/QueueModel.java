package io.stormtune.metrics.internal.advice;

import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.aggregate.GroupingKind;

/**
 * Predicts how long tuples would wait for a bolt with another number of servers.
 *
 * <p>Tuples are taken to arrive at random. When a tuple's task is chosen without a look at the
 * queues, each server is a queue of its own (M/G/1); when the shortest is chosen, they act as one
 * (M/G/n). In both, the wait of a tuple that has to wait is taken as exponential, with the mean
 * that the Pollaczek-Khinchine formula gives.
 *
 * @param busy the mean number of servers that the input keeps at work
 * @param variability the squared coefficient of variation of the service time
 */
record QueueModel(double busy, double serviceMicros, double variability, GroupingKind routing) {

  /** Models {@code bolt} with {@code growth} times the input that it now gets through. */
  static QueueModel of(Figures.Bolt bolt, double growth) {
    double mean = bolt.service().mean();
    double spread = mean == 0 ? 0 : bolt.service().standardDeviation() / mean;
    return new QueueModel(bolt.busy() * growth, mean, spread * spread, bolt.mainInput().routing());
  }

  QueueModel routedBy(GroupingKind other) {
    return new QueueModel(busy, serviceMicros, variability, other);
  }

  double p99Micros(int servers) {
    if (busy >= servers) {
      return Double.POSITIVE_INFINITY;
    }
    return switch (routing) {
      case SHORTEST_QUEUE -> oneQueue(servers, 1 + variability);
      // Taking turns evens out arrivals as one queue would, but not service times.
      case ROUND_ROBIN -> oneQueue(servers, 1) + separateQueues(servers, variability);
      default -> separateQueues(servers, 1 + variability);
    };
  }

  /** Returns the fewest servers that meet the target, from those that give a load in the range. */
  int serversFor(double p99Micros, double highestLoad, double lowestLoad) {
    int servers = Math.max(1, (int) Math.ceil(busy / highestLoad));
    while (p99Micros(servers) > p99Micros && busy / (servers + 1) >= lowestLoad) {
      servers++;
    }
    return servers;
  }

  private double separateQueues(int servers, double spread) {
    double load = busy / servers;
    return p99(load, serviceMicros * spread / 2 / (1 - load));
  }

  private double oneQueue(int servers, double spread) {
    double erlangB = 1;
    for (int n = 1; n <= servers; n++) {
      erlangB = busy * erlangB / (n + busy * erlangB);
    }
    double erlangC = erlangB / (1 - busy / servers * (1 - erlangB));
    return p99(erlangC, serviceMicros * spread / 2 / (servers - busy));
  }

  private static double p99(double shareThatWaits, double theirMeanWait) {
    return shareThatWaits <= 0.01 ? 0 : theirMeanWait * Math.log(shareThatWaits / 0.01);
  }
}
