package dev.boostyard.service.web;

import static java.util.Objects.requireNonNull;

import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Completes what springdoc finds in the routes and their Javadoc. */
@Configuration(proxyBeanMethods = false)
class OpenApiDocument {
  @Bean
  OpenAPI openApi() {
    return new OpenAPI()
        .info(
            new Info()
                .title("Boostyard")
                .version("v1")
                .description("Training as a service for gradient-boosted trees."))
        .addServersItem(new Server().url("/"))
        .components(
            new Components()
                .addSecuritySchemes(
                    "token", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer")))
        .addSecurityItem(new SecurityRequirement().addList("token"));
  }

  @Bean
  OperationCustomizer routeDetails() {
    return (operation, route) -> {
      operation.setDescription(RecordSchemas.oneLine(operation.getDescription()));
      if (route.getMethod().getReturnType() == Map.class) {
        requireNonNull(operation.getResponses().get("200"))
            .getContent()
            .values()
            .forEach(
                json ->
                    json.schema(RecordSchemas.inline(route.getMethod().getAnnotatedReturnType())));
      }
      for (Parameter parameter : route.getMethod().getParameters()) {
        if (parameter.isAnnotationPresent(QueryRecord.class)) {
          RecordSchemas.queryParameters(parameter.getType()).forEach(operation::addParametersItem);
        }
      }
      allowEmptyValues(operation);
      operation
          .getResponses()
          .addApiResponse(
              "default",
              new ApiResponse()
                  .description("a refusal or a failure")
                  .content(
                      new Content()
                          .addMediaType(
                              "application/problem+json",
                              new MediaType().schema(RecordSchemas.reference("Problem")))));
      return operation;
    };
  }

  /** An empty number or switch, as from an unset shell variable, counts as left out. */
  private static void allowEmptyValues(Operation operation) {
    if (operation.getParameters() == null) {
      return;
    }
    for (var parameter : operation.getParameters()) {
      Set<?> types = parameter.getSchema().getTypes();
      if (parameter.getIn().equals("query")
          && types != null
          && (types.contains("integer") || types.contains("boolean"))) {
        parameter.setAllowEmptyValue(true);
      }
    }
  }

  @Bean
  OpenApiCustomizer recordSchemas() {
    return api -> {
      List<String> named = new ArrayList<>(api.getComponents().getSchemas().keySet());
      named.addAll(List.of("Problem", "LogLine"));
      api.getComponents().setSchemas(RecordSchemas.of(named));
    };
  }
}
