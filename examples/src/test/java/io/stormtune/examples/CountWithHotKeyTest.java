package io.stormtune.examples;

import static io.stormtune.examples.CountWithHotKey.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.testbed.LocalStorm;
import java.util.Collections;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CountWithHotKeyTest {
  @Test
  void theHotPageIsSpreadEvenlyAndCountedExactly() throws Exception {
    try (LocalStorm storm = LocalStorm.start()) {
      CountWithHotKey.run(storm.cluster());
    }

    assertThat(Collections.max(CountWithHotKey.BEFORE.values())).isGreaterThan(VIEWS / 2);
    assertThat(Collections.max(CountWithHotKey.AFTER.values())).isLessThan(VIEWS / 8 * 11 / 10);
    assertThat(CountWithHotKey.hottest.get(0).key()).containsExactly("/home");
    assertThat(CountWithHotKey.TOTALS)
        .hasSize(401)
        .containsEntry("/home", 30_000L)
        .containsEntry("/item/3", 50L);
  }
}
