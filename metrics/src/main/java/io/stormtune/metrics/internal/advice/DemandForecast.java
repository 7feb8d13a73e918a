package io.stormtune.metrics.internal.advice;

import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.HashMap;
import java.util.Map;

/**
 * How much more each bolt would get through if nothing before it, nor it, fell behind. Sizing every
 * bolt for that at once keeps a bottleneck from just moving downstream, as in DS2 (Kalavri et al.,
 * 2018).
 */
final class DemandForecast {
  private final Map<String, Figures.Bolt> bolts = new HashMap<>();
  private final Map<String, Double> growth = new HashMap<>();

  DemandForecast(Figures figures) {
    figures.bolts().forEach(bolt -> bolts.put(bolt.id(), bolt));
  }

  /** Returns the factor, at least 1, by which the bolt's throughput would grow. */
  double growth(String id) {
    Figures.Bolt bolt = bolts.get(id);
    if (bolt == null || bolt.rate() == 0) {
      return 1; // A spout, or a bolt that is idle or not measured.
    }
    Double known = growth.putIfAbsent(id, 1.0); // A cycle that leads back here finds this 1.
    if (known != null) {
      return known;
    }
    double wanted =
        bolt.inputs().stream()
            .mapToDouble(edge -> edge.offeredRate() * growth(edge.source()))
            .sum();
    double factor = Math.max(1, wanted / bolt.rate());
    growth.put(id, factor);
    return factor;
  }
}
