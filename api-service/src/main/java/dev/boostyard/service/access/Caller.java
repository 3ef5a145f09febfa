package dev.boostyard.service.access;

/** Who sent a request. Routes receive it as the request attribute "caller". */
public record Caller(String team) {}
