package dev.boostyard.agent.code;

import java.nio.file.Path;
import java.util.List;

/**
 * How an agent runs users' code.
 *
 * @param python the interpreter: a path, or a name on the PATH
 * @param folder where environments and working folders are kept
 * @param shared what isolated code may read beside the system's and Python's files
 * @param hidden what it must not see, even if that lies within something that it may
 * @param diskBytes the most that one node's code may keep on disk
 */
public record CodeSettings(
    String python, Path folder, List<Path> shared, List<Path> hidden, long diskBytes) {}
