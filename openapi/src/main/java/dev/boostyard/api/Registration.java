package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * Data that stays where it is.
 *
 * @param source a file or a folder, as an absolute path or an s3:// URI, under an allowed prefix
 */
public record Registration(String source, @Nullable ReadOptions readOptions) {}
