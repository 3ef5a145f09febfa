package dev.boostyard.cli.sites;

import dev.boostyard.api.SiteCredentials;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.federated.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder with which a site proves itself. Stock XGBoost reads its PEM files as they are. */
record Kit(Path folder) {
  private static final String AUTHORITY = "ca.pem";
  private static final String CERTIFICATE = "site.pem";
  private static final String KEY = "site.key";
  private static final String TOKEN = "token";
  private static final String URL = "url";

  /** A new folder, which only its owner can open. */
  static Kit create(Path folder) throws IOException {
    if (Files.exists(folder)) {
      throw CommandException.badUsage(folder + " exists; give --out a new folder");
    }
    Files.createDirectories(folder.toAbsolutePath().resolveSibling(""));
    return new Kit(
        Files.createDirectory(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
  }

  void write(SiteCredentials credentials, String privateKey, String url) throws IOException {
    write(AUTHORITY, credentials.authority());
    write(CERTIFICATE, credentials.certificate());
    write(KEY, privateKey);
    write(TOKEN, credentials.token());
    write(URL, url);
  }

  private void write(String name, String text) throws IOException {
    Path file =
        Files.createFile(
            folder.resolve(name),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(file, text.strip() + "\n");
  }

  Identity identity() {
    var identity = new Identity(read(CERTIFICATE), read(KEY), read(AUTHORITY));
    try {
      identity.check();
    } catch (IllegalArgumentException e) {
      throw CommandException.badUsage(
          "the kit in %s cannot be used: %s".formatted(folder, e.getMessage()));
    }
    return identity;
  }

  String token() {
    return read(TOKEN);
  }

  String url() {
    return read(URL);
  }

  private String read(String name) {
    Path file = ReadFlags.existing(folder.resolve(name));
    try {
      return Files.readString(file).strip();
    } catch (IOException _) {
      throw CommandException.badUsage(file + " is not the text that 'boostyard sites add' wrote");
    }
  }
}
