package dev.boostyard.service;

import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.boostyard.api.ApiJson;
import dev.boostyard.grpc.v1.Dataset;
import dev.boostyard.grpc.v1.DatasetColumn;
import dev.boostyard.grpc.v1.DatasetServiceGrpc;
import dev.boostyard.grpc.v1.DatasetStatus;
import dev.boostyard.grpc.v1.DeleteDatasetRequest;
import dev.boostyard.grpc.v1.DeleteModelRequest;
import dev.boostyard.grpc.v1.DownloadModelRequest;
import dev.boostyard.grpc.v1.FileChunk;
import dev.boostyard.grpc.v1.GetDatasetRequest;
import dev.boostyard.grpc.v1.GetModelRequest;
import dev.boostyard.grpc.v1.ListDatasetsRequest;
import dev.boostyard.grpc.v1.ListModelsRequest;
import dev.boostyard.grpc.v1.ModelFormat;
import dev.boostyard.grpc.v1.ModelServiceGrpc;
import dev.boostyard.grpc.v1.PredictRequest;
import dev.boostyard.grpc.v1.PredictResponse;
import dev.boostyard.grpc.v1.ReadOptions;
import dev.boostyard.grpc.v1.RegisterDatasetRequest;
import dev.boostyard.grpc.v1.StoredModel;
import dev.boostyard.grpc.v1.UploadDatasetRequest;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class GrpcDataTest extends GrpcTestBase {
  private static UploadDatasetRequest header(ReadOptions.Builder options) {
    var header = UploadDatasetRequest.Header.newBuilder().setFilename("a.csv");
    return UploadDatasetRequest.newBuilder().setHeader(header.setReadOptions(options)).build();
  }

  private static UploadDatasetRequest part(String name) {
    return UploadDatasetRequest.newBuilder().setPart(name).build();
  }

  private static UploadDatasetRequest data(String text) {
    return UploadDatasetRequest.newBuilder().setData(ByteString.copyFromUtf8(text)).build();
  }

  private Dataset send(UploadDatasetRequest... messages) throws Exception {
    var call = DatasetServiceGrpc.newBlockingV2Stub(channel).uploadDataset();
    for (UploadDatasetRequest message : messages) {
      call.write(message);
    }
    call.halfClose();
    Dataset dataset = call.read();
    assertThat(call.read()).isNull();
    return dataset;
  }

  private StoredModel importModel(byte[] file) throws Exception {
    var call = ModelServiceGrpc.newBlockingV2Stub(channel).importModel();
    ByteString bytes = ByteString.copyFrom(file);
    call.write(FileChunk.newBuilder().setData(bytes.substring(0, 7)).build());
    call.write(FileChunk.newBuilder().setData(bytes.substring(7)).build());
    call.halfClose();
    return call.read();
  }

  @Test
  void anUploadIsTheSameDatasetAsOverRest() throws Exception {
    var datasets = DatasetServiceGrpc.newBlockingStub(channel);
    var options = ReadOptions.newBuilder().addMissing("52");

    Dataset dataset =
        send(header(options), data(CSV.substring(0, 20)), data(""), data(CSV.substring(20)));

    assertThat(dataset.getStatus()).isEqualTo(DatasetStatus.DATASET_STATUS_READY);
    assertThat(dataset.getColumns(0).getMissingCount()).isEqualTo(2);
    assertThat(datasets.listDatasets(ListDatasetsRequest.getDefaultInstance()).getItemsList())
        .containsExactly(dataset);
    var overRest = GetDatasetRequest.newBuilder().setId(upload(CSV)).build();
    assertThat(datasets.getDataset(overRest).getContentHash()).isEqualTo(dataset.getContentHash());
    datasets.deleteDataset(DeleteDatasetRequest.newBuilder().setId(overRest.getId()).build());
    refusal(NOT_FOUND, "dataset_not_found", () -> datasets.getDataset(overRest));
  }

  @Test
  void partsMakeAFolder() throws Exception {
    Dataset dataset =
        send(part("year=1/a.csv"), data(CSV), part("_SUCCESS"), part("year=2/a.csv"), data(CSV));

    assertThat(dataset.getRows()).isEqualTo(8);
    assertThat(dataset.getColumnsList()).extracting(DatasetColumn::getName).contains("year");
  }

  @Test
  void aBadOrCancelledUploadLeavesNothing(@TempDir Path folder) throws Exception {
    var unknownFormat = header(ReadOptions.newBuilder().setFormat("xls"));
    refusal(INVALID_ARGUMENT, "invalid_parameter", () -> send(unknownFormat, data(CSV)));
    refusal(INVALID_ARGUMENT, "invalid_request", () -> send(data(CSV), part("b.csv"), data(CSV)));
    refusal(INVALID_ARGUMENT, "invalid_request", () -> send(part("../a.csv"), data(CSV)));
    refusal(INVALID_ARGUMENT, "invalid_data", this::send);
    var source = RegisterDatasetRequest.newBuilder().setSource(folder.toString()).build();
    refusal(
        PERMISSION_DENIED,
        "source_not_allowed",
        () -> DatasetServiceGrpc.newBlockingStub(channel).registerDataset(source));

    var call = DatasetServiceGrpc.newBlockingV2Stub(channel).uploadDataset();
    call.write(data(CSV));
    eventually().until(() -> !service.blobFiles().isEmpty());
    call.cancel("the file could not be read to its end", null);

    eventually().until(() -> service.blobFiles().isEmpty());
    assertThat(api.listed("/datasets", "id")).isEmpty();
  }

  @Test
  void aModelPredictsAsOverRest() throws Exception {
    var models = ModelServiceGrpc.newBlockingStub(channel);
    StoredModel model = importModel(modelFile());
    String path = "/models/" + model.getId();
    var expected =
        api.post(
                path + "/predict",
                "{'rows': [{'age': 50, 'plan': 'pro'}, {'age': null, 'plan': null}],"
                    + " 'margins': true, 'leaf_indices': true, 'contributions': true}")
            .as(dev.boostyard.api.PredictResponse.class);

    PredictResponse answer =
        models.predict(
            PredictRequest.newBuilder()
                .setModel(model.getId())
                .addRows(struct(Map.of("age", 50, "plan", "pro")))
                .addRows(struct(Map.of("age", Double.NaN, "plan", Double.NaN)))
                .setMargins(true)
                .setLeafIndices(true)
                .setContributions(true)
                .build());

    for (int row = 0; row < 2; row++) {
      assertThat(answer.getPredictions(row).getValuesList())
          .isEqualTo(expected.predictions().get(row).values());
      assertThat(answer.getMargins(row).getValuesList())
          .isEqualTo(expected.margins().get(row).values());
      assertThat(answer.getLeafIndices(row).getValuesList())
          .isEqualTo(expected.leafIndices().get(row));
      assertThat(answer.getContributions(row).getOutputs(0).getFeaturesMap())
          .isEqualTo(expected.contributions().get(row).getFirst().features());
      assertThat(answer.getPredictedLabels(row))
          .isEqualTo(expected.predictedLabels().get(row).toString());
    }
    assertThat(answer.getWarningsList()).isEmpty();
    assertThat(models.getModel(GetModelRequest.newBuilder().setId(model.getId()).build()))
        .isEqualTo(model.toBuilder().clearAlreadyStored().build());
    assertThat(model.getImportancesOrThrow("gain").getValuesMap()).containsKey("age");
    var ubjson =
        DownloadModelRequest.newBuilder()
            .setId(model.getId())
            .setFormat(ModelFormat.MODEL_FORMAT_UBJSON);
    assertThat(models.downloadModel(ubjson.build()).next().getData().toByteArray())
        .isEqualTo(api.get(path + "/file?format=ubjson").response().body());
    models.deleteModel(DeleteModelRequest.newBuilder().setId(model.getId()).build());
    assertThat(models.listModels(ListModelsRequest.getDefaultInstance()).getItemsList()).isEmpty();
  }

  @Test
  void columnsAreNeverMatchedByTheirOrder() throws Exception {
    ObjectNode file = (ObjectNode) ApiJson.mapper().readTree(modelFile());
    file.withObject("/learner").remove(List.of("feature_names", "feature_types"));
    var request =
        PredictRequest.newBuilder()
            .setModel(importModel(ApiJson.mapper().writeValueAsBytes(file)).getId())
            .addRows(struct(Map.of("a", 1, "b", 0)))
            .build();

    assertThat(
            refusal(
                INVALID_ARGUMENT,
                "invalid_request",
                () -> ModelServiceGrpc.newBlockingStub(channel).predict(request)))
        .contains("f0, f1");
  }

  @Test
  void healthIsOpenAndReflectionListsTheServices() throws Exception {
    var health = HealthGrpc.newBlockingStub(transport);
    var ofJobs = HealthCheckRequest.newBuilder().setService("boostyard.v1.JobService").build();
    assertThat(health.check(HealthCheckRequest.getDefaultInstance()).getStatus())
        .isEqualTo(ServingStatus.SERVING);
    assertThat(health.watch(ofJobs).next().getStatus()).isEqualTo(ServingStatus.SERVING);
    refusal(
        NOT_FOUND,
        "service_not_found",
        () -> health.check(ofJobs.toBuilder().setService("other").build()));

    var reflection = ServerReflectionGrpc.newBlockingV2Stub(channel).serverReflectionInfo();
    reflection.write(ServerReflectionRequest.newBuilder().setListServices("").build());
    assertThat(reflection.read().getListServicesResponse().getServiceList())
        .extracting(ServiceResponse::getName)
        .contains(
            "boostyard.v1.DatasetService", "boostyard.v1.JobService", "boostyard.v1.ModelService");
  }
}
