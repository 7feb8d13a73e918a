package io.stormtune.redis.internal.client;

import java.util.List;

/** What came of a command. */
public enum Outcome {
  /** No reply was read, or too few replicas have it: it may or may not have taken effect. */
  UNANSWERED,
  CONFIRMED,
  /** The key's content or an argument is at fault, so sending it again cannot help. */
  LASTING,
  /** Another Cluster node has the slot. */
  MOVED,
  /** The slot is moving, and this key is not on its old node. */
  ASK,
  /** The slot is moving, and the command's keys are on both nodes. */
  TRYAGAIN,
  NOSCRIPT,
  /** Any other error. An unknown one counts as passing, since waiting loses nothing. */
  PASSING;

  private static final String OVERFLOW = "ERR increment or decrement would overflow";

  private static final List<String> LASTING_ERRORS =
      List.of(
          "WRONGTYPE",
          "INVALIDOBJ",
          OVERFLOW,
          "ERR value is not an integer",
          "ERR value is not a valid float",
          "ERR value is NaN or Infinity",
          "ERR hash value is not",
          "ERR increment would produce NaN",
          "ERR resulting score is not a number",
          "ERR invalid expire time",
          "ERR invalid longitude",
          "ERR bit offset is not an integer",
          "ERR string exceeds maximum allowed size",
          "ERR The stream has exhausted",
          "ERR Elements are too large");

  static Outcome ofError(String message) {
    if (LASTING_ERRORS.stream().anyMatch(message::startsWith)) {
      return LASTING;
    }
    return switch (message.split(" ", 2)[0]) {
      case "MOVED" -> MOVED;
      case "ASK" -> ASK;
      case "TRYAGAIN" -> TRYAGAIN;
      case "NOSCRIPT" -> NOSCRIPT;
      default -> PASSING;
    };
  }

  /** Judges an error to an arbitrary command. It lasts unless it is about the server's state. */
  static Outcome ofUsersError(String message) {
    return switch (message.split(" ", 2)[0]) {
      case "MOVED", "ASK", "TRYAGAIN" -> ofError(message);
      case "OOM", "LOADING", "READONLY", "BUSY", "MISCONF", "MASTERDOWN", "CLUSTERDOWN" -> PASSING;
      case "NOREPLICAS", "NOAUTH", "WRONGPASS", "NOPERM" -> PASSING;
      default -> LASTING;
    };
  }

  public static boolean isOverflow(String message) {
    return message.startsWith(OVERFLOW);
  }
}
