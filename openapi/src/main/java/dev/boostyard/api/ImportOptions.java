package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * What becomes of an imported model.
 *
 * @param register a name whose next version it becomes
 * @param temporary leave it out of lists, and delete it an hour after its last such import. A model
 *     that is already stored for good stays so.
 */
public record ImportOptions(@Nullable String register, @Nullable Boolean temporary) {}
