package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.boostyard.api.AliasChange;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.ModelVersion;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.RegisteredModel;
import dev.boostyard.api.RegisteredVersion;
import dev.boostyard.api.StoredModel;
import dev.boostyard.api.Token;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.service.models.ModelDeletions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class RegistryTest extends ServiceTestBase {
  private static final String ROW = "{'rows': [{'age': 40, 'plan': 'basic', 'region': 'east'}]}";

  private final String name = ChurnModels.newName();
  private final String registry = "/registry/" + name;

  RegistryTest(TestService.Database database) {
    super(database);
  }

  private StoredModel importAs(String query, byte[] file) throws Exception {
    return api.upload("/models" + query, file).expect(201).as(StoredModel.class);
  }

  /** Imports the name's next version. */
  private String add(int rounds, String... features) throws Exception {
    return importAs("?register=" + name, ChurnModels.of(rounds, features)).id();
  }

  private Api.Answer move(String json) throws Exception {
    return api.send("PUT", registry + "/aliases/champion", json);
  }

  private PredictResponse predict(String version) throws Exception {
    return api.post("/models/%s@%s/predict".formatted(name, version), ROW)
        .as(PredictResponse.class);
  }

  private static List<Api.Answer> atOnce(IntFunction<Callable<Api.Answer>> request)
      throws Exception {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      return threads.invokeAll(IntStream.range(0, 4).mapToObj(request).toList()).stream()
          .map(Future::resultNow)
          .toList();
    }
  }

  @Test
  void aReferenceWorksWhereAnIdDoesAndSaysWhichVersionAnswered() throws Exception {
    String first = add(1, "age", "plan");
    String second = add(2, "age", "plan");
    move("{'version': 1}").expect(200);

    assertThat(List.of(predict("1"), predict("champion"), predict("latest")))
        .extracting(
            PredictResponse::model, PredictResponse::modelName, PredictResponse::modelVersion)
        .containsExactly(tuple(first, name, 1), tuple(first, name, 1), tuple(second, name, 2));
    assertThat(
            api.post("/models/" + second + "/predict", ROW).as(PredictResponse.class).predictions())
        .isEqualTo(predict("2").predictions())
        .isNotEqualTo(predict("1").predictions());
    String champion = "/models/" + name + "%40champion";
    assertThat(api.get(champion).as(StoredModel.class).versions())
        .containsExactly(new RegisteredVersion(name, 1, List.of("champion")));
    assertThat(api.get(champion + "/file").response().body())
        .isEqualTo(ChurnModels.of(1, "age", "plan"));
    assertThat(
            api.upload(champion + "/batch-predict", CSV.getBytes(UTF_8))
                .expect(200)
                .response()
                .headers()
                .map())
        .containsEntry(BatchOptions.MODEL_HEADER, List.of(first))
        .containsEntry(BatchOptions.VERSION_HEADER, List.of(name + "@1"));
    for (String wrong : List.of("", "@", "@0", "@3", "@99999999999", "@chimp")) {
      assertThat(api.get("/models/" + name + wrong).problem(404, "model_not_found"))
          .contains(name + "@champion, " + name + "@latest");
    }
  }

  @Test
  void anAliasMovesOnlyFromWhereItIsExpectedAndEachMoveIsRecorded() throws Exception {
    add(1, "age");
    add(2, "age");
    move("{'version': 1, 'expected_version': 0}").expect(200);

    assertThat(move("{'version': 2, 'expected_version': 0}").problem(409, "alias_changed"))
        .contains("points to version 1");
    move("{'version': 3}").problem(404, "model_not_found");
    assertThat(predict("champion").modelVersion()).isEqualTo(1);
    assertThat(atOnce(_ -> () -> move("{'version': 2, 'expected_version': 1}")))
        .extracting(Api.Answer::status)
        .containsExactlyInAnyOrder(200, 409, 409, 409);
    assertThat(predict("champion").modelVersion()).isEqualTo(2);
    move("{'version': 2}").expect(200);
    api.delete(registry + "/aliases/champion?expected_version=1").problem(409, "alias_changed");
    Token ada = api.post("/tokens", "{'name': 'ada', 'role': 'member'}").as(Token.class);
    api.with(ada).delete(registry + "/aliases/champion").expect(204);

    assertThat(
            ApiJson.mapper()
                .treeToValue(
                    api.get(registry + "/history").json().get("items"), AliasChange[].class))
        .extracting(
            AliasChange::fromVersion,
            AliasChange::toVersion,
            change -> change.changedBy().equals("ada"))
        .containsExactly(tuple(2, null, true), tuple(1, 2, false), tuple(null, 1, false));
    api.post("/models/" + name + "@champion/predict", ROW).problem(404, "model_not_found");
    for (String alias : List.of("latest", "2", "a%20b")) {
      api.send("PUT", registry + "/aliases/" + alias, "{'version': 1}")
          .problem(400, "invalid_request");
    }
  }

  @Test
  void aMoveThatWouldBreakCallersNeedsForce() throws Exception {
    add(1, "age", "plan");
    add(1, "age", "plan", "region");
    ColumnRoles.Builder roles = ColumnRoles.builder().features(List.of("age", "plan"));
    importAs("?register=" + name, ChurnModels.train(roles.label("support_calls"), Map.of(), 1));
    importAs(
        "?register=" + name,
        ChurnModels.train(roles.label("churned").categorical(List.of("age")), Map.of(), 1));
    add(1, "plan");
    move("{'version': 1}").expect(200);

    assertThat(move("{'version': 2}").problem(409, "incompatible_signature"))
        .contains("new column 'region'");
    assertThat(move("{'version': 3}").problem(409, "incompatible_signature"))
        .contains("not a probability");
    assertThat(move("{'version': 4}").problem(409, "incompatible_signature"))
        .contains("'age' is a category, not a number");
    assertThat(move("{'version': 5}").as(AliasChange.class).forced()).isFalse();
    assertThat(move("{'version': 2, 'force': true}").as(AliasChange.class).forced()).isTrue();
    assertThat(predict("champion").modelVersion()).isEqualTo(2);
  }

  @Test
  void aVersionIsDeletedOnlyWithoutAnAliasAndItsNumberIsNotUsedAgain() throws Exception {
    String shared = add(1, "age");
    String own = add(2, "age");
    api.post(registry + "-b/versions", "{'model': '%s@1'}".formatted(name)).expect(201);
    move("{'version': 2}").expect(200);

    api.delete("/models/" + own).problem(409, "version_has_alias");
    api.delete("/models/" + name + "@2").problem(409, "version_has_alias");
    api.delete(registry + "/aliases/champion").expect(204);
    assertThat(api.delete("/models/" + own).problem(409, "model_in_use")).contains(name + "@2");
    assertThat(api.delete("/models/" + name + "@latest").problem(400, "invalid_request"))
        .contains("number");
    api.delete("/models/" + name + "@2").expect(204);
    api.delete("/models/" + name + "@1").expect(204);

    assertThat(api.listed("/models", "id")).containsExactly(shared);
    assertThat(api.listed("/registry", "name")).containsExactly(name + "-b");
    add(3, "age");
    assertThat(api.listed(registry + "/versions", "version")).containsExactly("3");
  }

  @Test
  void registrationsAtOnceGetANumberEachAndTheSameBytesAreStoredOnce() throws Exception {
    List<byte[]> files = List.of(ChurnModels.of(1, "age"), ChurnModels.of(2, "age"));

    List<Api.Answer> answers =
        atOnce(i -> () -> api.upload("/models?register=" + name, files.get(i % 2)));

    assertThat(answers)
        .map(answer -> answer.as(StoredModel.class).alreadyStored())
        .containsExactlyInAnyOrder(false, false, true, true);
    assertThat(api.listed(registry + "/versions", "version")).containsExactly("2", "1");
    assertThat(service.blobFiles()).hasSize(2);
    assertThat(
            memberOf("others")
                .upload("/models", files.getFirst())
                .as(StoredModel.class)
                .alreadyStored())
        .isFalse();
  }

  @Test
  void onlyModelsThatWereNeverWantedForGoodExpire() throws Exception {
    String lasting = importAs("", ChurnModels.of(1, "age")).id();
    List<String> ids = new ArrayList<>();
    for (int rounds = 1; rounds <= 4; rounds++) {
      ids.add(importAs("?temporary=true", ChurnModels.of(rounds, "age")).id());
    }
    assertThat(api.listed("/models", "id")).containsExactly(lasting).contains(ids.getFirst());
    importAs("", ChurnModels.of(2, "age"));
    api.post(registry + "/versions", "{'model': '%s'}".formatted(ids.get(2))).expect(201);
    service.bean(ModelDeletions.class).runOnce();
    api.post("/models/" + ids.getLast() + "/predict", ROW).expect(200);

    service.jump(3601);
    service.pass(3);
    service.bean(ModelDeletions.class).runOnce();

    api.post("/models/" + ids.getLast() + "/predict", ROW).problem(404, "model_not_found");
    assertThat(api.listed("/models?order=asc", "id")).isEqualTo(ids.subList(0, 3));
  }

  @Test
  void namesAreDescribedTaggedAndFound() throws Exception {
    String model = add(1, "age");
    api.post(
            "/registry/a-%s/versions".formatted(name),
            "{'model': '%s', 'tags': {'data': 'march'}}".formatted(model))
        .expect(201);
    move("{'version': 1}").expect(200);
    service.pass(1);
    api.send(
            "PATCH",
            registry,
            "{'description': 'Who Leaves', 'tags': {'owner': 'ada', 'old': 'x'}}")
        .expect(200);

    RegisteredModel changed =
        api.send("PATCH", registry, "{'tags': {'tier': '1'}, 'remove_tags': ['old']}")
            .as(RegisteredModel.class);
    ModelVersion version =
        api.send("PATCH", "/registry/a-" + name + "/versions/latest", "{'description': 'first'}")
            .as(ModelVersion.class);

    assertThat(changed)
        .extracting(RegisteredModel::description, RegisteredModel::tags, RegisteredModel::aliases)
        .containsExactly("Who Leaves", Map.of("owner", "ada", "tier", "1"), Map.of("champion", 1));
    assertThat(version)
        .extracting(ModelVersion::description, ModelVersion::tags)
        .containsExactly("first", Map.of("data", "march"));
    for (String query :
        List.of(
            "search=leaves",
            "tag=owner",
            "tag=owner=ada&tag=tier=1",
            "alias=champion",
            "sort=name&page_token=1")) {
      assertThat(api.listed("/registry?" + query, "name")).as(query).containsExactly(name);
    }
    for (String query : List.of("search=%25", "tag=owner=ad", "tag=own", "tag=owner&tag=old")) {
      assertThat(api.listed("/registry?" + query, "name")).as(query).isEmpty();
    }
    assertThat(api.listed("/registry?sort=name&order=desc", "name"))
        .containsExactly(name, "a-" + name);
    api.get("/registry?search=%00").problem(400, "invalid_request");
    api.send("PATCH", registry, "{'description': 'a\\u0000'}").problem(400, "invalid_request");
    api.send("PATCH", registry, "{'tags': {'a b': 'c'}}").problem(400, "invalid_request");
    api.upload("/models?register=a@b", modelFile()).problem(400, "invalid_request");
  }

  @Test
  void modelsAreSearchedFilteredAndSorted() throws Exception {
    String registered = add(5, "age");
    service.pass(1);
    FakeAgent agent = connect("agent", 1);
    submit("Weekly", 1);
    agent.finish(agent.awaitNodes(1).getFirst());
    String trained = awaitStatus("Weekly", JobStatus.COMPLETE).model();
    StoredModel regression =
        importAs(
            "",
            ChurnModels.train(
                ColumnRoles.builder().label("support_calls").features(List.of("plan")),
                Map.of(),
                3));

    assertThat(api.listed("/models?search=weekLY", "id")).containsExactly(trained);
    assertThat(api.listed("/models?search=" + name, "id")).containsExactly(registered);
    assertThat(api.listed("/models?search=rounds", "id")).isEmpty();
    assertThat(api.listed("/models?search=%00", "id")).isEmpty();
    assertThat(api.listed("/models?registered=false&imported=true", "id"))
        .containsExactly(regression.id());
    assertThat(api.listed("/models?objective=reg:squarederror", "id"))
        .containsExactly(regression.id());
    assertThat(api.listed("/models?since=" + regression.createdAt(), "id"))
        .containsExactly(regression.id(), trained);
    assertThat(api.listed("/models?sort=rounds", "id"))
        .containsExactly(registered, regression.id(), trained);
    String next = api.get("/models?sort=job&page_size=1").json().get("next_page_token").asString();
    assertThat(api.listed("/models?sort=job&page_token=" + next, "id"))
        .containsExactly(registered, regression.id());
    assertThat(api.get("/models?sort=best").problem(400, "invalid_request"))
        .contains("created, job, rounds, size");
    assertThat(importAs("", modelFile()).id()).isEqualTo(trained);
  }
}
