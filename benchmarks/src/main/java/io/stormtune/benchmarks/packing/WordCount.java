package io.stormtune.benchmarks.packing;

import io.stormtune.testbed.Zipf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Splits lines of ten words, and counts each word. A message is a line. */
final class WordCount implements Workload {
  private static final int WORDS_A_LINE = 10;
  private static final Fields WORD = new Fields("word");

  private final String title;
  private final String[] lines;

  private WordCount(String text, List<String> words) {
    if (words.size() < WORDS_A_LINE) {
      throw new IllegalArgumentException(text + " has fewer than " + WORDS_A_LINE + " words");
    }
    this.title = "Word count on " + text;
    this.lines =
        IntStream.range(0, words.size() / WORDS_A_LINE)
            .mapToObj(n -> words.subList(n * WORDS_A_LINE, (n + 1) * WORDS_A_LINE))
            .map(line -> String.join(" ", line))
            .toArray(String[]::new);
  }

  static WordCount of(Path file) throws IOException {
    String text = Files.readString(file).toLowerCase(Locale.ROOT);
    return new WordCount(
        String.valueOf(file.getFileName()),
        Pattern.compile("[\\p{L}\\p{M}]+")
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .toList());
  }

  /** As in a real text, the common words are the short ones. */
  static WordCount generated() {
    return new WordCount(
        "generated text",
        Arrays.stream(Zipf.draw(500_000, 20_000, 1, 1))
            .mapToObj(rank -> Long.toString(7_919L * rank * rank + 1_000, Character.MAX_RADIX))
            .toList());
  }

  static void split(String line, Consumer<String> word) {
    int start = 0;
    for (int end = line.indexOf(' '); end >= 0; end = line.indexOf(' ', start)) {
      word.accept(line.substring(start, end));
      start = end + 1;
    }
    word.accept(line.substring(start));
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public Fields fields() {
    return new Fields("line");
  }

  @Override
  public int length() {
    return lines.length;
  }

  @Override
  public List<Object> message(int position) {
    return new Values(lines[position]);
  }

  @Override
  public void addBolts(TopologyBuilder builder, Trial trial) {
    builder.setBolt("split", new Split(), TASKS).shuffleGrouping(SPOUT);
    builder.setBolt("count", new Bolts.CountByKey(trial), TASKS).fieldsGrouping("split", WORD);
  }

  @Override
  public void expect(int position, Consumer<String> key) {
    Arrays.asList(lines[position].split(" ", -1)).forEach(key);
  }

  private static final class Split extends Bolts.Emitting {
    private static final long serialVersionUID = 1;

    Split() {
      super(WORD);
    }

    @Override
    public void execute(Tuple line) {
      split(line.getString(0), word -> collector.emit(line, new Values(word)));
      collector.ack(line);
    }
  }
}
