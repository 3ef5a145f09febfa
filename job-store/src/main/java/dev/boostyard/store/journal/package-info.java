/** What a job appends to: its log, metrics, events, checkpoints and artifacts. */
@NullMarked
package dev.boostyard.store.journal;

import org.jspecify.annotations.NullMarked;
