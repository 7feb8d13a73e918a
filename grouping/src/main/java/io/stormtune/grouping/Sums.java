package io.stormtune.grouping;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.storm.tuple.Tuple;

/** Adds numbers of any type without cutting off a fraction or wrapping round. */
final class Sums {
  private Sums() {}

  /** Returns a field's number as a {@code Long}, {@code Double} or {@code BigDecimal}. */
  static Number term(Tuple tuple, String field) {
    Object value = tuple.getValueByField(field);
    if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    } else if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof Number whole && KeyKind.isWhole(whole)) {
      return whole.longValue();
    } else if (value instanceof Number fraction && Double.isFinite(fraction.doubleValue())) {
      return fraction.doubleValue();
    }
    // One NaN would spoil its key's total for ever.
    Object found = value == null || value instanceof Number ? value : value.getClass().getName();
    throw new IllegalArgumentException(
        "field '%s' must hold a finite number to be summed, but held %s".formatted(field, found));
  }

  static Number add(Number left, Number right) {
    if (left instanceof Long && right instanceof Long) {
      return Math.addExact(left.longValue(), right.longValue());
    }
    if (left instanceof BigDecimal || right instanceof BigDecimal) {
      return decimal(left).add(decimal(right));
    }
    double sum = left.doubleValue() + right.doubleValue();
    if (Double.isInfinite(sum)) {
      throw new ArithmeticException("double overflow");
    }
    return sum;
  }

  private static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }
}
