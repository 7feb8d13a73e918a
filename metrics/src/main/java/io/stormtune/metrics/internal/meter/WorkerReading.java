package io.stormtune.metrics.internal.meter;

import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Objects;

/**
 * A worker's running totals at one moment; the report takes the difference of two.
 *
 * @param liveHeapBytes the heap in use after the latest collections
 */
public record WorkerReading(
    long pid,
    long uptimeMillis,
    int cores,
    long cpuNanos,
    long gcMillis,
    long liveHeapBytes,
    long maxHeapBytes)
    implements Serializable {

  public static WorkerReading now() {
    Runtime runtime = Runtime.getRuntime();
    return new WorkerReading(
        ProcessHandle.current().pid(),
        ManagementFactory.getRuntimeMXBean().getUptime(),
        runtime.availableProcessors(),
        readCpuNanos(),
        readGcMillis(),
        readLiveHeapBytes(),
        runtime.maxMemory());
  }

  private static long readCpuNanos() {
    return ManagementFactory.getOperatingSystemMXBean()
            instanceof com.sun.management.OperatingSystemMXBean system
        ? system.getProcessCpuTime()
        : 0;
  }

  /** ZGC, Shenandoah and newer G1s also report time that they spend beside the application. */
  private static long readGcMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(gc -> !gc.getName().contains("Cycles") && !gc.getName().contains("Concurrent"))
        .mapToLong(gc -> Math.max(0, gc.getCollectionTime()))
        .sum();
  }

  private static long readLiveHeapBytes() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }
}
