/** What all routes share: strict JSON, problems, paging and the OpenAPI document. */
@NullMarked
package dev.boostyard.service.web;

import org.jspecify.annotations.NullMarked;
