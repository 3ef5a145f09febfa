/** Names, versions and aliases of stored models, and comparisons between them. */
@NullMarked
package dev.boostyard.service.registry;

import org.jspecify.annotations.NullMarked;
