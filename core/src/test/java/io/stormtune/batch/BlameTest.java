package io.stormtune.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.time.format.DateTimeParseException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The nested classes have the names and the getters of drivers' exceptions. */
public class BlameTest {
  private final BatchWriter writer = batch -> {};

  static Stream<Exception> ofATuple() {
    SQLException batch = new BatchUpdateException("aborted", "25P02", new int[0]);
    batch.setNextException(new SQLException("too long", "22001"));
    return Stream.of(
        new SQLException("duplicate", "23505"),
        new RuntimeException(new ExecutionException(new SQLException("duplicate", "23505"))),
        new IOException(new SQLException("null", "23502")),
        batch,
        new SQLIntegrityConstraintViolationException(),
        new SQLException("incorrect string value", "HY000", 1366),
        new SQLiteException(19),
        new CompletionException(new PgException("23505")),
        new MongoWriteException(11000),
        new DataIntegrityViolationException() {},
        new UncheckedIOException(new JsonParseException()),
        new ExecutionException(new NumberFormatException()),
        new DateTimeParseException("no date", "x", 0));
  }

  static Stream<Exception> ofTheStore() {
    Exception ring = new IllegalStateException();
    ring.initCause(new IllegalStateException(ring));
    return Stream.of(
        new RuntimeException(new SQLException("refused", "08001")),
        new SQLException("bad host", "08001", new IllegalArgumentException()),
        new SQLException("no such table", "42P01"),
        new SQLException("deadlock", "40001"),
        new SQLException(),
        new SQLiteException(5),
        new PgException("57P01"),
        new MongoWriteException(10107),
        new IllegalArgumentException(new UnknownHostException()),
        new UnresolvedAddressException(),
        new ExecutionException(new TimeoutException()),
        ring);
  }

  @ParameterizedTest
  @MethodSource("ofATuple")
  void aTupleIsBlamedHoweverTheFailureIsWrapped(Exception failure) {
    assertThat(writer.isCausedByTuple(failure)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("ofTheStore")
  void anythingElseIsWaitedOut(Exception failure) {
    assertThat(writer.isCausedByTuple(failure)).isFalse();
  }

  static class DataIntegrityViolationException extends RuntimeException {}

  static final class JsonParseException extends IOException {}

  static final class SQLiteException extends SQLException {
    SQLiteException(int code) {
      super("", null, code);
    }
  }

  /** As Vert.x's. */
  public static final class PgException extends RuntimeException {
    private final String state;

    PgException(String state) {
      this.state = state;
    }

    public String getSqlState() {
      return state;
    }
  }

  /** As MongoDB's. */
  public static final class MongoWriteException extends RuntimeException {
    private final int code;

    MongoWriteException(int code) {
      this.code = code;
    }

    public int getCode() {
      return code;
    }
  }
}
