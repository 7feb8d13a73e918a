package io.stormtune.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LocalStorm;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class MeasureExistingTopologyTest {
  /** The bolt gets a third more than it could serve even on an idle machine. */
  @Test
  void theReportBlamesTheBoltWithTooFewExecutors(@TempDir Path folder) throws Exception {
    try (LocalStorm storm = LocalStorm.start()) {
      MeasureExistingTopology.submit(storm.cluster(), folder);

      assertThat(MeasureExistingTopology.awaitAdvice(folder)).contains("Too few tasks: 'price'");
      assertThat(folder.resolve("orders.html")).content().contains("node bolt trouble first");
    }
  }
}
