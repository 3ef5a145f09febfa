package dev.boostyard.e2e.manual;

import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the manual expects its reader to have. */
final class Reader {
  private Reader() {}

  /** Makes a folder look like the checkout to the examples. */
  static void checkOut(Path folder) throws IOException {
    for (String name : new String[] {"boostyard", "examples"}) {
      Files.createSymbolicLink(folder.resolve(name), Checkout.root().resolve(name));
    }
  }

  /** Writes the example's rows, with other names for the id and the label. */
  static void writeTable(Path file, String id, String label) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file, Files.readString(Churn.FILE).replace("customer_id", id).replace("churned", label));
  }
}
