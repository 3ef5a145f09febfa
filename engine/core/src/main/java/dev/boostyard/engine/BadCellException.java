package dev.boostyard.engine;

/**
 * One cell cannot be used. The engine knows only its row and its value as a float, so whoever read
 * the rows can say more: see {@link #at}.
 */
public final class BadCellException extends InvalidInputException {
  private static final long serialVersionUID = 1;

  /**
   * What is wrong, as in "label 'y'" is "-0.5" ", but count:poisson needs labels of at least 0".
   *
   * @param column empty if the fault lies in several cells of the row, which the subject tells
   */
  public record Fault(String column, String subject, String value, String reason)
      implements java.io.Serializable {
    /** The value of a cell that has none. */
    public static final String MISSING = "missing";

    /** A fault of a whole row. */
    public static Fault ofRow(String sentence) {
      return new Fault("", sentence, "", "");
    }

    /** Of a cell that a role or a feature holds. */
    public static Fault of(String role, String column, String value, String reason) {
      return new Fault(column, role + " '" + column + "'", value, reason);
    }

    private String describe(String shown) {
      return column.isEmpty() ? subject : subject + " is " + shown + reason;
    }

    @Override
    public String toString() {
      return describe(value);
    }
  }

  private final String set;
  private final long row;
  private final Fault fault;

  /**
   * Reports a cell.
   *
   * @param set {@link TrainingSpec#TRAINING_SET} or an evaluation set; empty in prediction
   * @param row from 0, in the whole dataset
   */
  public BadCellException(String set, long row, Fault fault) {
    super(Kind.DATA, describeRow(set, row) + ": " + fault, null);
    this.set = set;
    this.row = row;
    this.fault = fault;
  }

  /** What messages call the training data or an evaluation set. */
  public static String describeSet(String set) {
    return set.equals(TrainingSpec.TRAINING_SET)
        ? "the training data"
        : "evaluation set '" + set + "'";
  }

  private static String describeRow(String set, long row) {
    return "row " + (row + 1) + (set.isEmpty() ? "" : " of " + describeSet(set));
  }

  public String set() {
    return set;
  }

  public long row() {
    return row;
  }

  public String column() {
    return fault.column;
  }

  /**
   * The same error, told by the cell's place and text.
   *
   * @param place such as "train.csv, line 7"
   * @param quoted the cell as it is written; empty if it is blank or not known
   */
  public InvalidInputException at(String place, String quoted) {
    String written = fault.value.equals(Fault.MISSING) ? "missing (" + quoted + ")" : quoted;
    return kind()
        .error(place + ": " + fault.describe(quoted.isEmpty() ? fault.value : written), this);
  }
}
