/** What CSV and LIBSVM share: gzip, encodings, and cutting text into blocks of rows. */
@NullMarked
package dev.boostyard.tabular.internal.text;

import org.jspecify.annotations.NullMarked;
