package dev.boostyard.engine.internal.params;

import dev.boostyard.engine.Spelling;
import dev.boostyard.engine.internal.params.Domain.Unfit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A metric as XGBoost spells it, such as {@code auc}, {@code error@0.7} or {@code ndcg@5-}.
 *
 * @param argument what follows the {@code @}
 * @param emptyScoresZero the trailing minus: a query with nothing relevant scores 0, not 1
 */
public record MetricName(String text, Kind kind, OptionalDouble argument, boolean emptyScoresZero) {
  private static final Pattern SPELLING = Pattern.compile("(.*?)(?:@(.*?))?(-?)", Pattern.DOTALL);

  /** The metrics, named as in XGBoost. */
  public enum Kind {
    RMSE,
    RMSLE,
    MAE,
    MAPE,
    MPHE,
    LOGLOSS,
    ERROR,
    MLOGLOSS,
    MERROR,
    POISSON_NLOGLIK,
    GAMMA_DEVIANCE,
    GAMMA_NLOGLIK,
    TWEEDIE_NLOGLIK,
    QUANTILE,
    EXPECTILE,
    AFT_NLOGLIK,
    INTERVAL_REGRESSION_ACCURACY,
    COX_NLOGLIK,
    AUC,
    AUCPR,
    NDCG,
    MAP,
    PRE,
    AMS;

    public String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean scoresQueries() {
      return this == NDCG || this == MAP || this == PRE;
    }

    public boolean higherIsBetter() {
      return scoresQueries()
          || this == AUC
          || this == AUCPR
          || this == AMS
          || this == INTERVAL_REGRESSION_ACCURACY;
    }
  }

  public static MetricName parse(String text) {
    Matcher parts = SPELLING.matcher(text);
    String id = parts.matches() ? parts.group(1) : text;
    List<String> ids = Arrays.stream(Kind.values()).map(Kind::id).toList();
    if (!ids.contains(id)) {
      throw new Unfit(", but '%s' is not a metric%s".formatted(id, Spelling.hint(id, ids)));
    }
    Kind kind = Kind.values()[ids.indexOf(id)];
    boolean minus = !parts.group(3).isEmpty();
    if (minus && !kind.scoresQueries()) {
      throw new Unfit(", but %s takes no trailing minus".formatted(id));
    }
    return new MetricName(text, kind, argument(kind, parts), minus);
  }

  private static OptionalDouble argument(Kind kind, Matcher parts) {
    String given = parts.group(2);
    if (given == null && kind != Kind.TWEEDIE_NLOGLIK && kind != Kind.AMS) {
      return OptionalDouble.empty();
    }
    Domain<? extends Number> domain =
        switch (kind) {
          case ERROR -> Domain.NUMBER;
          case TWEEDIE_NLOGLIK -> Domain.number("a power from 1 to below 2", x -> x >= 1 && x < 2);
          case AMS -> Domain.SHARE;
          case NDCG, MAP, PRE -> Domain.atLeast(1);
          default -> throw new Unfit(", but %s takes no @".formatted(kind.id()));
        };
    try {
      return OptionalDouble.of(domain.parse(String.valueOf(given)).doubleValue());
    } catch (Unfit e) {
      throw new Unfit("; write %s@ and then %s".formatted(kind.id(), domain.description()));
    }
  }
}
