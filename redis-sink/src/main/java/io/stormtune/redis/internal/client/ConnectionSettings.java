package io.stormtune.redis.internal.client;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How to connect and log in. Tasks with equal settings share their connections.
 *
 * @param primaryOnly whether a server must confirm that it is a primary
 */
public record ConnectionSettings(
    @Nullable String user,
    @Nullable Password password,
    int database,
    @Nullable TlsSettings tls,
    int connectTimeoutMillis,
    int timeoutMillis,
    int poolSize,
    boolean primaryOnly)
    implements Serializable {}
