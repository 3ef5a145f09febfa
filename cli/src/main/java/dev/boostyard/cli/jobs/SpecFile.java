package dev.boostyard.cli.jobs;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobSpec;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.web.Requests;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;

/** Reads a job's spec from YAML or JSON, and refuses what the service would. */
final class SpecFile {
  static final int MOST_BYTES = 16 << 20;

  private SpecFile() {}

  static JobSpec parse(String name, byte[] content) {
    if (content.length > MOST_BYTES) {
      throw CommandException.badUsage(name + " is too large for a spec; is it the data?");
    }
    boolean isJson = name.toLowerCase(Locale.ROOT).endsWith(".json");
    try {
      if (!((isJson ? json(content) : yaml(name, content)) instanceof Map<?, ?> document)) {
        throw CommandException.badUsage(
            name + " is no spec; write fields such as 'data: {train: a.csv, label: y}'");
      }
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      document.forEach((key, value) -> fields.put(String.valueOf(key), value));
      return Requests.ofDocument(fields, JobSpec.class);
    } catch (ApiException e) {
      throw CommandException.badUsage(name + ": " + e.getMessage());
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
      throw CommandException.badUsage(name + line + ": " + e.getOriginalMessage());
    } catch (StackOverflowError _) {
      throw CommandException.badUsage(
          name + " nests too deep, or has an alias within its own anchor");
    } catch (YamlEngineException e) {
      String why =
          e.getCause() instanceof CharacterCodingException
              ? "save it as UTF-8"
              : String.valueOf(e.getMessage()).strip();
      throw CommandException.badUsage(name + " is not valid YAML: " + why);
    }
  }

  private static @Nullable Object json(byte[] content) {
    return ApiJson.mapper()
        .readerFor(Object.class)
        .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .readValue(content);
  }

  /** YAML 1.2, in which a column called no or on stays a name. */
  private static @Nullable Object yaml(String name, byte[] content) {
    LoadSettings settings =
        LoadSettings.builder()
            .setLabel(name)
            .setSchema(new CoreSchema())
            .setCodePointLimit(MOST_BYTES)
            .build();
    return new Load(settings).loadFromInputStream(new ByteArrayInputStream(content));
  }
}
