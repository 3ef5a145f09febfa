package dev.boostyard.service.admission;

import java.util.concurrent.Semaphore;

/**
 * How many requests of each kind one team may have at once.
 *
 * @param open of all kinds, followers of logs among them
 * @param turns for ordinary requests, which use a processor and a connection to the database
 * @param transfers for uploads and downloads, which hold a file or a connection to S3
 */
record TeamLimits(Semaphore open, Semaphore turns, Semaphore transfers) {
  static final int OPEN = 1_024;

  /** Of the database's 16 connections, two teams still leave four to agents and health checks. */
  static final int TURNS = 6;

  static final int TRANSFERS = 32;

  TeamLimits() {
    this(new Semaphore(OPEN), new Semaphore(TURNS, true), new Semaphore(TRANSFERS, true));
  }
}
