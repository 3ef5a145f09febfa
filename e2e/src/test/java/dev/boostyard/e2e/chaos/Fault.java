package dev.boostyard.e2e.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** What can go wrong. A pause ends by itself; a freeze or a cut lasts until it has been noticed. */
enum Fault {
  KILL_NODE(24, true),
  KILL_AGENT(8, true),
  STOP_AGENT(6, true),
  FREEZE_NODE(3, true),
  FREEZE_AGENT(3, true),
  CUT_AGENT_FROM_ALL(2, true),
  CUT_AGENT_FROM_SERVICE(2, true),
  CUT_AGENT_FROM_PEER(2, true),
  PAUSE_NODE(32, false),
  PAUSE_AGENT(30, false),
  PAUSE_LINK(34, false),
  PAUSE_REPLICA(16, false),
  FREEZE_REPLICA(2, false),
  KILL_REPLICA(4, false),
  KILL_BOTH_REPLICAS(1, false),
  STOP_REPLICA(4, false),
  STOP_BOTH_REPLICAS(1, false),
  RESTART_POSTGRES(12, false),
  FILL_DISK(10, false),
  FILL_DISK_UNTIL_MODEL_WAITS(4, false);

  private final int inTwoHundred;

  /** Whether the attempt must end. It should outlast the other faults. */
  final boolean endsAttempt;

  Fault(int inTwoHundred, boolean endsAttempt) {
    this.inTwoHundred = inTwoHundred;
    this.endsAttempt = endsAttempt;
  }

  /** Shuffled decks of 200, so that a full run has each fault a known number of times. */
  static List<Fault> draw(int count, Random random) {
    List<Fault> drawn = new ArrayList<>();
    while (drawn.size() < count) {
      List<Fault> deck = new ArrayList<>();
      for (Fault fault : values()) {
        deck.addAll(Collections.nCopies(fault.inTwoHundred, fault));
      }
      Collections.shuffle(deck, random);
      drawn.addAll(deck);
    }
    return drawn.subList(0, count);
  }
}
