package io.stormtune.internal.ledger;

/** A reading of a task, and how long ago it was taken or came from its worker. */
public record DatedReading(LedgerReading reading, long ageNanos) {}
