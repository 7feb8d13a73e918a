package io.stormtune.redis.internal.client;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** How to connect and log in. Tasks with equal settings share their connections. */
public record ConnectionSettings(
    @Nullable String user,
    @Nullable Password password,
    int database,
    @Nullable TlsSettings tls,
    int connectTimeoutMillis,
    int timeoutMillis,
    int poolSize)
    implements Serializable {}
