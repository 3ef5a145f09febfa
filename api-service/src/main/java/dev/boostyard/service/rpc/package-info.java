/** What the public gRPC services share. Each of them lives beside its REST controller. */
@NullMarked
package dev.boostyard.service.rpc;

import org.jspecify.annotations.NullMarked;
