package io.stormtune.metrics.internal.aggregate;

/**
 * A topology over three spans that all end now. A long span hides a fault that has just begun, and
 * a short one takes a burst for a fault, so each rule reads the shortest that it can trust.
 *
 * @param whole the last minute or more, which the report shows
 * @param sustained the last ten seconds or more
 * @param latest the last three seconds or more
 */
public record Observation(
    TopologyLayout layout, Figures whole, Figures sustained, Figures latest) {}
