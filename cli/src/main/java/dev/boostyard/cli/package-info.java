/** The {@code boostyard} command. Its flags are public; these classes are not. */
@NullMarked
package dev.boostyard.cli;

import org.jspecify.annotations.NullMarked;
