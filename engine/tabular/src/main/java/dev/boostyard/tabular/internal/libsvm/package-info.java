/** LIBSVM's sparse rows. */
@NullMarked
package dev.boostyard.tabular.internal.libsvm;

import org.jspecify.annotations.NullMarked;
