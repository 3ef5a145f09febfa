package dev.boostyard.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Makes a few random changes to a sample. Its bytes are handled as Latin-1 text. */
final class Mutator {
  private static final Pattern NUMBER = Pattern.compile("-?\\d[\\d.]*+([eE][-+]?\\d++)?");
  private static final Pattern WORD = Pattern.compile("[\\w:.@-]++");
  private static final List<String> NUMBERS =
      List.of(
          "-1 0 1 2 7 255 65536 16777217 2147483647 -2147483648 4294967296 9223372036854775807 0.5 1e39 1e-46 1e999999999 1e-999999999 NaN Infinity"
              .split(" ", -1));
  private static final int LONGEST_RUN = 200_000;

  private final List<String> samples;
  private final List<String> tokens;

  Mutator(List<byte[]> samples, List<String> tokens) {
    this.samples = samples.stream().map(Mutator::latin).toList();
    this.tokens = tokens.stream().map(token -> latin(token.getBytes(UTF_8))).toList();
  }

  private static String latin(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  byte[] mutate(int sample, Random random) {
    var text = new StringBuilder(samples.get(sample));
    do {
      change(text, random);
    } while (random.nextBoolean() && text.length() < LONGEST_RUN);
    return text.toString().getBytes(ISO_8859_1);
  }

  private void change(StringBuilder text, Random random) {
    int from = random.nextInt(text.length() + 1);
    int to = Math.min(text.length(), from + 1 + random.nextInt(1 << random.nextInt(7)));
    switch (random.nextInt(12)) {
      case 0 -> text.delete(from, random.nextInt(8) == 0 ? text.length() : to);
      case 1 -> text.replace(from, from + 1, String.valueOf((char) random.nextInt(256)));
      case 2 -> text.replace(from, from + 1, String.valueOf((char) (random.nextInt(-1, 4) & 0xFF)));
      case 3 -> text.insert(from, pick(tokens, random));
      case 4 -> text.insert(from, run(text.substring(from, to), random));
      case 5 -> text.insert(from, run(pick(tokens, random), random));
      case 6 -> replaceMatch(text, WORD, wordOf(pick(samples, random), random), random);
      case 7, 8 -> replaceMatch(text, WORD, pick(tokens, random), random);
      default -> replaceMatch(text, NUMBER, pick(NUMBERS, random), random);
    }
  }

  /** Long runs find deep recursion, and work that grows faster than the input. */
  private static String run(String piece, Random random) {
    int length = random.nextInt(8) == 0 ? LONGEST_RUN : 1 << random.nextInt(8);
    return piece.repeat(Math.max(1, length / Math.max(1, piece.length())));
  }

  private static String wordOf(String sample, Random random) {
    List<MatchResult> words = WORD.matcher(sample).results().toList();
    return words.isEmpty() ? "" : pick(words, random).group();
  }

  private static void replaceMatch(StringBuilder text, Pattern pattern, String by, Random random) {
    List<MatchResult> matches = pattern.matcher(text.toString()).results().toList();
    if (!matches.isEmpty()) {
      MatchResult match = pick(matches, random);
      text.replace(match.start(), match.end(), by);
    }
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
