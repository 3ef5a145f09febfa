package dev.boostyard.engine.internal.model;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.internal.math.PortableMath;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code lambdarank_unbiased}: how much more often than the first position of a query each position
 * is clicked, or passed over, whatever stands there. A row's position is its place among its
 * query's rows in the data. This is Unbiased LambdaMART, by Hu and others (2019).
 *
 * @param clicked the paper's t+, for the better row of a pair; XGBoost's {@code ti+}
 * @param unclicked the paper's t-, for the worse row; XGBoost's {@code tj-}
 */
public record PositionBias(float[] clicked, float[] unclicked) {
  /** Says nothing of any position. */
  public static final PositionBias NONE = new PositionBias(new float[0], new float[0]);

  /** A model file's names for the two arrays. */
  public static final List<String> KEYS = List.of("ti+", "tj-");

  private static final double LEAST = 1e-16;

  /** What {@link #addedTo} has put among a model's objective settings, if anything. */
  public static PositionBias in(Map<String, String> settings) {
    return settings.keySet().containsAll(KEYS)
        ? new PositionBias(
            parse(settings.get(KEYS.getFirst())), parse(settings.get(KEYS.getLast())))
        : NONE;
  }

  private static float[] parse(@Nullable String text) {
    List<String> numbers =
        Pattern.compile("[^\\[\\], ]+")
            .matcher(requireNonNull(text))
            .results()
            .map(MatchResult::group)
            .toList();
    float[] ratios = new float[numbers.size()];
    for (int i = 0; i < ratios.length; i++) {
      ratios[i] = Float.parseFloat(numbers.get(i));
    }
    return ratios;
  }

  public Map<String, String> addedTo(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put(KEYS.getFirst(), Arrays.toString(clicked));
    all.put(KEYS.getLast(), Arrays.toString(unclicked));
    return all;
  }

  public int positions() {
    return clicked.length;
  }

  /** Whether both arrays hold a finite ratio for every position. */
  public boolean isSound() {
    return clicked.length == unclicked.length
        && IntStream.range(0, positions())
            .allMatch(i -> Float.isFinite(clicked[i]) && Float.isFinite(unclicked[i]));
  }

  /** The same for another number of positions; further ones have no bias. */
  public PositionBias resized(int positions) {
    return new PositionBias(resized(clicked, positions), resized(unclicked, positions));
  }

  private static float[] resized(float[] ratios, int positions) {
    float[] resized = Arrays.copyOf(ratios, positions);
    Arrays.fill(resized, Math.min(ratios.length, positions), positions, 1);
    return resized;
  }

  /** What to divide the derivatives of a pair at these positions by. */
  public double divisor(int better, int worse) {
    return clicked[better] >= LEAST && unclicked[worse] >= LEAST
        ? (double) clicked[better] * unclicked[worse]
        : 1;
  }

  /** Adds a pair's loss to {@code losses}: one sum for each position as clicked, then as not. */
  public void addLoss(int better, int worse, double loss, double[] losses) {
    losses[better] += unclicked[worse] >= LEAST ? loss / unclicked[worse] : 0;
    losses[positions() + worse] += clicked[better] >= LEAST ? loss / clicked[better] : 0;
  }

  /** The estimate for the next round, from the losses of all queries. */
  public PositionBias next(double[] losses, double norm) {
    return new PositionBias(
        next(clicked, losses, 0, norm), next(unclicked, losses, positions(), norm));
  }

  private static float[] next(float[] ratios, double[] losses, int first, double norm) {
    if (losses[first] < LEAST) {
      return ratios;
    }
    float[] next = new float[ratios.length];
    for (int position = 0; position < next.length; position++) {
      double ratio = losses[first + position] / losses[first];
      next[position] =
          ratio > 0 ? (float) PortableMath.exp(PortableMath.log(ratio) / (1 + norm)) : 0;
    }
    return next;
  }
}
