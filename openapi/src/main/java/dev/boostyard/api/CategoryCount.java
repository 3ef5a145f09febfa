package dev.boostyard.api;

/** How many rows have a category. */
public record CategoryCount(String category, long count) {}
