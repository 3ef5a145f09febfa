/** The service: REST and gRPC for users, gRPC for agents, and the scheduler between them. */
@NullMarked
package dev.boostyard.service;

import org.jspecify.annotations.NullMarked;
