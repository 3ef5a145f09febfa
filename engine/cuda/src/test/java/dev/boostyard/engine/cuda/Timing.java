package dev.boostyard.engine.cuda;

import dev.boostyard.engine.Samples;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.Trainers;
import dev.boostyard.engine.TrainingListener;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.cpu.CpuDevice;
import dev.boostyard.engine.internal.device.Device;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Times binary classification of one synthetic table, with its training metric, on both devices.
 */
final class Timing {
  private static final String ALL = "whole round";

  private final PrintStream out;
  private final Card card;
  private final Table table;
  private final Map<String, ?> parameters;

  /** Seconds for each of a device's methods, and for all, after the first half of the rounds. */
  private static final class Clock implements TrainingListener {
    final Map<String, Double> seconds = new LinkedHashMap<>();
    long phaseStart;
    double preparing;
    double boosting;
    long halfTime;

    @Override
    public void onPhase(Phase phase) {
      preparing = since(phaseStart);
      phaseStart = System.nanoTime();
    }

    @Override
    public void onRound(int round, int total, List<MetricValue> metrics) {
      boosting = since(phaseStart);
      if (round == total / 2) {
        seconds.clear();
        halfTime = System.nanoTime();
      } else if (round == total) {
        seconds.put(ALL, since(halfTime));
      }
    }

    Device watch(Device device, Runnable finish) {
      return (Device)
          Proxy.newProxyInstance(
              Device.class.getClassLoader(),
              new Class<?>[] {Device.class},
              (_, method, arguments) -> {
                long start = System.nanoTime();
                try {
                  Object result = method.invoke(device, arguments);
                  if (!method.getName().equals("close")) {
                    finish.run();
                    seconds.merge(method.getName(), since(start), Double::sum);
                  }
                  return result;
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              });
    }

    private static double since(long start) {
      return (System.nanoTime() - start) / 1e9;
    }
  }

  Timing(PrintStream out, Card card, int rows, int features, int depth) {
    this.out = out;
    this.card = card;
    table = synthetic(rows, features);
    parameters = Map.of("objective", "binary:logistic", "max_depth", depth, "eta", 0.1);
    out.printf("%n%,d rows x %,d features, depth %s%n", rows, features, depth);
  }

  /** As a user would run it. */
  void wholeRun(int rounds) {
    var clock = new Clock();
    new Trainer(Jobs.spec("cuda", parameters, rounds)).listener(clock).train(table);
    out.printf(
        "GPU: %.2f s to bin and upload, then %.2f s for %s trees%n",
        clock.preparing, clock.boosting, rounds);
  }

  /** Waits for the GPU after each step, which slows it. Returns whether the models are equal. */
  boolean byPhase(int rounds) {
    var gpu = new Clock();
    String fromGpu =
        train(
            gpu,
            rounds,
            (data, run) -> {
              CudaDevice device = CudaDevice.open(card, data, run);
              return gpu.watch(device, device::synchronize);
            });
    var cpu = new Clock();
    String fromCpu =
        train(cpu, rounds, (data, run) -> cpu.watch(new CpuDevice(data, run), () -> {}));

    int timed = rounds - rounds / 2;
    out.printf("%-24s %10s %10s %8s%n", "ms a round", "GPU", "CPU", "ratio");
    gpu.seconds.forEach(
        (phase, onGpu) -> {
          double onCpu = cpu.seconds.getOrDefault(phase, 0.0);
          out.printf(
              "%-24s %10.3f %10.3f %8.1f%n",
              phase, 1e3 * onGpu / timed, 1e3 * onCpu / timed, onCpu / onGpu);
        });
    return fromGpu.equals(fromCpu);
  }

  private String train(Clock clock, int rounds, Device.Factory devices) {
    return Jobs.outcome(
        Trainers.on(devices, Jobs.spec("cpu", parameters, rounds)).listener(clock).train(table));
  }

  /** Uniform features; the label follows products of the first twenty, with noise. */
  private static Table synthetic(int rows, int features) {
    List<float[]> columns =
        IntStream.range(0, features)
            .parallel()
            .mapToObj(SplittableRandom::new)
            .map(random -> Samples.floats(rows, _ -> random.nextDouble(-1, 1)))
            .toList();
    var noise = new SplittableRandom(-1);
    Table.Builder table = Table.builder();
    for (int feature = 0; feature < features; feature++) {
      table.numbers("x" + feature, columns.get(feature));
    }
    float[] labels =
        Samples.floats(
            rows,
            row -> {
              double signal = noise.nextDouble(-1, 1);
              for (int feature = 0; feature < 20; feature += 2) {
                signal += columns.get(feature)[row] * (0.5 + columns.get(feature + 1)[row]);
              }
              return signal > 0 ? 1 : 0;
            });
    return table.numbers("y", labels).build();
  }
}
