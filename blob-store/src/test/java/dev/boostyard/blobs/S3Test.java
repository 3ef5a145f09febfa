package dev.boostyard.blobs;

import static dev.boostyard.testing.S3Server.BUCKET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.blobs.Manifest.Entry;
import dev.boostyard.testing.S3Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3Test {
  private static final List<String> ALLOWED = List.of(BUCKET + "/team");

  @AutoClose private static S3Server server;
  private static S3Settings settings;
  private static Sources sources;

  @BeforeAll
  static void start() throws Exception {
    server = S3Server.start();
    settings = S3Settings.of(server.environment()::get);
    sources = new Sources(settings, List.of(BUCKET + "/team/own/blobs"));
  }

  @ParameterizedTest
  @ValueSource(longs = {10, S3.PART_BYTES + 10})
  void storesABlobInOnePieceOrInParts(long size, @TempDir Path drafts) throws Exception {
    byte[] content = new byte[(int) size];
    new Random(size).nextBytes(content);
    BlobStore store = new S3BlobStore(settings, BUCKET + "/blobs/", drafts);

    try (Draft draft = store.newDraft()) {
      draft.append(new ByteArrayInputStream(content));
      store.commit(draft, "datasets/one");
    }

    assertThat(server.keys("blobs")).containsExactly("blobs/datasets/one");
    assertThat(drafts.resolve(".drafts")).isEmptyDirectory();
    try (InputStream rest = store.read("datasets/one", 3, size - 3)) {
      assertThat(Arrays.mismatch(rest.readAllBytes(), Arrays.copyOfRange(content, 3, (int) size)))
          .isEqualTo(-1);
    }
    store.delete("datasets/one");
    assertThat(server.keys("blobs")).isEmpty();
    assertThatThrownBy(() -> store.read("datasets/one", 0, 1)).isInstanceOf(IOException.class);
  }

  @Test
  void pinsObjectsAndNamesTheOneThatChanges() throws Exception {
    for (String key : List.of("sales/city=New York/a+b.csv", "sales/_SUCCESS", "sales-old/c.csv")) {
      server.put("team/" + key, "0123456789".getBytes(UTF_8));
    }
    Source source = sources.open(BUCKET + "/team/sales", ALLOWED);

    Manifest manifest = source.pin(name -> name.startsWith("_"));

    assertThat(manifest.files()).extracting(Entry::name).containsExactly("city=New York/a+b.csv");
    Entry file = manifest.files().getFirst();
    source.check(true, file);
    try (InputStream range = source.open(true, file, 2, 3)) {
      assertThat(range).hasContent("234");
    }
    String uri = BUCKET + "/team/sales/" + file.name();
    assertThat(sources.open(uri, ALLOWED).pin(_ -> false))
        .isEqualTo(new Manifest(false, List.of(new Entry("a+b.csv", 10, file.version()))));

    server.put("team/sales/" + file.name(), "9876543210".getBytes(UTF_8));
    assertThatThrownBy(() -> source.check(true, file)).hasMessageStartingWith(uri + " has changed");
    assertThatThrownBy(() -> source.open(true, file, 0, 1))
        .hasMessageStartingWith(uri + " has changed");
    server.delete("team/sales/" + file.name());
    assertThatThrownBy(() -> source.check(true, file)).hasMessage(uri + " does not exist");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/team-b/a.csv", "2/team/a.csv", "/team/own", "/team/own/blobs/a"})
  void refusesWhatIsNotAllowed(String rest) {
    assertThatThrownBy(() -> sources.open(BUCKET + rest, ALLOWED))
        .isInstanceOfSatisfying(SourceException.class, e -> assertThat(e.isForbidden()).isTrue());
  }

  @Test
  void refusesStepsThatAStoreMightResolve() {
    assertThatThrownBy(() -> sources.open(BUCKET + "/team/../team-b/a.csv", ALLOWED))
        .hasMessageEndingWith("has a step '.' or '..'");
  }

  @Test
  void saysWhatIsWrongWithTheSettings(@TempDir Path drafts) {
    Map<String, String> wrongKey = new HashMap<>(server.environment());
    wrongKey.put(S3Settings.SECRET_KEY, "wrong");
    var noKeys = new S3Settings(settings.endpoint(), settings.region(), null, null, false);

    assertThatThrownBy(() -> new S3BlobStore(S3Settings.of(wrongKey::get), BUCKET, drafts))
        .hasMessageContaining("denies access");
    assertThatThrownBy(() -> new S3BlobStore(settings, "s3://no-such-bucket", drafts))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> new S3BlobStore(noKeys, BUCKET, drafts))
        .hasMessageContaining("set BOOSTYARD_S3_ACCESS_KEY");
    assertThat(settings.toString()).doesNotContain("secret");
  }

  @Test
  void aDestinationGetsItsObjectsOnceAllAreStagedAndKeepsThem(@TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("file"), "rows");
    Destination scores = sources.destination(BUCKET + "/team/scores", ALLOWED, "1");
    Destination late = sources.destination(BUCKET + "/team/scores", ALLOWED, "2");
    scores.stage("a", file);
    assertThatThrownBy(() -> scores.publish(List.of("a", "b"))).hasMessageContaining("not there");
    scores.stage("b", file);
    late.stage("a", file);
    assertThat(server.keys("team/scores/"))
        .allMatch(key -> key.startsWith("team/scores/_boostyard-"));

    scores.publish(List.of("a", "b"));
    scores.publish(List.of("a", "b"));
    assertThatThrownBy(() -> late.publish(List.of("a"))).hasMessageContaining("is not empty");
    late.discard();

    assertThat(server.keys("team/scores/"))
        .containsOnly("team/scores/_SUCCESS", "team/scores/a", "team/scores/b");
  }

  @Test
  void copyingThatWasCutShortIsFinishedOrUndone() throws Exception {
    for (String folder : List.of("finished", "undone")) {
      for (String key :
          List.of("_boostyard-1/a", "_boostyard-1/b", "_boostyard-1/_publishing", "a")) {
        server.put("team/" + folder + "/" + key, "rows".getBytes(UTF_8));
      }
    }

    sources.destination(BUCKET + "/team/finished", ALLOWED, "1").publish(List.of("a", "b"));
    sources.destination(BUCKET + "/team/undone", ALLOWED, "1").discard();

    assertThat(server.keys("team/finished/"))
        .containsOnly("team/finished/_SUCCESS", "team/finished/a", "team/finished/b");
    assertThat(server.keys("team/undone/")).isEmpty();
  }

  @Test
  void anotherWritersResultIsNotTakenForOurs() throws Exception {
    server.put("team/overwritten/_SUCCESS", new byte[0]);

    assertThatThrownBy(
            () ->
                sources
                    .destination(BUCKET + "/team/overwritten", ALLOWED, "1")
                    .publish(List.of("a")))
        .hasMessageContaining("not there");
  }
}
