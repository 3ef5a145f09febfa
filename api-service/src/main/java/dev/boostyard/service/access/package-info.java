/** The bearer token, on REST and on gRPC. */
@NullMarked
package dev.boostyard.service.access;

import org.jspecify.annotations.NullMarked;
