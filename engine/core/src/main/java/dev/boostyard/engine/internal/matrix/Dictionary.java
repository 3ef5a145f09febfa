package dev.boostyard.engine.internal.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.data.CategorySpellings;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names of a categorical feature's codes. */
public final class Dictionary {
  public static final int UNKNOWN = -1;

  /** XGBoost's number for the type of 64-bit integer names. */
  public static final int INT64 = 15;

  private static final Map<String, String> BOOLEAN_TWINS =
      Map.of("false", "0", "true", "1", "0", "false", "1", "true");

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

  /** Made when first needed: most data is spelt as the model has it. */
  private volatile @Nullable Map<String, Integer> codesByPlainName;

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
    boolean integers = !names.isEmpty() && names.stream().allMatch(CategorySpellings::isInteger);
    Comparator<String> order =
        integers
            ? Comparator.comparingLong(Long::parseLong)
            : Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);
    return new Dictionary(
        integers ? Kind.INTEGERS : Kind.TEXT, names.stream().distinct().sorted(order).toList());
  }

  /** Keeps every code and appends the names that are new. */
  public Dictionary extendedWith(Collection<String> more) {
    Dictionary added = sorted(more.stream().filter(name -> code(name) == UNKNOWN).toList());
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

  /** The code of a category in any of its {@link CategorySpellings}, or {@link #UNKNOWN}. */
  public int code(String name) {
    Integer exact = codes.get(name);
    if (exact != null) {
      return exact;
    }
    Map<String, Integer> byPlainName = codesByPlainName;
    if (byPlainName == null) {
      byPlainName = indexByPlainName();
      codesByPlainName = byPlainName;
    }
    return byPlainName.getOrDefault(CategorySpellings.plain(name), UNKNOWN);
  }

  private Map<String, Integer> indexByPlainName() {
    Map<String, Integer> index = new HashMap<>();
    names.forEach(name -> index.putIfAbsent(CategorySpellings.plain(name), codes.get(name)));
    // A column of flags is 0 and 1 in one tool, and false and true in the next.
    if (BOOLEAN_TWINS.keySet().containsAll(index.keySet())) {
      Map.copyOf(index).forEach((name, code) -> index.putIfAbsent(BOOLEAN_TWINS.get(name), code));
    }
    return index;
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
