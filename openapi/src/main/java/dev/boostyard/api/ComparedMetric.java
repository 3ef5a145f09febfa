package dev.boostyard.api;

/** A metric of a comparison. */
public record ComparedMetric(String name, boolean higherIsBetter) {}
