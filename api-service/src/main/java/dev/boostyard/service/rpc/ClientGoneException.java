package dev.boostyard.service.rpc;

import java.io.IOException;

/** The client has cancelled its call, passed its deadline or lost its connection. */
final class ClientGoneException extends IOException {
  private static final long serialVersionUID = 1;

  ClientGoneException() {
    super("the client has gone");
  }
}
