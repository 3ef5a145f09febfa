package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import dev.boostyard.grpc.v1.AliasChange;
import dev.boostyard.grpc.v1.ComparisonRequest;
import dev.boostyard.grpc.v1.DeleteAliasRequest;
import dev.boostyard.grpc.v1.FileChunk;
import dev.boostyard.grpc.v1.GetModelVersionRequest;
import dev.boostyard.grpc.v1.ImportOptions;
import dev.boostyard.grpc.v1.ListAliasChangesRequest;
import dev.boostyard.grpc.v1.ListModelVersionsRequest;
import dev.boostyard.grpc.v1.ListModelsRequest;
import dev.boostyard.grpc.v1.ListRegisteredModelsRequest;
import dev.boostyard.grpc.v1.ModelServiceGrpc;
import dev.boostyard.grpc.v1.ModelVersion;
import dev.boostyard.grpc.v1.PredictRequest;
import dev.boostyard.grpc.v1.RegisterModelRequest;
import dev.boostyard.grpc.v1.RegistryServiceGrpc;
import dev.boostyard.grpc.v1.SetAliasRequest;
import dev.boostyard.grpc.v1.StoredModel;
import dev.boostyard.grpc.v1.UpdateModelVersionRequest;
import dev.boostyard.grpc.v1.UpdateRegisteredModelRequest;
import io.grpc.Status;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GrpcRegistryTest extends GrpcTestBase {
  private final String name = ChurnModels.newName();

  @Test
  void aModelIsImportedRegisteredComparedAndPromoted() throws Exception {
    var registry = RegistryServiceGrpc.newBlockingStub(channel);
    var models = ModelServiceGrpc.newBlockingStub(channel);
    var upload = ModelServiceGrpc.newBlockingV2Stub(channel).importModel();
    upload.write(
        FileChunk.newBuilder()
            .setImportOptions(ImportOptions.newBuilder().setRegister(name))
            .setData(ByteString.copyFrom(ChurnModels.of(1, "age")))
            .build());
    upload.halfClose();
    assertThat(upload.read().getVersions(0).getVersion()).isEqualTo(1);
    String second = api.upload("/models", ChurnModels.of(9, "age")).json().get("id").asString();
    registry.registerModel(
        RegisterModelRequest.newBuilder().setName(name).setModel(second).putTags("a", "b").build());
    registry.updateModelVersion(
        UpdateModelVersionRequest.newBuilder()
            .setName(name)
            .setVersion("2")
            .setDescription("more")
            .build());
    registry.updateRegisteredModel(
        UpdateRegisteredModelRequest.newBuilder().setName(name).putTags("owner", "ada").build());

    var scores =
        registry.compareModels(
            ComparisonRequest.newBuilder()
                .addAllModels(List.of(name + "@1", name + "@2"))
                .setDataset(upload(Files.readString(ChurnModels.FILE)))
                .addLabel("churned")
                .build());
    var promotion =
        SetAliasRequest.newBuilder()
            .setName(name)
            .setAlias("champion")
            .setVersion(2)
            .setExpectedVersion(0)
            .build();
    AliasChange change = registry.setAlias(promotion);

    assertThat(scores.getResults(1).getScoresOrThrow("logloss"))
        .isLessThan(scores.getResults(0).getScoresOrThrow("logloss"));
    refusal(Status.Code.FAILED_PRECONDITION, "alias_changed", () -> registry.setAlias(promotion));
    assertThat(
            models
                .predict(
                    PredictRequest.newBuilder()
                        .setModel(name + "@champion")
                        .addRows(struct(Map.of("age", 3)))
                        .build())
                .getModelVersion())
        .isEqualTo(2);
    ModelVersion champion =
        registry.getModelVersion(
            GetModelVersionRequest.newBuilder().setName(name).setVersion("champion").build());
    assertThat(champion)
        .extracting(
            ModelVersion::getDescription,
            ModelVersion::getTagsMap,
            version -> version.getModel().getId())
        .containsExactly("more", Map.of("a", "b"), second);
    assertThat(
            registry
                .listModelVersions(ListModelVersionsRequest.newBuilder().setName(name).build())
                .getItems(0))
        .isEqualTo(champion);
    assertThat(
            registry
                .listRegisteredModels(
                    ListRegisteredModelsRequest.newBuilder().addTag("owner=ada").build())
                .getItems(0)
                .getAliasesMap())
        .isEqualTo(Map.of("champion", 2));
    assertThat(
            models
                .listModels(
                    ListModelsRequest.newBuilder()
                        .setSort("rounds")
                        .setSince(Timestamp.newBuilder().setSeconds(1))
                        .build())
                .getItemsList())
        .extracting(StoredModel::getRounds)
        .containsExactly(9, 1);
    registry.deleteAlias(
        DeleteAliasRequest.newBuilder().setName(name).setAlias("champion").build());
    assertThat(
            registry
                .listAliasChanges(ListAliasChangesRequest.newBuilder().setName(name).build())
                .getItemsList())
        .hasSize(2)
        .endsWith(change);
  }
}
