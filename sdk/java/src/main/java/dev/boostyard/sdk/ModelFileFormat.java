package dev.boostyard.sdk;

import java.nio.file.Path;
import java.util.Locale;

/**
 * XGBoost's two file formats. It tells them apart by the endings {@code .json} and {@code .ubj}.
 */
public enum ModelFileFormat {
  JSON,
  UBJSON;

  static ModelFileFormat of(Path file) {
    return file.toString().endsWith(".json") ? JSON : UBJSON;
  }

  String query() {
    return "?format=" + name().toLowerCase(Locale.ROOT);
  }
}
