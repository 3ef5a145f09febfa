/** The paths and S3 prefixes that operators allow teams. */
@NullMarked
package dev.boostyard.service.sources;

import org.jspecify.annotations.NullMarked;
