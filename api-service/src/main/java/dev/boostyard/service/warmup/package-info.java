/** Keeps a new replica out of service until Java has compiled its code for predictions. */
@NullMarked
package dev.boostyard.service.warmup;

import org.jspecify.annotations.NullMarked;
