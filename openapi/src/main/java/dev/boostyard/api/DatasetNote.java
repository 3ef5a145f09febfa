package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A note on how a dataset was read.
 *
 * @param column the one that it is about
 * @param field the read option that the message names as the fix
 * @param choices values for that option. One for missing or types is added to its list.
 */
public record DatasetNote(
    String message, @Nullable String column, @Nullable String field, List<String> choices) {}
