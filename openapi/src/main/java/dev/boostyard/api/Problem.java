package dev.boostyard.api;

/**
 * An error, as RFC 9457 describes it.
 *
 * @param title the name of the HTTP status
 * @param code stable, such as job_not_found or invalid_parameter
 * @param detail the cause, and what to do about it
 */
public record Problem(String title, int status, String code, String detail) {}
