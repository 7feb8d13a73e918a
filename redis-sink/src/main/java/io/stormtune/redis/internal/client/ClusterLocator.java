package io.stormtune.redis.internal.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/** Learns a Cluster's slots from any of its nodes, and again after a failure or a redirect. */
final class ClusterLocator implements ServerLocator {
  private static final Pattern IP_ADDRESS = Pattern.compile("[\\d.]+|.*:.*");

  private final List<HostAndPort> seeds;

  /** If a seed is reached over TLS by its name, the certificates name hosts and not addresses. */
  private final boolean needsHostNames;

  private final DiscoveryNodes discovery;
  private @Nullable Routes routes;

  ClusterLocator(List<HostAndPort> seeds, ConnectionPool pool, boolean tls) {
    this.seeds = seeds;
    this.needsHostNames =
        tls && seeds.stream().anyMatch(seed -> !IP_ADDRESS.matcher(seed.getHost()).matches());
    this.discovery = new DiscoveryNodes("Cluster node", seeds, pool);
  }

  @Override
  public Routes routes() {
    if (routes == null) {
      routes = discovery.ask(this::parse, "CLUSTER", "SLOTS");
    }
    return routes;
  }

  @Override
  public void failed() {
    routes = null;
    // The node that we asked last may be cut off, and go on naming a primary that was replaced.
    discovery.rotate();
  }

  @Override
  public void redirectedBy(HostAndPort node) {
    routes = null;
    discovery.prefer(node);
  }

  private Routes parse(HostAndPort informant, Object reply) {
    HostAndPort[] bySlot = new HostAndPort[Protocol.CLUSTER_HASHSLOTS];
    // For a slot that nobody serves, any node gives the error to report.
    Arrays.fill(bySlot, informant);
    Set<HostAndPort> nodes = new LinkedHashSet<>(seeds);
    Map<HostAndPort, HostAndPort> renamed = new HashMap<>();
    for (Object entry : (List<?>) reply) {
      List<?> range = (List<?>) entry;
      List<HostAndPort> primaryFirst = new ArrayList<>();
      for (Object node : range.subList(2, range.size())) {
        HostAndPort announced = address((List<?>) node, informant);
        HostAndPort named = needsHostNames ? named((List<?>) node, announced) : announced;
        renamed.put(announced, named);
        primaryFirst.add(named);
      }
      Arrays.fill(
          bySlot, integer(range.get(0)), integer(range.get(1)) + 1, primaryFirst.getFirst());
      nodes.addAll(primaryFirst);
    }
    discovery.replace(nodes);
    return new Routes(bySlot, renamed);
  }

  /** Returns the address by which the node is named in redirects too. */
  private static HostAndPort address(List<?> node, HostAndPort informant) {
    String host = node.get(0) == null ? "" : Bytes.text(node.get(0));
    return new HostAndPort(host.isEmpty() ? informant.getHost() : host, integer(node.get(1)));
  }

  /** Returns the address with the host name that the node announces beside it, if there is one. */
  private static HostAndPort named(List<?> node, HostAndPort announced) {
    List<?> metadata = node.size() > 3 && node.get(3) instanceof List<?> pairs ? pairs : List.of();
    return Replies.field(metadata, "hostname")
        .filter(name -> !name.isEmpty())
        .map(name -> new HostAndPort(name, announced.getPort()))
        .orElse(announced);
  }

  private static int integer(Object reply) {
    return ((Long) reply).intValue();
  }
}
