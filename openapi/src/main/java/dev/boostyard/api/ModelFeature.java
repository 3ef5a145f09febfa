package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A feature of a model.
 *
 * @param type numeric or categorical
 * @param kind number, boolean, date, timestamp, time, duration or category; unknown if the model
 *     has no record of it
 * @param decimal point or comma: how 1.200 and 1,200 are read, if training showed it
 * @param dateOrder dmy, mdy or yyyymmdd: how its dates were written, if training showed it
 * @param categories those that the model knows
 */
public record ModelFeature(
    String name,
    String type,
    String kind,
    @Nullable String decimal,
    @Nullable String dateOrder,
    List<String> categories) {}
