/** Giving teams and agents access. */
@NullMarked
package dev.boostyard.cli.tokens;

import org.jspecify.annotations.NullMarked;
