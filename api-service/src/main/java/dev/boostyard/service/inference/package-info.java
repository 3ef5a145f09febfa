/** The Open Inference Protocol over REST, as KServe and Triton speak it. */
@NullMarked
package dev.boostyard.service.inference;

import org.jspecify.annotations.NullMarked;
