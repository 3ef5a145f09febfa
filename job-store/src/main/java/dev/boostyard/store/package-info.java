/** The service's database: JPA entities for what changes, and plain SQL for what only grows. */
@NullMarked
package dev.boostyard.store;

import org.jspecify.annotations.NullMarked;
