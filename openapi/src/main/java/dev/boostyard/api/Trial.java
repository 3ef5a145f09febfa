package dev.boostyard.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One set of parameters that a search has tried. All but seconds is the same on any gang.
 *
 * @param number from 1
 * @param params those that the search chose
 * @param score the mean of scores; null if the trial failed
 * @param spread their standard deviation
 * @param scores of each fold at the best round, or of the one evaluation set
 * @param rounds the best round, from 1; 0 if the trial failed
 * @param curve at some rounds, among them the best and the last
 * @param work about how many additions its trees took
 * @param seconds how long the search had run when the trial ended
 * @param error why it failed
 */
public record Trial(
    int number,
    TrialStatus status,
    Map<String, Object> params,
    String metric,
    boolean higherIsBetter,
    @Nullable Double score,
    @Nullable Double spread,
    List<@Nullable Double> scores,
    int rounds,
    List<TrialPoint> curve,
    long work,
    double seconds,
    @Nullable String error) {}
