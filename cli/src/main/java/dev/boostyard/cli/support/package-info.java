/** What all commands share: output, errors, signals and the values of flags. */
@NullMarked
package dev.boostyard.cli.support;

import org.jspecify.annotations.NullMarked;
