package dev.boostyard.api;

import java.time.Instant;

/**
 * One line of a log, as the data of a server-sent event.
 *
 * @param number counts from 1 through all steps of the job, and is the event's id
 * @param level info, warning or error
 */
public record LogLine(
    long number, Instant time, int attempt, String step, String level, String text) {}
