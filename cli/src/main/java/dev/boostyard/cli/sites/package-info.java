/** Federated sites, their kits, and the adaptor for stock XGBoost. */
@NullMarked
package dev.boostyard.cli.sites;

import org.jspecify.annotations.NullMarked;
