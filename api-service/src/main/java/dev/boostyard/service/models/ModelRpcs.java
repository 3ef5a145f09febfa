package dev.boostyard.service.models;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Empty;
import com.google.protobuf.Struct;
import dev.boostyard.api.ImportOptions;
import dev.boostyard.api.ModelQuery;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.grpc.v1.DeleteModelRequest;
import dev.boostyard.grpc.v1.DownloadModelRequest;
import dev.boostyard.grpc.v1.FileChunk;
import dev.boostyard.grpc.v1.GetModelRequest;
import dev.boostyard.grpc.v1.ListModelsRequest;
import dev.boostyard.grpc.v1.ListModelsResponse;
import dev.boostyard.grpc.v1.ModelServiceGrpc;
import dev.boostyard.grpc.v1.PredictRequest;
import dev.boostyard.grpc.v1.PredictResponse;
import dev.boostyard.grpc.v1.StoredModel;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.rpc.FileChunks;
import dev.boostyard.service.rpc.Messages;
import dev.boostyard.service.rpc.Outbound;
import dev.boostyard.service.rpc.Records;
import dev.boostyard.service.rpc.Rpc;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import org.springframework.stereotype.Service;

/** What {@link ModelController} and {@link PredictionController} do, over gRPC. */
@Service
public class ModelRpcs extends ModelServiceGrpc.ModelServiceImplBase {
  private static final StoredModel MODEL = StoredModel.getDefaultInstance();

  private final Models models;
  private final ModelImports imports;
  private final ModelLists lists;
  private final ModelDeletions deletions;
  private final ModelFiles files;
  private final Predictions predictions;

  ModelRpcs(
      Models models,
      ModelImports imports,
      ModelLists lists,
      ModelDeletions deletions,
      ModelFiles files,
      Predictions predictions) {
    this.models = models;
    this.imports = imports;
    this.lists = lists;
    this.deletions = deletions;
    this.files = files;
    this.predictions = predictions;
  }

  @Override
  public StreamObserver<FileChunk> importModel(StreamObserver<StoredModel> answer) {
    return Rpc.<FileChunk, StoredModel>receiving(
        answer,
        (caller, in) -> {
          FileChunk first = requireNonNullElse(in.peek(), FileChunk.getDefaultInstance());
          var options = Records.from(first.getImportOptions(), ImportOptions.class);
          return Messages.from(
              imports.importFile(caller, in.bytes(_ -> true, FileChunk::getData), options), MODEL);
        });
  }

  @Override
  public void getModel(GetModelRequest request, StreamObserver<StoredModel> answer) {
    Rpc.unary(request, answer, MODEL, caller -> models.get(caller, request.getId()));
  }

  @Override
  public void listModels(ListModelsRequest request, StreamObserver<ListModelsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListModelsResponse.getDefaultInstance(),
        caller ->
            lists.list(
                caller, Records.from(request, ModelQuery.class, "page_size", "page_token"), page));
  }

  @Override
  public void downloadModel(DownloadModelRequest request, StreamObserver<FileChunk> chunks) {
    Rpc.sending(request, chunks, (caller, out) -> send(caller, request, out));
  }

  public void send(Caller caller, DownloadModelRequest request, Outbound<FileChunk> out)
      throws IOException {
    ModelFormat format =
        switch (request.getFormat()) {
          case MODEL_FORMAT_UNSPECIFIED, MODEL_FORMAT_JSON -> ModelFormat.JSON;
          case MODEL_FORMAT_UBJSON -> ModelFormat.UBJSON;
          case UNRECOGNIZED ->
              throw ApiException.invalid("there is no format %d", request.getFormatValue());
        };
    FileChunks.send(files.open(caller, request.getId(), format).bytes(), out);
  }

  @Override
  public void predict(PredictRequest request, StreamObserver<PredictResponse> answer) {
    Rpc.unary(
        request, answer, PredictResponse.getDefaultInstance(), caller -> answer(caller, request));
  }

  private Record answer(Caller caller, PredictRequest request) {
    ServedModel served = models.serve(caller, request.getModel());
    return predictions.answer(served, () -> rowsFor(served, request));
  }

  private static dev.boostyard.api.PredictRequest rowsFor(
      ServedModel served, PredictRequest request) {
    var rows = Records.from(request, dev.boostyard.api.PredictRequest.class, "model");
    requireNamedColumns(served, request.getRowsList());
    return rows;
  }

  /** JSON rows would be taken in their order, but a Struct's fields have none. */
  public static void requireNamedColumns(ServedModel served, List<Struct> rows) {
    if (served.model().featureNames().isEmpty()
        && rows.stream().anyMatch(ModelRpcs::hasOnlyUnnumberedColumns)) {
      throw ApiException.invalid("the model's features have no names; call them f0, f1, ...");
    }
  }

  private static boolean hasOnlyUnnumberedColumns(Struct row) {
    return row.getFieldsCount() > 0
        && row.getFieldsMap().keySet().stream().noneMatch(name -> name.matches("f\\d+"));
  }

  @Override
  public void deleteModel(DeleteModelRequest request, StreamObserver<Empty> answer) {
    Rpc.action(request, answer, caller -> deletions.delete(caller, request.getId()));
  }
}
