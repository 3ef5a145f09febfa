/** What the tests of several modules share. */
@NullMarked
package dev.boostyard.testing;

import org.jspecify.annotations.NullMarked;
