/**
 * A node: one rank of a gang, whether an agent or {@code boostyard node} started it. Not a public
 * API.
 *
 * <p>A node should start quickly, so nothing here loads gRPC, protobuf or a JSON mapper.
 */
@NullMarked
package dev.boostyard.node;

import org.jspecify.annotations.NullMarked;
