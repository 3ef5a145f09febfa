package dev.boostyard.api;

/** Something that nodes can run. */
public record TrainingRuntime(String name, String description) {}
