package io.stormtune.metrics.internal.advice;

import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.metrics.internal.aggregate.Figures;
import java.util.stream.Collectors;
import org.apache.storm.utils.Utils;

/**
 * Words the one remedy that is safe for a bolt that may keep state: leave its tasks and its
 * grouping as they are, and sum its input beforehand, so that fewer tuples reach it.
 */
final class TwoStageRecipe {
  private TwoStageRecipe() {}

  static Advice forHotKey(BoltView bolt, String evidence) {
    return advice(
        Cause.HOT_KEY,
        bolt,
        evidence,
        "More tasks will not help. The bolt may keep state by key, so keep the fields grouping: to split a key would change its results.");
  }

  static Advice forKeptState(Cause cause, BoltView bolt, String evidence) {
    return advice(
        cause,
        bolt,
        evidence,
        "Make its work cheaper. Its results may depend on which tuples each task sees, so keep its grouping and its number of tasks.");
  }

  private static Advice advice(Cause cause, BoltView bolt, String evidence, String warning) {
    String change =
        warning
            + " If it counts, sums or otherwise merges, do that in two stages, as below: a first stage spreads the work, and this bolt adds up its partial results."
            + (bolt.member().kind() == ComponentKind.WINDOWED
                ? " The window stays in this bolt, and must go by time. If it goes by a timestamp field, round that down to the slide and add it to by(...)."
                : "");
    return new Advice(cause, bolt.id(), evidence, change).withRecipe(code(bolt));
  }

  private static String code(BoltView bolt) {
    Figures.Edge input = bolt.whole().mainInput();
    String keys = input.keys().stream().map(Wording::javaString).collect(Collectors.joining(", "));
    String parts = Wording.javaString(bolt.id() + "-parts");
    String stream =
        input.stream().equals(Utils.DEFAULT_STREAM_ID)
            ? ""
            : ", " + Wording.javaString(input.stream());
    String grouping =
        switch (input.routing()) {
          case FIELDS -> "fieldsGrouping(" + parts + ", new Fields(" + keys + "))";
          case ALL -> "allGrouping(" + parts + ")";
          case GLOBAL -> "globalGrouping(" + parts + ")";
          default -> "shuffleGrouping(" + parts + ")";
        };
    return String.join(
        "\n",
        "TwoStageAggregation.count() // or sum(field), or of(...)",
        "    .by("
            + (keys.isEmpty() ? "/* the fields that the bolt counts by */" : keys)
            + ").increments()",
        "    .flushSize(1_000).flushInterval(Duration.ofMillis(200))",
        "    .addTo(builder, " + parts + ", " + Wording.javaString(input.source()) + stream + ");",
        "// Where the bolt added 1, it now adds the field \"count\".",
        "builder.setBolt("
            + Wording.javaString(bolt.id())
            + ", bolt, "
            + bolt.whole().tasks()
            + ")."
            + grouping
            + ";");
  }
}
