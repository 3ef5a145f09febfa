package dev.boostyard.service.web;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.github.therapi.runtimejavadoc.RuntimeJavadoc;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Job;
import dev.boostyard.api.Outputs;
import dev.boostyard.api.Page;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.QueryParameter;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * JSON schemas for the API's records. Swagger's own resolver does not see {@code @Nullable}, so it
 * cannot tell a client which fields are required and which may be null.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // As in Swagger's model.
final class RecordSchemas {
  private final Map<String, Schema> named = new TreeMap<>();

  private RecordSchemas() {}

  /** The schemas of the given names, such as Job or PageJob, and of all that they refer to. */
  static Map<String, Schema> of(List<String> names) {
    RecordSchemas schemas = new RecordSchemas();
    for (String name : names) {
      boolean page = name.startsWith("Page");
      Schema item =
          schemas.schemaOf(
              ClassUtils.resolveClassName(
                  Job.class.getPackageName()
                      + "."
                      + (page ? name.substring("Page".length()) : name),
                  Job.class.getClassLoader()));
      if (page) {
        Schema schema = schemas.objectOf(Page.class);
        schema.addProperty("items", typed("array").items(item));
        schemas.named.put(name, schema);
      }
    }
    return schemas.named;
  }

  static List<Parameter> queryParameters(Class<?> record) {
    RecordSchemas schemas = new RecordSchemas();
    return Arrays.stream(record.getRecordComponents())
        .map(
            field ->
                new QueryParameter()
                    .name(StrictJson.jsonName(field.getName()))
                    .description(describe(field))
                    .schema(schemas.nonNull(field.getAnnotatedType())))
        .toList();
  }

  /** The schema of a type that is made of maps, lists and plain values. */
  static Schema inline(AnnotatedType type) {
    return new RecordSchemas().schemaOf(type);
  }

  static Schema reference(String name) {
    return new JsonSchema().$ref(name);
  }

  private Schema objectOf(Class<?> record) {
    Schema object = typed("object").description(describe(record));
    addFields(record, object);
    return object;
  }

  private void addFields(Class<?> record, Schema object) {
    for (RecordComponent field : record.getRecordComponents()) {
      if (field.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
        addFields(field.getType(), object);
        continue;
      }
      String name = StrictJson.jsonName(field.getName());
      Schema schema = schemaOf(field.getAnnotatedType());
      if (field.getAccessor().isAnnotationPresent(JsonFormat.class)) {
        // One name may stand for a list of one.
        schema.addType("string");
      }
      object.addProperty(name, schema.description(describe(field)));
      if (!StrictJson.isNullable(field.getAnnotatedType())) {
        object.addRequiredItem(name);
      }
    }
  }

  private Schema schemaOf(AnnotatedType type) {
    Schema schema = nonNull(type);
    if (StrictJson.isNullable(type) && schema.get$ref() != null) {
      return new JsonSchema().anyOf(List.of(schema, typed("null")));
    }
    if (StrictJson.isNullable(type) && schema.getTypes() != null) {
      schema.addType("null");
    }
    return schema;
  }

  private Schema nonNull(AnnotatedType type) {
    if (type instanceof AnnotatedParameterizedType container) {
      AnnotatedType[] arguments = container.getAnnotatedActualTypeArguments();
      Schema content = schemaOf(arguments[arguments.length - 1]);
      return ((ParameterizedType) type.getType()).getRawType() == List.class
          ? typed("array").items(content)
          : typed("object").additionalProperties(content);
    }
    return type.getType() instanceof Class<?> plain ? schemaOf(plain) : new JsonSchema();
  }

  private Schema schemaOf(Class<?> type) {
    if (type.isRecord() || type.isEnum()) {
      if (!named.containsKey(type.getSimpleName())) {
        named.put(type.getSimpleName(), define(type));
      }
      return reference(type.getSimpleName());
    }
    return switch (ClassUtils.resolvePrimitiveIfNecessary(type).getSimpleName()) {
      case "String" -> typed("string");
      case "Instant" -> typed("string").format("date-time");
      case "Boolean" -> typed("boolean");
      case "Integer" -> typed("integer").format("int32");
      case "Long" -> typed("integer").format("int64");
      case "Float", "Double" -> typed("number");
      case "Object" -> new JsonSchema();
      default -> throw new IllegalArgumentException("there is no schema for " + type);
    };
  }

  private Schema define(Class<?> type) {
    if (type.isEnum()) {
      return typed("string")
          .description(describe(type))
          ._enum(ApiJson.mapper().convertValue(type.getEnumConstants(), List.class));
    }
    return type == Outputs.class
        ? typed("number", "array").items(typed("number")).description(describe(type))
        : objectOf(type);
  }

  private static Schema typed(String... types) {
    return new JsonSchema().types(new LinkedHashSet<>(List.of(types)));
  }

  private static String describe(Class<?> type) {
    return oneLine(RuntimeJavadoc.getJavadoc(type).getComment());
  }

  private static @Nullable String describe(RecordComponent field) {
    return RuntimeJavadoc.getJavadoc(field.getDeclaringRecord()).getRecordComponents().stream()
        .filter(doc -> doc.getName().equals(field.getName()))
        .map(doc -> oneLine(doc.getComment()))
        .findAny()
        .orElse(null);
  }

  static String oneLine(Object comment) {
    return comment.toString().strip().replaceAll("\\s+", " ");
  }
}
