/**
 * The requests and responses of the REST API, which {@link dev.boostyard.api.ApiJson} turns into
 * JSON.
 *
 * <p>These records gain components in later releases. Make requests with their builders or factory
 * methods, and read responses through accessors. The canonical constructors are for the service, so
 * do not call them or match them in record patterns.
 */
@NullMarked
package dev.boostyard.api;

import org.jspecify.annotations.NullMarked;
