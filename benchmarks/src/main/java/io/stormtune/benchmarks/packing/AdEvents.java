package io.stormtune.benchmarks.packing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * The steps of the Yahoo Streaming Benchmark: parse a JSON event of seven fields, keep the third
 * that are views, keep two fields, look the ad's campaign up, and count by campaign. The table of
 * 1,000 ads is in memory.
 */
final class AdEvents implements Workload {
  static final int AD = 2;
  static final int EVENT_TYPE = 4;
  static final int TIME = 5;

  private static final Fields EVENT =
      new Fields("user_id", "page_id", "ad_id", "ad_type", "event_type", "event_time", "ip");
  private static final List<String> AD_TYPES = List.of("banner", "modal", "search", "mail", "app");
  private static final List<String> EVENT_TYPES = List.of("view", "click", "purchase");
  private static final int LENGTH = 50_000;

  private final Map<String, String> campaignOfAd = new HashMap<>();
  private final String[] events = new String[LENGTH];
  private final @Nullable String[] viewedCampaigns = new String[LENGTH];

  AdEvents() {
    SplittableRandom random = new SplittableRandom(1);
    List<String> campaigns = Stream.generate(() -> id(random)).limit(100).toList();
    List<String> ads = Stream.generate(() -> id(random)).limit(1_000).toList();
    ads.forEach(ad -> campaignOfAd.put(ad, oneOf(campaigns, random)));
    for (int n = 0; n < LENGTH; n++) {
      String ad = oneOf(ads, random);
      String type = oneOf(EVENT_TYPES, random);
      String time = Long.toString(1_700_000_000_000L + n);
      String ip = "192.0.2." + random.nextInt(256);
      events[n] = json(id(random), id(random), ad, oneOf(AD_TYPES, random), type, time, ip);
      viewedCampaigns[n] = type.equals("view") ? campaignOfAd.get(ad) : null;
    }
  }

  /** Returns the values of a flat JSON object of strings that need no escapes. */
  static String[] parse(String json) {
    String[] values = new String[EVENT.size()];
    int end = 0;
    for (int field = 0; field < values.length; field++) {
      int start = json.indexOf(':', end) + 2;
      end = json.indexOf('"', start);
      values[field] = json.substring(start, end);
    }
    return values;
  }

  static boolean isView(String eventType) {
    return eventType.equals("view");
  }

  Map<String, String> campaignOfAd() {
    return campaignOfAd;
  }

  @Override
  public String title() {
    return "Ad events: parse, filter, project, join, count";
  }

  @Override
  public Fields fields() {
    return new Fields("json");
  }

  @Override
  public int length() {
    return LENGTH;
  }

  @Override
  public List<Object> message(int position) {
    return new Values(events[position]);
  }

  @Override
  public void addBolts(TopologyBuilder builder, Trial trial) {
    builder.setBolt("parse", new Parse(), TASKS).shuffleGrouping(SPOUT);
    builder.setBolt("filter", new Filter(), TASKS).shuffleGrouping("parse");
    builder.setBolt("project", new Project(), TASKS).shuffleGrouping("filter");
    builder.setBolt("join", new Join(campaignOfAd), TASKS).shuffleGrouping("project");
    builder
        .setBolt("count", new Bolts.CountByKey(trial), TASKS)
        .fieldsGrouping("join", new Fields("campaign_id"));
  }

  @Override
  public void expect(int position, Consumer<String> key) {
    Stream.ofNullable(viewedCampaigns[position]).forEach(key);
  }

  private static String id(SplittableRandom random) {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  private static String oneOf(List<String> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String json(String... values) {
    List<String> members = new ArrayList<>();
    for (int field = 0; field < values.length; field++) {
      members.add('"' + EVENT.get(field) + "\":\"" + values[field] + '"');
    }
    return "{" + String.join(",", members) + "}";
  }

  private static final class Parse extends Bolts.Emitting {
    private static final long serialVersionUID = 1;

    Parse() {
      super(EVENT);
    }

    @Override
    public void execute(Tuple input) {
      collector.emit(input, new Values((Object[]) parse(input.getString(0))));
      collector.ack(input);
    }
  }

  private static final class Filter extends Bolts.Emitting {
    private static final long serialVersionUID = 1;

    Filter() {
      super(EVENT);
    }

    @Override
    public void execute(Tuple event) {
      if (isView(event.getString(EVENT_TYPE))) {
        collector.emit(event, event.getValues());
      }
      collector.ack(event);
    }
  }

  private static final class Project extends Bolts.Emitting {
    private static final long serialVersionUID = 1;

    Project() {
      super(new Fields("ad_id", "event_time"));
    }

    @Override
    public void execute(Tuple event) {
      collector.emit(event, new Values(event.getString(AD), event.getString(TIME)));
      collector.ack(event);
    }
  }

  private static final class Join extends Bolts.Emitting {
    private static final long serialVersionUID = 1;

    private final Map<String, String> campaignOfAd;

    Join(Map<String, String> campaignOfAd) {
      super(new Fields("campaign_id", "ad_id", "event_time"));
      this.campaignOfAd = campaignOfAd;
    }

    @Override
    public void execute(Tuple view) {
      String ad = view.getString(0);
      String campaign = Objects.requireNonNull(campaignOfAd.get(ad));
      collector.emit(view, new Values(campaign, ad, view.getString(1)));
      collector.ack(view);
    }
  }
}
