/** What the service and its agents agree on, beside the generated messages. Not a public API. */
@NullMarked
package dev.boostyard.protocol;

import org.jspecify.annotations.NullMarked;
