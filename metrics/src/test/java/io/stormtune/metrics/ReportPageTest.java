package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.render.ReportFiles;
import io.stormtune.metrics.internal.render.ReportText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in Chromium. The pages are left in {@code target/pages}, to be looked at. */
class ReportPageTest {
  /** The page allows no script, so this runs in a copy that does. */
  private static final String MEASURE =
      """
      <script>
      const faults = [];
      const box = element => element.getBoundingClientRect();
      const nodes = [...document.querySelectorAll('.node')];
      const drawing = document.getElementById('topology');
      if (document.documentElement.scrollWidth > innerWidth) faults.push('the page is too wide');
      if (box(drawing).width > box(drawing.parentNode).width) faults.push('the drawing is too wide');
      for (const node of nodes) {
        const name = node.querySelector('title').textContent;
        const a = box(node.querySelector('rect'));
        if (!document.querySelector(node.getAttribute('href'))) faults.push(name + ' leads nowhere');
        if ([...node.querySelectorAll('text')].some(text => box(text).right > a.right)) faults.push(name + ' spills');
        for (const b of nodes.filter(other => other !== node).map(other => box(other.querySelector('rect')))) {
          if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push(name + ' overlaps');
        }
      }
      const marked = [...document.querySelectorAll('.node.trouble title')].map(title => title.textContent);
      const open = document.querySelectorAll('details[open]').length;
      document.title = `nodes ${nodes.length}, marked ${marked}, open ${open}, faults ${faults.length} ${faults}`;
      </script>
      """;

  @TempDir Path folder;

  @Test
  void threeComponentsAreShownInFull() throws Exception {
    Scene scene =
        Plant.BOTTLENECKS.stream()
            .filter(plant -> plant.name().equals("a hot key"))
            .findFirst()
            .orElseThrow()
            .scene(0);
    scene.audited = false;

    assertThat(measure(report(scene), "three"))
        .contains("<title>nodes 3, marked work, open 2, faults 0");
  }

  @Test
  void aHundredComponentsFitThePageAndOnlyTheTroubleIsOpen() throws Exception {
    Scene scene =
        hundred((builder, i) -> {
          String[] steps = {
            "parse", "validate", "enrich", "geolocate", "score", "filter", "format", "publish"
          };
          String region = "-" + i / steps.length;
          int step = i % steps.length;
          builder
              .setBolt(steps[step] + region, new Actors.Bolt())
              .shuffleGrouping(step == 0 ? "audit" : steps[step - 1] + region);
        });

    assertThat(measure(report(scene), "hundred"))
        .contains("<title>nodes 100, marked work, open 1, faults 0");
  }

  @Test
  void soDoesAChainOfAHundred() throws Exception {
    Scene scene =
        hundred((builder, i) ->
            builder
                .setBolt("a-step-with-a-long-name-" + i, new Actors.Bolt())
                .shuffleGrouping(i == 0 ? "audit" : "a-step-with-a-long-name-" + (i - 1)));

    assertThat(measure(report(scene), "chain"))
        .contains("<title>nodes 100, marked work, open 1, faults 0");
  }

  @Test
  void andSoDoAHundredSideBySide() throws Exception {
    Scene scene =
        hundred((builder, i) ->
            builder.setBolt("branch-" + i, new Actors.Bolt()).shuffleGrouping("audit"));

    assertThat(measure(report(scene), "wide"))
        .contains("<title>nodes 100, marked work, open 1, faults 0");
  }

  @Test
  void anErrorMessageStaysText() throws Exception {
    Scene scene = new Scene(0);
    scene.role =
        stage ->
            tuple -> {
              stage
                  .out()
                  .reportError(
                      new IllegalStateException(
                          "</p><img src=x onerror=alert(1)>\nERROR forged" + "x".repeat(10_000)));
              stage.out().fail(tuple);
            };
    scene.input = seconds -> seconds < 1 ? 1 : 0;
    Report report =
        scene.play(false, Duration.ofSeconds(3), 5 * SimulatedWorker.SECOND).lastEntry().getValue();

    assertThat(measure(report, "error"))
        .contains("&lt;/p&gt;&lt;img src=x", "faults 0")
        .doesNotContain("<img");
    assertThat(ReportText.of(report)).contains("\\x{a}ERROR forged").hasSizeLessThan(1_000);
  }

  private static Scene hundred(BiConsumer<TopologyBuilder, Integer> addBolt) {
    Scene scene = new Scene(0);
    scene.input = seconds -> 5 / scene.rate;
    scene.role = SimulatedStore.with(SimulatedStore.Fault.DOWN, 1);
    scene.more = builder -> IntStream.range(0, 96).forEach(i -> addBolt.accept(builder, i));
    return scene;
  }

  private static Report report(Scene scene) {
    return scene
        .play(false, Duration.ofSeconds(30), scene.onset + 60 * SimulatedWorker.SECOND)
        .lastEntry()
        .getValue();
  }

  private String measure(Report report, String name) throws Exception {
    Path pages = Path.of("target", "pages", name);
    new ReportFiles(pages).write(report);
    String page = Files.readString(pages.resolve("orders.html"));
    String scripted =
        page.replace("default-src 'none'", "script-src 'unsafe-inline'; default-src 'none'")
            .replace("</body>", MEASURE + "</body>");
    return Programs.chromium(folder, Files.writeString(folder.resolve("page.html"), scripted));
  }
}
