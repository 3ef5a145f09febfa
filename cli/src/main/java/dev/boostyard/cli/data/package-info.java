/** Naming, reading and uploading data, and the commands for datasets. */
@NullMarked
package dev.boostyard.cli.data;

import org.jspecify.annotations.NullMarked;
