package dev.boostyard.agent.code;

import com.google.common.math.LongMath;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Quantities;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Bounds the memory that the kernel cannot take back from a tree of processes: their own pages, and
 * their files in memory.
 *
 * @param root the supervisor or, for isolated code, the bubblewrap around it
 */
record MemoryLimit(long bytes, ProcessHandle root, boolean isIsolated) implements Limit {
  private static final Duration SECOND_LOOK = Duration.ofMillis(50);

  /** One process's pages; the shared ones are mapped from files in memory. */
  private record Pages(long own, long shared) {}

  @Override
  public Optional<CodeFailure> check() {
    // The exact figure walks every page table, so it only confirms the quick one.
    if (total(MemoryLimit::resident) <= bytes || total(MemoryLimit::proportional) <= bytes) {
      return Optional.empty();
    }
    // Processes that start or end during a measurement can make shared pages count twice.
    Uninterruptibles.sleepUninterruptibly(SECOND_LOOK);
    long held = total(MemoryLimit::proportional);
    return held <= bytes
        ? Optional.empty()
        : Optional.of(
            CodeFailure.overLimit(
                ErrorCode.OUT_OF_MEMORY,
                "the code held %s of memory, and may hold %s; raise resources_per_node.memory"
                    .formatted(Quantities.formatBytes(held), Quantities.formatBytes(bytes))));
  }

  private long total(Function<ProcessHandle, Pages> measure) {
    List<ProcessHandle> processes = root.descendants().toList();
    long files =
        LongMath.saturatedAdd(
            sandboxFileBytes(),
            ProcFiles.deletedBytes(processes, path -> path.startsWith("/memfd:")));
    List<Pages> pages = processes.stream().map(measure).toList();
    // A file in memory that is also mapped must not count twice.
    long shared = Math.max(files, pages.stream().mapToLong(Pages::shared).sum());
    return LongMath.saturatedAdd(pages.stream().mapToLong(Pages::own).sum(), shared);
  }

  /** Counts a page that forked processes share once for each of them. */
  private static Pages resident(ProcessHandle process) {
    return pages(ProcFiles.sizes(process, "status"), "RssAnon", "VmSwap", "RssShmem");
  }

  /** Divides such a page among them. */
  private static Pages proportional(ProcessHandle process) {
    Map<String, Long> sizes = ProcFiles.sizes(process, "smaps_rollup");
    return sizes.containsKey("Pss_Anon")
        ? pages(sizes, "Pss_Anon", "SwapPss", "Pss_Shmem")
        : resident(process);
  }

  private static Pages pages(Map<String, Long> sizes, String own, String swapped, String shared) {
    return new Pages(
        sizes.getOrDefault(own, 0L) + sizes.getOrDefault(swapped, 0L),
        sizes.getOrDefault(shared, 0L));
  }

  /** A sandbox's / and /dev, with /dev/shm, are file systems in memory. */
  private long sandboxFileBytes() {
    if (!isIsolated) {
      return 0;
    }
    // Until the supervisor has started the code, its root may still be the machine's.
    return root.children()
        .filter(supervisor -> supervisor.children().findAny().isPresent())
        .flatMap(
            supervisor -> Stream.of("root", "root/dev").map(in -> ProcFiles.of(supervisor, in)))
        .mapToLong(folder -> usedBytes(folder.toFile()))
        .sum();
  }

  /** A FileStore would resolve the link, to the machine's own root. */
  private static long usedBytes(File folder) {
    // In this order, a sandbox that ends in between gives 0 and not its whole size.
    long free = folder.getFreeSpace();
    return Math.max(0, folder.getTotalSpace() - free);
  }
}
