package io.stormtune.internal.packing;

import io.stormtune.internal.plan.Names;
import java.io.Serializable;
import java.util.Set;

/**
 * Tells a host that its component sends or receives parcels.
 *
 * @param streams the component's streams that are packed
 * @param loopsBackTo the bolts that it must never wait for, because they may be waiting for it
 */
public record Packing(Set<String> streams, Set<String> loopsBackTo) implements Serializable {
  static final String PARCELS = Names.OURS + "-parcels";
  static final String RECEIPTS = Names.OURS + "-receipts";
}
