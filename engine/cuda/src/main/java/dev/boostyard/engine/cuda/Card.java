package dev.boostyard.engine.cuda;

import static dev.boostyard.engine.DeviceException.Kind.UNAVAILABLE;
import static dev.boostyard.engine.cuda.Driver.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;

import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;

/** A GPU that this process can see. Asking about one takes none of its memory. */
public final class Card {
  private static final int OLDEST_CAPABILITY = 75;
  private static final String ASKING = "listing GPUs";

  private final int ordinal;
  private final CUdevice handle = new CUdevice();
  private final String name;
  private final long memoryBytes;
  private final int capability;
  private final int multiprocessors;
  private final int sharedBytes;

  private Card(int ordinal) {
    this.ordinal = ordinal;
    check(JCudaDriver.cuDeviceGet(handle, ordinal), ASKING);
    byte[] text = new byte[256];
    check(JCudaDriver.cuDeviceGetName(text, text.length, handle), ASKING);
    name = new String(text, UTF_8).split("\0", 2)[0];
    long[] total = new long[1];
    check(JCudaDriver.cuDeviceTotalMem(total, handle), ASKING);
    memoryBytes = total[0];
    capability =
        10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
            + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    sharedBytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  }

  /**
   * The GPUs that {@code CUDA_VISIBLE_DEVICES} leaves, in its order.
   *
   * @throws dev.boostyard.engine.DeviceException if there is no driver, or it offers no GPU
   */
  public static List<Card> visible() {
    return IntStream.range(0, count()).mapToObj(Card::new).toList();
  }

  static Card number(int ordinal) {
    int count = count();
    if (ordinal >= count) {
      throw UNAVAILABLE.error(
          "device is cuda:%s, but the last GPU here is cuda:%s".formatted(ordinal, count - 1));
    }
    return new Card(ordinal);
  }

  /** The N of {@code cuda:N}. */
  public int ordinal() {
    return ordinal;
  }

  /** Whether it is new enough to train on. */
  public boolean isSupported() {
    return capability >= OLDEST_CAPABILITY;
  }

  Card requireSupported() {
    if (!isSupported()) {
      throw UNAVAILABLE.error(this + " is too old: training needs compute capability 7.5 or later");
    }
    return this;
  }

  CUdevice handle() {
    return handle;
  }

  int multiprocessors() {
    return multiprocessors;
  }

  /** The most shared memory that a block may ask for: at least 64 KiB on a supported card. */
  int sharedBytes() {
    return sharedBytes;
  }

  private static int count() {
    Driver.start();
    int[] count = new int[1];
    check(JCudaDriver.cuDeviceGetCount(count), ASKING);
    return count[0];
  }

  private int attribute(int which) {
    int[] value = new int[1];
    check(JCudaDriver.cuDeviceGetAttribute(value, which, handle), ASKING);
    return value[0];
  }

  @Override
  public String toString() {
    return "%s (%s, compute capability %s.%s)"
        .formatted(name, Driver.spellBytes(memoryBytes), capability / 10, capability % 10);
  }
}
