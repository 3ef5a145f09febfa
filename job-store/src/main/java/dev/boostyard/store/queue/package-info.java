/** The scheduler's queries, which span jobs and agents. */
@NullMarked
package dev.boostyard.store.queue;

import org.jspecify.annotations.NullMarked;
