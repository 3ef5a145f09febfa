package dev.boostyard.store.models;

import dev.boostyard.api.ApiJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.type.TypeReference;

/** What people have noted of a name or a version. */
public record Notes(String description, Map<String, String> tags) {
  public static final Notes NONE = new Notes("", Map.of());

  static Notes read(ResultSet row) throws SQLException {
    return new Notes(
        row.getString("description"),
        ApiJson.mapper().readValue(row.getString("tags_json"), new TypeReference<>() {}));
  }

  String tagsJson() {
    return ApiJson.mapper().writeValueAsString(new TreeMap<>(tags));
  }
}
