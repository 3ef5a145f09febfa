package dev.boostyard.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** The manual's blocks that need a setting of their own, each known by some of its text. */
public enum Example {
  FIRST_COMMANDS("README.md", "--nodes 3"),
  PREDICT_AND_SERVE("README.md", "./boostyard serve"),
  FIND_THE_SERVICE("docs/reference/rest-api.md", "cat ~/.boostyard/url"),
  REFUSAL("docs/reference/rest-api.md", "\"code\": \"invalid_column\""),
  TLS("docs/guides/access.md", "BOOSTYARD_TLS_KEY="),
  POSTGRESQL("docs/guides/operations.md", "BOOSTYARD_DB_URL="),
  AGENT("docs/reference/cli.md", "boostyard agent --cpu"),
  PARTS("docs/guides/datasets.md", "boostyard train sales/"),
  REGISTERING("docs/guides/datasets.md", "/datasets/register"),
  FUNCTION_SPEC("docs/guides/functions.md", "\"func_args\""),
  ON_A_GPU("docs/guides/gpu.md", "-p device=cuda"),
  READING_IN_JAVA("docs/reference/data.md", "DataReader.of"),
  PREDICTING_IN_JAVA("docs/guides/models.md", "Model.read"),
  ARCHIVE("docs/guides/deploy.md", "tar --extract"),
  HELM("docs/guides/deploy.md", "helm install"),
  AGENTS_OF_ONE_JOB("docs/guides/deploy.md", "tokens for-job"),
  THREE_SITES("docs/guides/federated.md", "examples/federated/run.sh"),
  KIT("docs/guides/federated.md", "sites add"),
  SITE_AGENT("docs/guides/federated.md", "agent --site"),
  TRAIN_AT_SITES("docs/guides/federated.md", "train visits"),
  SITES_SPEC("docs/guides/federated.md", "\"agent_labels\""),
  RELAY_ALONE("docs/guides/federated.md", "boostyard submit -"),
  STOCK_SITE("docs/guides/federated.md", "CommunicatorContext"),
  ADAPTOR("docs/guides/federated.md", "boostyard adaptor");

  final String page;
  final String text;

  Example(String page, String text) {
    this.page = page;
    this.text = text;
  }

  public Block block() {
    List<Block> found =
        Block.on(page).stream().filter(block -> block.code().contains(text)).toList();
    assertThat(found).as("the blocks of %s with %s", page, text).hasSize(1);
    return found.getFirst();
  }
}
