package dev.boostyard.sdk;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What {@code ~/.boostyard} means where {@code $HOME} is not the account's home folder, as under
 * {@code sudo -E}. The Python SDK's {@code default_home} must choose as {@link #toCall} does.
 */
record DefaultHome(Path inVariable, Path inAccount) {
  private static final String NAME = ".boostyard";
  private static final int CONNECT_MILLIS = 1000;

  static DefaultHome of(Optional<String> variable) {
    String account = System.getProperty("user.home");
    return new DefaultHome(Path.of(variable.orElse(account), NAME), Path.of(account, NAME));
  }

  /** Where state is kept. Earlier releases kept it in the account's, whatever $HOME was. */
  Path toKeep() {
    return Files.exists(inAccount) ? inAccount : inVariable;
  }

  /** Whose service takes the calls. */
  Path toCall() {
    Path kept = toKeep();
    return kept.equals(inVariable) || hasService(inVariable) ? inVariable : kept;
  }

  /** A service that was killed has left its address behind. */
  private static boolean hasService(Path home) {
    String url;
    try {
      url = Files.readString(home.resolve("url")).strip();
    } catch (IOException e) {
      return false;
    }
    try (var socket = new Socket()) {
      URI address = URI.create(url);
      socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), CONNECT_MILLIS);
      return true;
    } catch (ConnectException e) {
      return false;
    } catch (IOException | IllegalArgumentException e) {
      return !url.isEmpty(); // The call will name the fault.
    }
  }
}
