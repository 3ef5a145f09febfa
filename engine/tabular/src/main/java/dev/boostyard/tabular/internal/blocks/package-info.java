/** Blocks of parsed rows, which every format's parser fills. */
@NullMarked
package dev.boostyard.tabular.internal.blocks;

import org.jspecify.annotations.NullMarked;
