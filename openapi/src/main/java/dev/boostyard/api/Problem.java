package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error, as RFC 9457 describes it.
 *
 * @param title the name of the HTTP status
 * @param code stable, such as job_not_found or invalid_parameter
 * @param detail the cause, and what to do about it
 * @param field the field, parameter or read option at fault, by its own name, such as eta or label
 * @param choices values of that field of which one would settle the error, where any are known
 */
public record Problem(
    String title,
    int status,
    String code,
    String detail,
    @Nullable String field,
    @Nullable List<String> choices) {}
