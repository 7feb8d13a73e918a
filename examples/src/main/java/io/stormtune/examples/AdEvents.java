package io.stormtune.examples;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;

/**
 * The input of {@link AdCampaigns}: a Kafka topic of made-up events, of which a third are views.
 *
 * @param kafka the value for {@code bootstrap.servers}
 * @param campaignOfAd a thousand ads in a hundred campaigns
 * @param views for each campaign and window, the count that Redis must end up with
 */
public record AdEvents(
    String kafka,
    String topic,
    int messages,
    Map<String, String> campaignOfAd,
    Map<String, Map<String, Long>> views) {

  private static final int PARTITIONS = 4;
  private static final long FIRST_TIME = 1_700_000_000_000L;
  private static final List<String> TYPES = List.of("view", "click", "purchase");

  /** Creates {@code topic} and fills it, with one event for each millisecond. */
  public static AdEvents send(String kafka, String topic, int messages)
      throws ExecutionException, InterruptedException {
    Random random = new Random(1);
    List<String> campaigns = Stream.generate(() -> id(random)).limit(100).toList();
    List<String> ads = Stream.generate(() -> id(random)).limit(1_000).toList();
    Map<String, String> campaignOfAd = new HashMap<>();
    Map<String, Map<String, Long>> views = new HashMap<>();
    try (NewKafkaTopic output = new NewKafkaTopic(kafka, topic, PARTITIONS)) {
      for (long time = FIRST_TIME; time < FIRST_TIME + messages; time++) {
        String user = id(random);
        String ad = oneOf(ads, random);
        String type = oneOf(TYPES, random);
        String campaign = campaignOfAd.computeIfAbsent(ad, _ -> oneOf(campaigns, random));
        if (type.equals("view")) {
          views
              .computeIfAbsent(campaign, _ -> new HashMap<>())
              .merge(Long.toString(time / 10_000 * 10_000), 1L, Long::sum);
        }
        output.send(
            user,
            """
            {"user_id":"%s","page_id":"%s","ad_id":"%s","ad_type":"banner",\
            "event_type":"%s","event_time":%d,"ip_address":"192.0.2.1"}\
            """
                .formatted(user, id(random), ad, type, time));
      }
    }
    return new AdEvents(kafka, topic, messages, campaignOfAd, views);
  }

  /** Puts each ad's campaign where the job looks it up. */
  public void storeCampaigns(UnifiedJedis redis) {
    campaignOfAd.forEach((ad, campaign) -> redis.set("ad:" + ad, campaign));
  }

  /** Returns what a job has counted so far, in the form of {@link #views}. */
  public Map<String, Map<String, Long>> countedIn(UnifiedJedis redis) {
    Map<String, Map<String, Long>> counted = new HashMap<>();
    for (String campaign : views.keySet()) {
      Map<String, Long> windows = new HashMap<>();
      redis.hgetAll("views:" + campaign).forEach((at, n) -> windows.put(at, Long.valueOf(n)));
      counted.put(campaign, windows);
    }
    return counted;
  }

  /** Adds up counts over all campaigns and windows. */
  public static long total(Map<String, Map<String, Long>> counts) {
    return counts.values().stream().flatMap(each -> each.values().stream()).mapToLong(n -> n).sum();
  }

  private static String id(Random random) {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  private static String oneOf(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
