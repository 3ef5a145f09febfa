/** The Java client. Start at {@link dev.boostyard.sdk.BoostyardClient}. */
@NullMarked
package dev.boostyard.sdk;

import org.jspecify.annotations.NullMarked;
