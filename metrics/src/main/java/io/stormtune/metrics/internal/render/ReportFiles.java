package io.stormtune.metrics.internal.render;

import io.stormtune.metrics.internal.advice.Report;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.utils.ConfigUtils;

/** Where a topology's report is kept. A reader never sees half a file. */
public final class ReportFiles {
  private final Path folder;

  public ReportFiles(Path folder) {
    this.folder = folder;
  }

  /**
   * On a cluster, a relative folder lies beside the worker's log: the worker's own directory is
   * deleted when it stops.
   */
  public static ReportFiles in(
      String folder, Map<String, Object> conf, WorkerTopologyContext context) {
    String base =
        ConfigUtils.isLocalMode(conf)
            ? ""
            : ConfigUtils.workerArtifactsRoot(
                conf, context.getStormId(), context.getThisWorkerPort());
    return new ReportFiles(Path.of(base).resolve(folder).toAbsolutePath().normalize());
  }

  public Path folder() {
    return folder;
  }

  /** Storm allows no slash, dot or colon in a topology's name, so it is safe in a file name. */
  public void write(Report report) throws IOException {
    Files.createDirectories(folder);
    replace(report.topology() + ".html", ReportPage.of(report));
    replace(report.topology() + ".txt", ReportText.of(report) + "\n");
    replace(report.topology() + ".json", ReportJson.of(report));
  }

  private void replace(String name, String content) throws IOException {
    Path draft =
        Files.write(folder.resolve("." + name + ".tmp"), content.getBytes(StandardCharsets.UTF_8));
    Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }
}
