package io.stormtune.metrics.internal.meter;

import io.stormtune.wrap.Contents;

/** Where a bolt's work is done, which decides how it can be measured. */
public enum BoltKind {
  /** In {@code execute}. */
  PLAIN,
  /** In another process, which takes tuples in order and acks each when it is done with it. */
  MULTILANG,
  /** Windowed or stateful. Storm stores its tuples, and refuses to store a subclass. */
  HOLDING;

  public static BoltKind of(Contents contents) {
    if (contents.isWindowedOrStateful()) {
      return HOLDING;
    }
    return contents.isMultilangBolt() ? MULTILANG : PLAIN;
  }
}
