package io.stormtune.redis.internal.once;

import java.io.Serializable;
import java.util.List;

/** What the user has chosen for one of the exact modes. */
public sealed interface RecordSettings extends Serializable permits IdSettings, OffsetSettings {
  /** Returns the name of the method that started the sink's builder. */
  String mode();

  /** Returns the fields that every input must have. */
  List<String> fields();

  /** Says which fields tell tuples apart, and how to make them finer. */
  String adviceOnSharedMarks();
}
