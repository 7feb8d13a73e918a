package io.stormtune.examples;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import io.stormtune.redis.RedisWrites;
import java.time.Duration;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;

/** A writer only records writes on an interface, so its test needs neither Storm nor Redis. */
class UnitTestingAWriterTest {
  @Test
  void aVisitSetsTheLastPageAndAddsAVisitor() throws Exception {
    Tuple visit = mock(Tuple.class);
    when(visit.getStringByField("user")).thenReturn("ada");
    when(visit.getStringByField("page")).thenReturn("/docs");
    when(visit.getLongByField("time")).thenReturn(7L);
    RedisWrites redis = mock(RedisWrites.class);

    LastSeen.WRITER.write(visit, redis);

    verify(redis).setIfNewer("last-page:ada", "/docs", 7L, Duration.ofHours(1));
    verify(redis).sadd("visitors:/docs", "ada");
    verifyNoMoreInteractions(redis);
  }
}
