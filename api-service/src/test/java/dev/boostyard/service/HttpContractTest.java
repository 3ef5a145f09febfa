package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.testing.Checkout;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class HttpContractTest extends ServiceTestBase {
  HttpContractTest() {
    super(TestService.Database.H2);
  }

  @Test
  void theCommittedDocumentIsTheServedOne() throws Exception {
    Path committed = Checkout.root().resolve("openapi/boostyard.yaml");
    String served =
        Api.send(HttpRequest.newBuilder(service.url().resolve("/v3/api-docs.yaml")))
            .expect(200)
            .text();
    if (System.getProperty("update") != null) {
      Files.writeString(committed, served);
    }

    assertThat(committed)
        .as("the API has changed; if that is meant, run this test with -Dupdate")
        .usingCharset(UTF_8)
        .hasContent(served);
  }

  @Test
  void theFrameworksErrorsAreProblemsToo() throws Exception {
    api.get("/nothing").problem(404, "route_not_found");
    api.get("/jobs/nothing").problem(404, "job_not_found");
    api.get("/jobs/a%2Fb").problem(400, "invalid_request");
    api.get("/jobs?page_token=%FF").problem(400, "invalid_request");
    api.get("/jobs?page_token=x").problem(400, "invalid_request");
    api.get("/jobs?page_size=0").problem(400, "invalid_request");
    api.get("/jobs?page_size=null").problem(400, "invalid_request");
    api.get("/jobs?page_size=").expect(200);
    api.delete("/tokens/self").problem(405, "method_not_allowed");
    api.get("/jobs/j/logs?follow=perhaps").problem(400, "invalid_request");
    api.post("/jobs", "").problem(400, "invalid_request");
    api.post("/jobs", "null").problem(400, "invalid_request");
    api.post("/jobs", "{'params': {'a': " + "[".repeat(100)).problem(413, "too_large");
    api.upload("/jobs", "{}".getBytes(UTF_8)).problem(415, "unsupported_media_type");
    Api.send(api.request("/jobs").header("Accept", "image/png")).problem(406, "not_acceptable");
    Api.send(api.request("/jobs/nothing/logs").header("Accept", "text/event-stream"))
        .problem(404, "job_not_found");
    Api.Answer wrongMethod = api.delete("/jobs");
    wrongMethod.problem(405, "method_not_allowed");
    assertThat(wrongMethod.response().headers().firstValue("Allow").orElseThrow())
        .contains("GET", "POST");
  }

  @Test
  void runtimesAreListed() throws Exception {
    assertThat(api.listed("/runtimes", "name"))
        .containsExactly("hist", "xgboost-distributed", "xgboost-federated");
  }
}
