/** How idle executors sleep, and how they are woken. It uses only Storm. */
@NullMarked
package io.stormtune.internal.waiting;

import org.jspecify.annotations.NullMarked;
