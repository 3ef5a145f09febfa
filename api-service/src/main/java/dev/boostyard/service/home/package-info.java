/** Where the service keeps its state, and how local clients find it. */
@NullMarked
package dev.boostyard.service.home;

import org.jspecify.annotations.NullMarked;
