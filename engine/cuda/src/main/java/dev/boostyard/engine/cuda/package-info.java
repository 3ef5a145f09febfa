/** Training on an NVIDIA GPU. With this module on the class path, {@code device=cuda} works. */
@NullMarked
package dev.boostyard.engine.cuda;

import org.jspecify.annotations.NullMarked;
