/** The one channel between workers. It uses the plan and the ledgers. */
@NullMarked
package io.stormtune.internal.channel;

import org.jspecify.annotations.NullMarked;
