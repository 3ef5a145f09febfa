package dev.boostyard.store.models;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.StoredModel;
import java.util.Optional;
import java.util.UUID;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.stereotype.Component;

/** Fills the {@link ModelColumns} of older rows. H2 and PostgreSQL share no SQL that reads JSON. */
@Component
class ModelColumnsMigration implements JavaMigration {
  @Override
  public MigrationVersion getVersion() {
    return MigrationVersion.fromVersion("31");
  }

  @Override
  public String getDescription() {
    return "columns of older models";
  }

  @Override
  public @Nullable Integer getChecksum() {
    return null;
  }

  @Override
  public boolean canExecuteInTransaction() {
    return true;
  }

  @Override
  public void migrate(Context context) {
    JdbcClient sql =
        JdbcClient.create(new SingleConnectionDataSource(context.getConnection(), true));
    for (UUID id :
        sql.sql("select id from models").query((row, _) -> row.getObject(1, UUID.class)).list()) {
      StoredModel model = describe(sql, "models", id, StoredModel.class).orElseThrow();
      Dataset training =
          Optional.ofNullable(model.dataset())
              .flatMap(
                  dataset -> describe(sql, "datasets", UUID.fromString(dataset), Dataset.class))
              .orElse(null);
      ModelColumns columns = ModelColumns.of(model, training);
      sql.sql(
              """
              update models set job_name = ?, objective = ?, rounds = ?, search_text = ?,
                json_bytes = ?, missing_shares_json = ?
              where id = ?\
              """)
          .param(columns.jobName())
          .param(columns.objective())
          .params(columns.rounds(), columns.searchText(), columns.jsonBytes())
          .param(columns.missingSharesJson())
          .param(id)
          .update();
    }
  }

  private static <T> Optional<T> describe(JdbcClient sql, String table, UUID id, Class<T> type) {
    return sql.sql("select description_json from " + table + " where id = ?")
        .param(id)
        .query((row, _) -> ApiJson.mapper().readValue(row.getString(1), type))
        .optional();
  }
}
