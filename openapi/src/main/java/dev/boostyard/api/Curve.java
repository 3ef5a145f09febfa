package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One metric on one set.
 *
 * @param rounds the round of each value. Users' code may skip some, and may count from 0. A report
 *     that names no round has its own number.
 * @param values null where the metric is undefined
 */
public record Curve(
    String set, String metric, List<Integer> rounds, List<@Nullable Double> values) {}
