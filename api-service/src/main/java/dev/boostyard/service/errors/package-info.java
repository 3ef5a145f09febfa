/** How a failure is told to the caller, on REST and on gRPC. */
@NullMarked
package dev.boostyard.service.errors;

import org.jspecify.annotations.NullMarked;
