package dev.boostyard.engine.internal.model;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** XGBoost's objectives, as a model file names them. */
public enum ObjectiveKind {
  SQUARED_ERROR("reg:squarederror", Link.IDENTITY, "reg_loss_param"),
  SQUARED_LOG_ERROR("reg:squaredlogerror", Link.IDENTITY, ""),
  PSEUDO_HUBER("reg:pseudohubererror", Link.IDENTITY, "pseudo_huber_param"),
  ABSOLUTE_ERROR("reg:absoluteerror", Link.IDENTITY, ""),
  QUANTILE("reg:quantileerror", Link.SORTED, "quantile_loss_param"),
  EXPECTILE("reg:expectileerror", Link.INCREASING, "expectile_loss_param"),
  LOGISTIC_REGRESSION("reg:logistic", Link.LOGIT, "reg_loss_param"),
  LOGISTIC("binary:logistic", Link.LOGIT, "reg_loss_param"),
  LOGIT_RAW("binary:logitraw", Link.IDENTITY, "reg_loss_param"),
  HINGE("binary:hinge", Link.STEP, ""),
  POISSON("count:poisson", Link.LOG, "poisson_regression_param"),
  GAMMA("reg:gamma", Link.LOG, "reg_loss_param"),
  TWEEDIE("reg:tweedie", Link.LOG, "tweedie_regression_param"),
  SOFTPROB("multi:softprob", Link.SOFTMAX, "softmax_multiclass_param"),
  /** Trained and evaluated as {@link #SOFTPROB}; predicts the most probable class. */
  SOFTMAX("multi:softmax", Link.SOFTMAX, "softmax_multiclass_param"),
  COX("survival:cox", Link.LOG, ""),
  AFT("survival:aft", Link.LOG, "aft_loss_param"),
  RANK_NDCG("rank:ndcg", Link.IDENTITY, "lambdarank_param"),
  RANK_PAIRWISE("rank:pairwise", Link.IDENTITY, "lambdarank_param"),
  RANK_MAP("rank:map", Link.IDENTITY, "lambdarank_param");

  private final String id;
  private final Link link;
  private final String settingsKey;

  ObjectiveKind(String id, Link link, String settingsKey) {
    this.id = id;
    this.link = link;
    this.settingsKey = settingsKey;
  }

  public static Optional<ObjectiveKind> named(String name) {
    String current = name.equals("reg:linear") ? SQUARED_ERROR.id : name;
    return Arrays.stream(values()).filter(kind -> kind.id.equals(current)).findFirst();
  }

  public static List<String> ids() {
    return Arrays.stream(values()).map(ObjectiveKind::id).toList();
  }

  public String id() {
    return id;
  }

  public Link link() {
    return link;
  }

  /** The key of the objective's settings in a model file; empty if it has none. */
  public String settingsKey() {
    return settingsKey;
  }

  public boolean isBinary() {
    return id.startsWith("binary:");
  }

  public boolean isMulticlass() {
    return link == Link.SOFTMAX;
  }

  public boolean isRanking() {
    return id.startsWith("rank:");
  }
}
