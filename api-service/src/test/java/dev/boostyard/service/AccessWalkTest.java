package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.boostyard.api.AllowedSource;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.Job;
import dev.boostyard.api.ModelVersion;
import dev.boostyard.api.Role;
import dev.boostyard.api.StoredModel;
import dev.boostyard.api.Token;
import dev.boostyard.grpc.v1.SubmitJobRequest;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.errors.Statuses;
import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.Status;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;

/**
 * Walks every route and RPC that the running service has, so that a new one cannot be missed. What
 * each role may do is written down here, apart from the code that enforces it.
 */
class AccessWalkTest extends ServiceTestBase {
  private static final String API = "/api/v1";
  private static final String INFERENCE = "/v2";
  private static final Pattern OPEN =
      Pattern.compile(
          "GET (/|/v2/health/.*|/actuator/health.*|/swagger-ui.html|/v3/api-docs(.yaml|/swagger-config)?)");
  private static final Pattern VARIABLE = Pattern.compile("(\\w+)/\\{\\w+}");

  private static final String PUBLIC_RPCS = "boostyard.v1.";
  private static final Pattern READING_RPC =
      Pattern.compile("(Get|List|Watch|Read|Download|Compare).+|Predict");

  private record Ending(Status.Code code, @Nullable String problem, String answers) {}

  private record Route(String method, String path) {
    /** The least role, which is otherwise viewer for GET and member for the rest. */
    Role needs() {
      if (path.startsWith(INFERENCE)) {
        return Role.VIEWER;
      }
      return switch (method + " " + path.substring(API.length())) {
        case "GET /info", "GET /archive", "GET /tokens/self" -> Role.AGENT;
        case "POST /models/{id}/predict",
            "POST /models/{id}/batch-predict",
            "POST /models/{id}/interactions",
            "POST /models/{id}/partial-dependence",
            "POST /comparisons",
            "POST /parameters/check",
            "POST /session",
            "DELETE /session" ->
            Role.VIEWER;
        case "GET /tokens",
            "POST /tokens",
            "DELETE /tokens/{id}",
            "POST /sites",
            "DELETE /sites/{name}",
            "POST /sources",
            "DELETE /sources/{id}" ->
            Role.ADMIN;
        default -> method.equals("GET") ? Role.VIEWER : Role.MEMBER;
      };
    }

    @Override
    public String toString() {
      return method + " " + path;
    }
  }

  /** One of each kind of thing that the team "default" has, by the path segment before its id. */
  private final Map<String, String> things = new HashMap<>();

  private FakeAgent agent;
  private Assignment assignment;

  AccessWalkTest() {
    super(TestService.Database.H2);
  }

  @BeforeEach
  void makeOneOfEverything(@TempDir Path folder) throws Exception {
    Token token = api.newToken("'role': 'agent'");
    agent = newAgent("own-agent", 1);
    agent.token = token.secret();
    agent.dial();
    Job job = submit("own-job", 1);
    assignment = agent.awaitAttempt("own-job", 1).getFirst();
    things.put("jobs", job.name());
    things.put("datasets", job.spec().data().train());
    things.put("models", api.upload("/models", modelFile()).as(StoredModel.class).id());
    things.put("registry", "own-name");
    things.put("versions", "own-alias");
    things.put("aliases", "own-alias");
    ModelVersion version =
        api.post("/registry/own-name/versions", "{'model': '%s'}".formatted(things.get("models")))
            .as(ModelVersion.class);
    api.send(
            "PUT",
            "/registry/own-name/aliases/own-alias",
            "{'version': %d}".formatted(version.version()))
        .expect(200);
    things.put("tokens", token.id());
    things.put("sites", "own-site");
    things.put("parts", "987654321");
    things.put(
        "sources",
        api.post("/sources", "{'prefix': '%s'}".formatted(folder)).as(AllowedSource.class).id());
  }

  @AfterEach
  void withdrawTheSource() throws Exception {
    api.delete("/sources/" + things.get("sources")).expect(204);
  }

  @Test
  void everyRouteNeedsAToken() throws Exception {
    Token revoked = api.newToken("'role': 'admin'");
    api.delete("/tokens/" + revoked.id()).expect(204);

    for (Route route : routes()) {
      if (!OPEN.matcher(route.toString()).matches()) {
        for (String token : Arrays.asList(null, service.token() + "x", revoked.secret())) {
          call(route, token, fill(route)).problem(401, "unauthenticated");
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Role.class)
  void everyRouteNeedsItsRole(Role role) throws Exception {
    String token =
        api.newToken("'role': '%s'".formatted(role.name().toLowerCase(Locale.ROOT))).secret();

    for (Route route : apiRoutes()) {
      if (role.compareTo(route.needs()) < 0) {
        call(route, token, fill(route)).problem(403, "forbidden");
      } else {
        assertThat(call(route, token, unknown(route)).status())
            .as("%s", route)
            .isNotIn(401, 403)
            .isLessThan(500);
      }
    }
  }

  @Test
  void anotherTeamsAdminSeesNothing() throws Exception {
    String token = api.newToken("'role': 'admin', 'team': 'strangers'").secret();
    Job before = api.job("own-job");

    for (Route route : apiRoutes()) {
      Api.Answer answer = call(route, token, fill(route));
      if (route.path().contains("{")) {
        // Only operators withdraw sources and sites, so there the answer tells nothing either.
        assertThat(answer.status())
            .as("%s", route)
            .isEqualTo(route.path().matches(".*/(sources|sites)/.*") ? 403 : 404);
        assertThat(answer.json().get("code"))
            .isEqualTo(call(route, token, unknown(route)).json().get("code"));
      } else {
        assertThat(answer.text())
            .as("%s", route)
            .doesNotContain(things.values())
            .doesNotContain("own-agent");
      }
    }
    for (Route route : routes()) {
      if (!isOfATeam(route) && !OPEN.matcher(route.toString()).matches()) {
        call(route, token, route.path()).problem(403, "forbidden");
      }
    }
    assertThat(api.job("own-job")).isEqualTo(before);
  }

  @Test
  void anotherTeamsThingsCannotBeNamedInABodyEither() throws Exception {
    Api stranger = memberOf("strangers");
    String theirs = stranger.upload("/datasets", CSV.getBytes(UTF_8)).as(Dataset.class).id();
    String model = stranger.upload("/models", modelFile()).as(StoredModel.class).id();
    String ours = things.get("datasets");
    String spec =
        "{'continue_from': %s, 'data': {'label': 'churned', 'train': '%s', 'evals': [{'name': 'v',"
            + " 'dataset': '%s'}]}}";

    stranger.post("/jobs", spec.formatted(null, ours, theirs)).problem(404, "dataset_not_found");
    stranger.post("/jobs", spec.formatted(null, theirs, ours)).problem(404, "dataset_not_found");
    stranger
        .post("/jobs", spec.formatted("'" + things.get("models") + "'", theirs, theirs))
        .problem(404, "model_not_found");
    for (String reference :
        List.of(things.get("models"), "own-name@latest", "own-name@own-alias")) {
      stranger
          .post("/registry/theirs/versions", "{'model': '%s'}".formatted(reference))
          .problem(404, "model_not_found");
      stranger
          .post("/comparisons", "{'models': ['%s'], 'dataset': '%s'}".formatted(reference, theirs))
          .problem(404, "model_not_found");
    }
    stranger
        .post("/comparisons", "{'models': ['%s'], 'dataset': '%s'}".formatted(model, ours))
        .problem(404, "dataset_not_found");
    stranger
        .post("/models/%s/batch-predict?dataset=%s".formatted(model, ours), "")
        .problem(404, "dataset_not_found");
    stranger
        .post(
            "/models/%s/partial-dependence".formatted(model),
            "{'grid': [{'feature': 'age'}], 'dataset': '%s'}".formatted(ours))
        .problem(404, "dataset_not_found");
    stranger
        .get("/models/%s/sample?dataset=%s".formatted(model, ours))
        .problem(404, "dataset_not_found");
  }

  @Test
  void everyAgentRpcNeedsTheTokenOfTheNodesOwnAgent() throws Exception {
    List<MethodDescriptor<?, ?>> rpcs = rpcs(AgentServiceGrpc.SERVICE_NAME + "/");
    assertThat(rpcs).hasSizeGreaterThanOrEqualTo(4);
    Job before = api.job("own-job");

    for (MethodDescriptor<?, ?> rpc : rpcs) {
      for (String role : List.of("viewer", "member")) {
        assertThat(call(rpc, api.newToken("'role': '" + role + "'").secret()))
            .as("%s", rpc)
            .isEqualTo(Status.Code.PERMISSION_DENIED);
      }
      boolean connect = rpc.equals(AgentServiceGrpc.getConnectMethod());
      for (String other :
          List.of(
              "'role': 'agent', 'team': 'strangers'",
              "'role': 'admin', 'team': 'strangers'",
              "'role': 'agent'")) {
        assertThat(call(rpc, api.newToken(other).secret()))
            .as("%s with %s", rpc, other)
            .isEqualTo(connect ? Status.Code.ALREADY_EXISTS : Status.Code.FAILED_PRECONDITION);
      }
      if (!connect) {
        assertThat(call(rpc, agent.token))
            .as("%s", rpc)
            .isNotEqualTo(Status.Code.FAILED_PRECONDITION);
      }
    }
    assertThat(api.job("own-job")).isEqualTo(before);
  }

  @Test
  void everyRpcButHealthNeedsAToken() throws Exception {
    Token revoked = api.newToken("'role': 'admin'");
    api.delete("/tokens/" + revoked.id()).expect(204);
    for (MethodDescriptor<?, ?> rpc : rpcs("")) {
      assertThat(rpc.getServiceName())
          .as("say in this test who may call it")
          .matches("boostyard\\.(agent\\.)?v1\\..*|grpc\\.(health|reflection)\\..*");
      if (!rpc.getServiceName().startsWith("grpc.health.")) {
        for (String token : Arrays.asList(null, service.token() + "x", revoked.secret())) {
          assertThat(call(rpc, token, prototypeOf(rpc)).code())
              .as("%s", rpc)
              .isEqualTo(Status.Code.UNAUTHENTICATED);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Role.class)
  void everyPublicRpcNeedsItsRole(Role role) throws Exception {
    String token =
        api.newToken("'role': '%s'".formatted(role.name().toLowerCase(Locale.ROOT))).secret();
    for (MethodDescriptor<?, ?> rpc : rpcs(PUBLIC_RPCS)) {
      Role needed =
          READING_RPC.matcher(rpc.getBareMethodName()).matches() ? Role.VIEWER : Role.MEMBER;
      if (role.compareTo(needed) < 0) {
        assertThat(call(rpc, token, about(rpc, things::get)))
            .as("%s", rpc)
            .isEqualTo(new Ending(Status.Code.PERMISSION_DENIED, "forbidden", ""));
      } else {
        assertThat(call(rpc, token, about(rpc, _ -> UUID.randomUUID().toString())).code())
            .as("%s", rpc)
            .isIn(Status.Code.OK, Status.Code.NOT_FOUND, Status.Code.INVALID_ARGUMENT);
      }
    }
  }

  @Test
  void anotherTeamsAdminSeesNothingByRpc() throws Exception {
    String token = api.newToken("'role': 'admin', 'team': 'strangers'").secret();
    Job before = api.job("own-job");
    for (MethodDescriptor<?, ?> rpc : rpcs(PUBLIC_RPCS)) {
      Message request = about(rpc, things::get);
      Ending ending = call(rpc, token, request);
      assertThat(ending.answers()).as("%s", rpc).doesNotContain(things.values());
      assertThat(ending)
          .as("%s", rpc)
          .isEqualTo(call(rpc, token, about(rpc, _ -> UUID.randomUUID().toString())));
      if (!request.equals(prototypeOf(rpc))) {
        assertThat(ending.code()).as("%s", rpc).isEqualTo(Status.Code.NOT_FOUND);
      }
    }
    assertThat(api.job("own-job")).isEqualTo(before);
  }

  private List<MethodDescriptor<?, ?>> rpcs(String prefix) {
    List<MethodDescriptor<?, ?>> rpcs =
        service.beans(BindableService.class).stream()
            .flatMap(bound -> bound.bindService().getServiceDescriptor().getMethods().stream())
            .filter(rpc -> rpc.getFullMethodName().startsWith(prefix))
            .toList();
    assertThat(rpcs).isNotEmpty();
    return rpcs;
  }

  /** A public RPC's request, naming a thing of its service's kind if it can name one. */
  private static Message about(MethodDescriptor<?, ?> rpc, UnaryOperator<String> thingOfKind) {
    String kind = rpc.getServiceName().substring(PUBLIC_RPCS.length()).replace("Service", "s");
    kind = kind.equals("Registrys") ? "registry" : kind;
    kind = kind.equals("Explanations") ? "models" : kind;
    Message.Builder request = prototypeOf(rpc).toBuilder();
    for (FieldDescriptor field : request.getDescriptorForType().getFields()) {
      if (Set.of("name", "id", "model").contains(field.getName())) {
        request.setField(field, thingOfKind.apply(kind.toLowerCase(Locale.ROOT)));
      }
    }
    if (request instanceof SubmitJobRequest.Builder submission) {
      submission
          .getSpecBuilder()
          .getDataBuilder()
          .setTrain(thingOfKind.apply("datasets"))
          .addLabel("churned");
    }
    return request.build();
  }

  private static Message prototypeOf(MethodDescriptor<?, ?> rpc) {
    return (Message) ((PrototypeMarshaller<?>) rpc.getRequestMarshaller()).getMessagePrototype();
  }

  private List<Route> routes() {
    List<Route> routes = new ArrayList<>();
    for (var mapping : service.beans(RequestMappingInfoHandlerMapping.class)) {
      for (var route : mapping.getHandlerMethods().keySet()) {
        assertThat(route.getMethodsCondition().getMethods()).as("%s", route).isNotEmpty();
        for (var method : route.getMethodsCondition().getMethods()) {
          route.getPatternValues().stream()
              .map(path -> path.replaceAll(":[^}]*", "").replace("/parts/{number}", "/parts/0"))
              .forEach(path -> routes.add(new Route(method.name(), path)));
        }
      }
    }
    assertThat(routes)
        .contains(new Route("GET", "/actuator/prometheus"), new Route("POST", API + "/jobs"));
    return routes;
  }

  private List<Route> apiRoutes() {
    return routes().stream().filter(AccessWalkTest::isOfATeam).toList();
  }

  private static boolean isOfATeam(Route route) {
    return route.path().startsWith(API)
        || (route.path().startsWith(INFERENCE) && !OPEN.matcher(route.toString()).matches());
  }

  private String fill(Route route) {
    return VARIABLE
        .matcher(route.path().replace("/v2/models/{name}", "/v2/models/own-name"))
        .replaceAll(
            kind ->
                "$1/"
                    + requireNonNull(
                        things.get(kind.group(1)),
                        "add one of the " + kind.group(1) + " to this test"));
  }

  private static String unknown(Route route) {
    return VARIABLE.matcher(route.path()).replaceAll("$1/" + UUID.randomUUID());
  }

  /**
   * The bodies are valid only where a route would otherwise refuse them before it looks for a
   * thing.
   */
  private Api.Answer call(Route route, @Nullable String token, String path) throws Exception {
    String body =
        route.path().matches(".*/(predict|interactions)")
            ? "{\"rows\": [{}]}"
            : route.path().endsWith("/partial-dependence")
                ? "{\"grid\": []}"
                : route.path().endsWith("/versions")
                    ? "{\"model\": \"%s\"}".formatted(things.get("models"))
                    : route.path().contains("/aliases/")
                        ? "{\"version\": 1}"
                        : route.path().contains("{") ? "{}" : "";
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                service.url().resolve(path.endsWith("/artifacts/file") ? path + "?path=a" : path))
            .header("Content-Type", "application/json")
            .method(
                route.method(),
                HttpRequest.BodyPublishers.ofString(route.method().startsWith("P") ? body : ""));
    return Api.send(token == null ? request : request.header("Authorization", "Bearer " + token));
  }

  private Status.Code call(MethodDescriptor<?, ?> agentRpc, String token) throws Exception {
    return call(agentRpc, token, aboutTheNode(prototypeOf(agentRpc))).code();
  }

  /** Sends one message, and waits for the call to end. */
  @SuppressWarnings("unchecked") // The message is made from the method's own prototype.
  private <Q, R> Ending call(MethodDescriptor<Q, R> rpc, @Nullable String token, Message request)
      throws Exception {
    Metadata headers = new Metadata();
    if (token != null) {
      headers.put(AgentProtocol.AUTHORIZATION, "Bearer " + token);
    }
    CompletableFuture<Ending> end = new CompletableFuture<>();
    ClientCall<Q, R> call = agent.transport().newCall(rpc, CallOptions.DEFAULT);
    call.start(
        new ClientCall.Listener<>() {
          private final StringBuilder answers = new StringBuilder();

          @Override
          public void onMessage(R answer) {
            answers.append(answer);
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            end.complete(
                new Ending(status.getCode(), trailers.get(Statuses.CODE), answers.toString()));
          }
        },
        headers);
    call.request(Integer.MAX_VALUE);
    call.sendMessage((Q) request);
    call.halfClose();
    return end.get(1, TimeUnit.MINUTES);
  }

  private Message aboutTheNode(Message prototype) {
    if (prototype instanceof NodeId) {
      return assignment.getNode();
    }
    if (prototype instanceof AgentMessage) {
      return AgentMessage.newBuilder()
          .setHello(agent.hello.clone().setInstanceId("another"))
          .build();
    }
    FieldDescriptor node =
        requireNonNull(
            prototype.getDescriptorForType().findFieldByName("node"),
            "teach this test a " + prototype.getClass());
    return prototype.toBuilder().setField(node, assignment.getNode()).build();
  }
}
