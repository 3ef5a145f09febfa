package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.SharedCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Dart, vector leaves, position bias and updates give a gang the model of a lone node. */
@ExtendWith(SharedCluster.class)
class MethodsTest {
  private static final List<Object> DATA = List.of(Churn.FILE, "--ignore=customer_id");

  @TempDir Path folder;

  @Test
  void dartWithVectorLeaves(Cluster cluster) {
    String log =
        trainBothWays(
            cluster,
            "plans",
            "--label=plan",
            "--rounds=6",
            "-pbooster=dart",
            "-prate_drop=0.4",
            "-pmulti_strategy=multi_output_tree",
            "-ptree_method=approx");

    assertThat(log).contains("The approx method trains as hist");
    assertThat(folder.resolve("plans.json")).content().contains("weight_drop", "leaf_weights");
  }

  @Test
  void anUnbiasedRankingAndItsUpdate(Cluster cluster) {
    List<Object> ranking = List.of("--label=support_calls", "--qid=tenure_months");
    trainBothWays(
        cluster,
        "ranker",
        ranking,
        "--rounds=4",
        "-pobjective=rank:ndcg",
        "-plambdarank_unbiased=true");

    String log =
        trainBothWays(
            cluster,
            "pruned",
            ranking,
            "--continue-from=ranker.json",
            "-pprocess_type=update",
            "-pupdater=refresh,prune",
            "-pmax_depth=2");

    assertThat(log).contains("round 4/4");
    assertThat(folder.resolve("pruned.json"))
        .content()
        .contains("\"ti+\"", "\"num_trees\":\"4\"")
        .containsPattern("\"num_deleted\":\"[1-9]");
  }

  /** Returns what the run through the service printed. */
  private String trainBothWays(Cluster cluster, String name, Object... flags) {
    Command.boostyard(folder, "node", DATA, List.of(flags), "--out=" + name + ".json")
        .run()
        .succeeded();
    String log =
        cluster
            .boostyard(folder, "train", DATA, List.of(flags), "--nodes=2", "--out=gang.json")
            .run()
            .succeeded()
            .err();
    assertThat(folder.resolve("gang.json")).hasSameBinaryContentAs(folder.resolve(name + ".json"));
    return log;
  }
}
