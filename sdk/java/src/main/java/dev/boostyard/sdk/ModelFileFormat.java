package dev.boostyard.sdk;

/**
 * XGBoost's two file formats. It tells them apart by the endings {@code .json} and {@code .ubj}.
 */
public enum ModelFileFormat {
  JSON,
  UBJSON
}
