package dev.boostyard.cli.training;

import dev.boostyard.api.ApiJson;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;

/** The committed OpenAPI document. */
final class OpenApi {
  private OpenApi() {}

  static JsonNode fieldsOf(String schema) throws IOException {
    String text = Files.readString(Checkout.root().resolve("openapi/boostyard.yaml"));
    Object document = new Load(LoadSettings.builder().build()).loadFromString(text);
    return ApiJson.mapper()
        .valueToTree(document)
        .requiredAt("/components/schemas/" + schema + "/properties");
  }
}
