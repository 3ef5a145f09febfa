/**
 * One rank's training, from files to the model, in any process. It knows nothing of the service.
 * Start at {@link dev.boostyard.node.NodeTraining}.
 */
@NullMarked
package dev.boostyard.node;

import org.jspecify.annotations.NullMarked;
