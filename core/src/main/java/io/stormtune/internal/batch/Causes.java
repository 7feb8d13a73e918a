package io.stormtune.internal.batch;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what lies behind an exception. Drivers and frameworks wrap the one that matters. */
final class Causes {
  /** A chain can be a ring, and JDBC can add one link for each row of a batch. */
  private static final int MOST = 32;

  private Causes() {}

  /** Returns the failure and its causes, the outermost first, with JDBC's next exceptions. */
  static List<Throwable> of(Throwable failure) {
    List<Throwable> found = new ArrayList<>(List.of(failure));
    for (int i = 0; i < found.size() && found.size() < MOST; i++) {
      addIfNew(found.get(i).getCause(), found);
      if (found.get(i) instanceof SQLException sql) {
        addIfNew(sql.getNextException(), found);
      }
    }
    return found;
  }

  /** Returns the failure as text, and its last cause unless that says nothing new. */
  static String describe(Throwable failure) {
    String text = failure.toString();
    List<Throwable> causes = of(failure);
    Throwable last = causes.getLast();
    String news = last.getMessage() != null ? last.getMessage() : last.toString();
    return text.contains(news) ? text : text + ", caused by " + last;
  }

  private static void addIfNew(@Nullable Throwable cause, List<Throwable> found) {
    if (cause != null && !found.contains(cause)) {
      found.add(cause);
    }
  }
}
