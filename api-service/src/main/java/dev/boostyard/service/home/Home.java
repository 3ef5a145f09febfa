package dev.boostyard.service.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder that holds the token, the blobs and the default database. */
public final class Home {
  private final Path folder;

  public Home(String folder) throws IOException {
    this.folder = Path.of(folder).toAbsolutePath();
    createPrivateFolder(this.folder);
    // The home may have existed before, open to others.
    createPrivateFolder(blobs());
    createPrivateFolder(database());
  }

  public Path blobs() {
    return folder.resolve("blobs");
  }

  Path database() {
    return folder.resolve("database");
  }

  public Path tokenFile() {
    return folder.resolve("token");
  }

  /** Holds the hash of the token that {@link #tokenFile} held at the last start. */
  public Path tokenHashFile() {
    return folder.resolve("token-hash");
  }

  Path urlFile() {
    return folder.resolve("url");
  }

  /** Replaces a file with one line, in one step, readable by its owner only. */
  public void write(Path file, String line) throws IOException {
    Path draft = Files.createTempFile(folder, ".", ".draft");
    Files.writeString(draft, line + "\n", StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void createPrivateFolder(Path path) throws IOException {
    Files.createDirectories(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }
}
