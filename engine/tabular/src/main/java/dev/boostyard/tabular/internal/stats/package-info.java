/** What a scan learns of each column, in a form that adds up over blocks and nodes. */
@NullMarked
package dev.boostyard.tabular.internal.stats;

import org.jspecify.annotations.NullMarked;
