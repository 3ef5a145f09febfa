package dev.boostyard.engine;

/** The two encodings of XGBoost's model file. They hold the same things. */
public enum ModelFormat {
  JSON,
  /** Universal Binary JSON, XGBoost's {@code .ubj}: quicker to load. */
  UBJSON
}
