/**
 * Training across sites that accept no connection and share no row. Each dials a {@link
 * dev.boostyard.federated.Relay}: our engine through a {@link
 * dev.boostyard.federated.RelayCollective}, and stock XGBoost by itself or through an {@link
 * dev.boostyard.federated.Adaptor}.
 */
@NullMarked
package dev.boostyard.federated;

import org.jspecify.annotations.NullMarked;
