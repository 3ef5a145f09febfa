package dev.boostyard.service.datasets;

import com.google.protobuf.Empty;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.Registration;
import dev.boostyard.grpc.v1.Dataset;
import dev.boostyard.grpc.v1.DatasetServiceGrpc;
import dev.boostyard.grpc.v1.DeleteDatasetRequest;
import dev.boostyard.grpc.v1.GetDatasetRequest;
import dev.boostyard.grpc.v1.ListDatasetsRequest;
import dev.boostyard.grpc.v1.ListDatasetsResponse;
import dev.boostyard.grpc.v1.RegisterDatasetRequest;
import dev.boostyard.grpc.v1.UploadDatasetRequest;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.rpc.Inbound;
import dev.boostyard.service.rpc.Messages;
import dev.boostyard.service.rpc.Records;
import dev.boostyard.service.rpc.Rpc;
import dev.boostyard.tabular.internal.layout.Part;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.stereotype.Service;

/** What {@link DatasetController} does, over gRPC. */
@Service
class DatasetRpcs extends DatasetServiceGrpc.DatasetServiceImplBase {
  private static final Dataset DATASET = Dataset.getDefaultInstance();

  private final Datasets datasets;
  private final NewDatasets additions;
  private final Uploads uploads;

  DatasetRpcs(Datasets datasets, NewDatasets additions, Uploads uploads) {
    this.datasets = datasets;
    this.additions = additions;
    this.uploads = uploads;
  }

  @Override
  public StreamObserver<UploadDatasetRequest> uploadDataset(StreamObserver<Dataset> answer) {
    return Rpc.receiving(answer, this::upload);
  }

  private Dataset upload(Caller caller, Inbound<UploadDatasetRequest> in) throws IOException {
    UploadDatasetRequest first = in.takeIf(UploadDatasetRequest::hasHeader);
    var header =
        first == null ? UploadDatasetRequest.Header.getDefaultInstance() : first.getHeader();
    ReadOptions options = Records.from(header.getReadOptions(), ReadOptions.class);
    var _ = DatasetReaders.checked(options); // Before gigabytes have been sent.
    String filename = header.hasFilename() ? header.getFilename() : null;
    try (Upload upload = uploads.receive(filename, new StreamContent(in))) {
      if (in.peek() != null) {
        throw ApiException.invalid(
            "send the header first, then either one file's data, or each part before its data");
      }
      return Messages.from(additions.store(caller, upload, options), DATASET);
    }
  }

  @Override
  public void registerDataset(RegisterDatasetRequest request, StreamObserver<Dataset> answer) {
    Rpc.unary(
        request,
        answer,
        DATASET,
        caller -> additions.register(caller, Records.from(request, Registration.class)));
  }

  @Override
  public void getDataset(GetDatasetRequest request, StreamObserver<Dataset> answer) {
    Rpc.unary(request, answer, DATASET, caller -> datasets.get(caller, request.getId()));
  }

  @Override
  public void listDatasets(
      ListDatasetsRequest request, StreamObserver<ListDatasetsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListDatasetsResponse.getDefaultInstance(),
        caller -> datasets.list(caller, page));
  }

  @Override
  public void deleteDataset(DeleteDatasetRequest request, StreamObserver<Empty> answer) {
    Rpc.action(request, answer, caller -> datasets.delete(caller, request.getId()));
  }

  private record StreamContent(Inbound<UploadDatasetRequest> in) implements UploadContent {
    @Override
    public long statedLength() {
      return -1;
    }

    @Override
    public boolean hasParts() throws IOException {
      UploadDatasetRequest next = in.peek();
      return next != null && next.hasPart();
    }

    @Override
    public InputStream file() {
      return in.bytes(UploadDatasetRequest::hasData, UploadDatasetRequest::getData);
    }

    @Override
    public Parts parts() {
      return () -> {
        UploadDatasetRequest start = in.takeIf(UploadDatasetRequest::hasPart);
        return start == null ? null : new Part(start.getPart(), file());
      };
    }
  }
}
