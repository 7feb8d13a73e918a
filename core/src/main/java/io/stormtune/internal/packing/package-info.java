/**
 * Packing: many of the user's tuples travel in one of Storm's, a parcel.
 *
 * <p>Storm's acker could only track parcels, whose tuples would then fail and time out together. So
 * it tracks none, and its algorithm runs here for each message. Every tuple has a random edge id. A
 * bolt that acks one sends a receipt with the XOR of that id and those of the tuples anchored to
 * it. The spout's task XORs the receipts of a message into one number, which is zero exactly when
 * the whole tree is acked. Receipts travel in batches, like tuples, and their order does not
 * matter.
 *
 * <p>A tuple whose anchors Storm does track travels in a parcel of its own, anchored to them. So
 * packed and plain senders can meet in one bolt.
 *
 * <p>This package uses the plan, the ledgers, the routing and the channel.
 */
@NullMarked
package io.stormtune.internal.packing;

import org.jspecify.annotations.NullMarked;
