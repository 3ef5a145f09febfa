package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param nextPageToken pass this as page_token for the next part; null on the last
 */
public record Page<T>(List<T> items, @Nullable String nextPageToken) {}
