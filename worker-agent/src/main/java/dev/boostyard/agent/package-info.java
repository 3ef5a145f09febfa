/**
 * The agent: it keeps one stream to the service, and runs the nodes that it is assigned. Not a
 * public API.
 */
@NullMarked
package dev.boostyard.agent;

import org.jspecify.annotations.NullMarked;
