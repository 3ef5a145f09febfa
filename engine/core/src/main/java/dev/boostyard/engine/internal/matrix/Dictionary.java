package dev.boostyard.engine.internal.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The names of a categorical feature's codes. */
public final class Dictionary {
  public static final int UNKNOWN = -1;

  /** XGBoost's number for the type of 64-bit integer names. */
  public static final int INT64 = 15;

  /** Only the spelling that a number prints as: {@code 01234} stays text. */
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,17}");

  private static final Pattern ZERO_FRACTION = Pattern.compile("\\.0*\\z");
  private static final int INT8 = 9;

  /** What the names are. */
  public enum Kind {
    TEXT,
    INTEGERS,
    /** An imported model that stores no names: its data holds the codes themselves. */
    BARE_CODES
  }

  private final Kind kind;
  private final List<String> names;
  private final int integerType;
  private final Map<String, Integer> codes = new HashMap<>();

  public Dictionary(Kind kind, List<String> names) {
    this(kind, names, INT64);
  }

  /** Keeps an imported model's integer type, since XGBoost refuses data frames of another. */
  public Dictionary(Kind kind, List<String> names, int integerType) {
    this.kind = kind;
    this.integerType = integerType;
    this.names = List.copyOf(names);
    for (String name : names) {
      codes.putIfAbsent(name, codes.size());
    }
  }

  /** Sorts integers by value, and anything else by its UTF-8 bytes. */
  public static Dictionary sorted(Collection<String> names) {
    boolean integers = !names.isEmpty() && names.stream().allMatch(INTEGER.asMatchPredicate());
    Comparator<String> order =
        integers
            ? Comparator.comparingLong(Long::parseLong)
            : Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);
    return new Dictionary(
        integers ? Kind.INTEGERS : Kind.TEXT, names.stream().distinct().sorted(order).toList());
  }

  /** Keeps every code and appends the names that are new. */
  public Dictionary extendedWith(Collection<String> more) {
    Dictionary added = sorted(more.stream().filter(name -> !codes.containsKey(name)).toList());
    if (kind == Kind.BARE_CODES || added.size() == 0) {
      return this;
    }
    List<String> all = new ArrayList<>(names);
    all.addAll(added.names);
    boolean typeHolds =
        added.kind == Kind.INTEGERS && added.names.stream().allMatch(this::fitsType);
    return new Dictionary(
        added.kind == kind || names.isEmpty() ? added.kind : Kind.TEXT,
        all,
        typeHolds ? integerType : INT64);
  }

  /**
   * Spells {@code 7.0} as {@code 7}, if all names are whole numbers: see {@link FeatureEncoder}.
   */
  public static List<String> withoutZeroFractions(Collection<String> names) {
    List<String> trimmed =
        names.stream().map(name -> ZERO_FRACTION.matcher(name).replaceFirst("")).toList();
    return trimmed.stream().allMatch(INTEGER.asMatchPredicate()) ? trimmed : List.copyOf(names);
  }

  /** XGBoost numbers its types from int8: each width signed, then unsigned. */
  private boolean fitsType(String name) {
    var value = new BigInteger(name);
    int bits = Byte.SIZE << ((integerType - INT8) / 2);
    boolean signed = (integerType - INT8) % 2 == 0;
    return signed ? value.bitLength() < bits : value.signum() >= 0 && value.bitLength() <= bits;
  }

  public Kind kind() {
    return kind;
  }

  public List<String> names() {
    return names;
  }

  public int integerType() {
    return integerType;
  }

  public int size() {
    return names.size();
  }

  /** The name's code, or {@link #UNKNOWN}. */
  public int code(String name) {
    return codes.getOrDefault(name, UNKNOWN);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Dictionary that && kind == that.kind && names.equals(that.names);
  }

  @Override
  public int hashCode() {
    return names.hashCode();
  }
}
