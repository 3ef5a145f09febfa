/** The routes and RPCs of jobs. */
@NullMarked
package dev.boostyard.service.jobs.api;

import org.jspecify.annotations.NullMarked;
