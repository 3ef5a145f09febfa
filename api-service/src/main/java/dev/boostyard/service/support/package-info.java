/** Small things that several features use. */
@NullMarked
package dev.boostyard.service.support;

import org.jspecify.annotations.NullMarked;
