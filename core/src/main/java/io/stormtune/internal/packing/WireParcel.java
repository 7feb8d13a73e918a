package io.stormtune.internal.packing;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The parcel for a task in another worker, and its format. Each tuple is serialized as it is
 * emitted, as in Storm: later changes to its values are not seen, and one that Kryo refuses fails
 * in its own {@code emit}. Storm gets plain bytes, so nothing needs to be registered.
 *
 * <p>After a header, each tuple has a byte of flags, what they announce, and its values. A root id
 * and a stamp are given as the difference from the one before.
 */
final class WireParcel extends OpenParcel {
  private static final int HEADER_BYTES = 3 * Integer.BYTES + Long.BYTES;
  private static final int FIRST_CAPACITY = 256;
  private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int REPORTS_A_WINDOW = 4;

  private static final int NEW_STREAM = 1;
  private static final int ONE_ROOT = 2;
  private static final int SEVERAL_ROOTS = 4;
  private static final int STAMPED = 8;

  private final ValuesCodec codec;
  private final int worker;
  private final int windowId;
  private final Output out = new Output(FIRST_CAPACITY, -1);
  private @Nullable PackedStream lastStream;
  private long lastRoot;
  private long lastStamp;
  private long reportedPosition;
  private long reportedAt;

  WireParcel(int task, Window window, PackingWorker here, ValuesCodec codec) {
    super(task, window);
    this.codec = codec;
    this.worker = here.index();
    this.windowId = worker == PackingWorker.UNREACHABLE ? 0 : here.register(window);
    out.setPosition(HEADER_BYTES);
  }

  /** Where no report can come back, only Storm's queues bound memory, and they count parcels. */
  @Override
  boolean isFull() {
    return super.isFull() || windowId == 0;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A task has one object for each of its streams.
  void add(
      PackedStream stream,
      List<Object> values,
      long root,
      long edge,
      @Nullable Anchors anchors,
      long stamp) {
    int start = out.position();
    boolean newStream = stream != lastStream;
    out.writeByte(
        (newStream ? NEW_STREAM : 0)
            | (root != 0 ? ONE_ROOT : 0)
            | (anchors != null ? SEVERAL_ROOTS : 0)
            | (stamp != 0 ? STAMPED : 0));
    if (newStream) {
      out.writeString(stream.id());
    }
    if (root != 0) {
      out.writeVarLong(root - lastRoot, false);
      out.writeLong(edge);
    }
    if (anchors != null) {
      out.writeVarInt(anchors.size(), true);
      for (int i = 0; i < anchors.size(); i++) {
        out.writeLong(anchors.root(i));
        out.writeLong(anchors.edge(i));
      }
    }
    if (stamp != 0) {
      out.writeVarLong(stamp - lastStamp, false);
    }
    try {
      codec.write(values, out);
    } catch (RuntimeException | Error e) {
      out.setPosition(start);
      throw e;
    }
    if (newStream) {
      lastStream = stream;
    }
    lastRoot = root;
    lastStamp = stamp;
    size++;
    bytes = out.position();
  }

  @Override
  Object close(long position) {
    long now = System.nanoTime();
    boolean wantsReport =
        size == 0
            || position - reportedPosition >= window.limit() / REPORTS_A_WINDOW
            || now - reportedAt >= REPORT_NANOS;
    if (wantsReport) {
      reportedPosition = position;
      reportedAt = now;
    }
    int end = out.position();
    out.setPosition(0);
    out.writeInt(size);
    out.writeInt(worker);
    out.writeInt(wantsReport ? windowId : 0);
    out.writeLong(position);
    out.setPosition(end);
    byte[] parcel = out.toBytes();

    // A task may have thousands of these, so each keeps no more room than it has just needed.
    if (out.getBuffer().length > Math.clamp(8L * end, FIRST_CAPACITY, 2 * MOST_BYTES)) {
      out.setBuffer(new byte[FIRST_CAPACITY], -1);
    }
    out.setPosition(HEADER_BYTES);
    lastStream = null;
    lastRoot = 0;
    lastStamp = 0;
    return parcel;
  }

  /** A parcel that has arrived. */
  static final class Reader implements Parcel {
    /** The sender's worker. */
    final int worker;

    /** The id of the sender's window, or 0 if it wants no report for this parcel. */
    final int window;

    final long position;

    private final Input in;
    private final Function<String, PackedStream> streams;
    private final ValuesCodec codec;
    private final int size;
    private @Nullable PackedStream stream;
    private long root;
    private long stamp;

    /** Starts to read, given the sender's streams by their ids. */
    Reader(byte[] bytes, Function<String, PackedStream> streams, ValuesCodec codec) {
      this.in = new Input(bytes);
      this.streams = streams;
      this.codec = codec;
      size = in.readInt();
      worker = in.readInt();
      window = in.readInt();
      position = in.readLong();
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public PackedTuple next() {
      int flags = in.readByte();
      if ((flags & NEW_STREAM) != 0) {
        stream = streams.apply(in.readString());
      }
      root = (flags & ONE_ROOT) != 0 ? root + in.readVarLong(false) : 0;
      long edge = root != 0 ? in.readLong() : 0;
      Anchors anchors = (flags & SEVERAL_ROOTS) != 0 ? readAnchors() : null;
      stamp = (flags & STAMPED) != 0 ? stamp + in.readVarLong(false) : 0;
      return new PackedTuple(
          Objects.requireNonNull(stream), codec.read(in), root, edge, anchors, stamp);
    }

    private Anchors readAnchors() {
      int count = in.readVarInt(true);
      Anchors anchors = new Anchors(count);
      for (int i = 0; i < count; i++) {
        anchors.link(in.readLong(), in.readLong());
      }
      return anchors;
    }
  }
}
