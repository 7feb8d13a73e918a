package io.stormtune.internal.batch;

import java.io.IOException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.CharacterCodingException;
import java.sql.DataTruncation;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a failure that a tuple caused from one of the store. In doubt it is the store's, since
 * waiting loses nothing.
 */
public final class Blame {
  /** One row twice in an upsert, bad data, a constraint, and a view's check option. */
  private static final List<String> STATES_OF_A_ROW = List.of("21000", "22", "23", "44");

  /** SQLite has no states: these are its codes for too big, constraint and mismatch. */
  private static final Set<Integer> SQLITE_CODES = Set.of(18, 19, 20);

  /**
   * MySQL's codes for a missing, truncated or wrong value and a check, whose states say nothing.
   */
  private static final Set<Integer> MYSQL_CODES = Set.of(1265, 1364, 1366, 3819);

  /** MongoDB's codes for a failed validation and a duplicate key. */
  private static final Set<Integer> MONGO_CODES = Set.of(121, 11000);

  /** By simple name, since we depend on none of them, and applications shade them. */
  private static final Set<String> CLASSES_OF_A_ROW =
      Set.of(
          "DataIntegrityViolationException", // Spring
          "R2dbcDataIntegrityViolationException",
          "ConstraintViolationException", // Hibernate, Bean Validation
          "EntityExistsException", // JPA
          "DuplicateKeyException", // MongoDB
          "RecordTooLargeException", // Kafka
          "JsonParseException", // Jackson, Gson
          "MismatchedInputException", // Jackson
          "AvroTypeException",
          "InvalidProtocolBufferException");

  private Blame() {}

  /** Returns whether writing the same tuple again would fail in the same way. */
  public static boolean isOnTuple(Throwable failure) {
    List<Throwable> causes = Causes.of(failure);
    return causes.stream().anyMatch(Blame::namesARow)
        || (causes.stream().noneMatch(Blame::namesTheStore)
            && causes.stream().anyMatch(Blame::comesOfABadValue));
  }

  private static boolean namesARow(Throwable cause) {
    String state = stateOf(cause);
    if (state != null && STATES_OF_A_ROW.stream().anyMatch(state::startsWith)) {
      return true;
    }
    if (cause instanceof SQLException sql) {
      return namesARow(sql, state);
    }
    return cause instanceof CharacterCodingException
        || hasMongoCode(cause)
        || Stream.<Class<?>>iterate(cause.getClass(), type -> type != null, Class::getSuperclass)
            .anyMatch(type -> CLASSES_OF_A_ROW.contains(type.getSimpleName()));
  }

  private static boolean namesARow(SQLException sql, @Nullable String state) {
    if (sql.getClass().getSimpleName().equals("SQLiteException")) {
      return SQLITE_CODES.contains(sql.getErrorCode() & 0xff);
    }
    return sql instanceof SQLDataException
        || sql instanceof SQLIntegrityConstraintViolationException
        || sql instanceof DataTruncation
        || (("HY000".equals(state) || "01000".equals(state))
            && MYSQL_CODES.contains(sql.getErrorCode()));
  }

  private static boolean hasMongoCode(Throwable cause) {
    if (!cause.getClass().getSimpleName().startsWith("Mongo")) {
      return false;
    }
    List<?> errors = ask(cause, "getWriteErrors") instanceof List<?> each ? each : List.of(cause);
    return errors.stream()
        .anyMatch(error -> ask(error, "getCode") instanceof Integer c && MONGO_CODES.contains(c));
  }

  private static boolean namesTheStore(Throwable cause) {
    return cause instanceof IOException
        || cause instanceof SQLException
        || cause instanceof TimeoutException
        || cause instanceof UnresolvedAddressException
        || stateOf(cause) != null;
  }

  private static boolean comesOfABadValue(Throwable cause) {
    return cause instanceof NullPointerException
        || cause instanceof ClassCastException
        || cause instanceof IllegalArgumentException
        || cause instanceof IndexOutOfBoundsException
        || cause instanceof ArithmeticException
        || cause instanceof DateTimeException;
  }

  /** R2DBC and Vert.x have SQL states too, on exceptions of their own. */
  private static @Nullable String stateOf(Throwable cause) {
    if (cause instanceof SQLException sql) {
      return sql.getSQLState();
    }
    return ask(cause, "getSqlState") instanceof String state ? state : null;
  }

  private static @Nullable Object ask(Object target, String getter) {
    try {
      return target.getClass().getMethod(getter).invoke(target);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
