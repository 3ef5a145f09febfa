package dev.boostyard.service.registry;

import com.google.protobuf.Empty;
import dev.boostyard.api.AliasRequest;
import dev.boostyard.api.RegistryQuery;
import dev.boostyard.api.RegistryUpdate;
import dev.boostyard.api.VersionRequest;
import dev.boostyard.grpc.v1.AliasChange;
import dev.boostyard.grpc.v1.Comparison;
import dev.boostyard.grpc.v1.ComparisonRequest;
import dev.boostyard.grpc.v1.DeleteAliasRequest;
import dev.boostyard.grpc.v1.GetModelVersionRequest;
import dev.boostyard.grpc.v1.GetRegisteredModelRequest;
import dev.boostyard.grpc.v1.ListAliasChangesRequest;
import dev.boostyard.grpc.v1.ListAliasChangesResponse;
import dev.boostyard.grpc.v1.ListModelVersionsRequest;
import dev.boostyard.grpc.v1.ListModelVersionsResponse;
import dev.boostyard.grpc.v1.ListRegisteredModelsRequest;
import dev.boostyard.grpc.v1.ListRegisteredModelsResponse;
import dev.boostyard.grpc.v1.ModelVersion;
import dev.boostyard.grpc.v1.RegisterModelRequest;
import dev.boostyard.grpc.v1.RegisteredModel;
import dev.boostyard.grpc.v1.RegistryServiceGrpc;
import dev.boostyard.grpc.v1.SetAliasRequest;
import dev.boostyard.grpc.v1.UpdateModelVersionRequest;
import dev.boostyard.grpc.v1.UpdateRegisteredModelRequest;
import dev.boostyard.service.rpc.Records;
import dev.boostyard.service.rpc.Rpc;
import io.grpc.stub.StreamObserver;
import org.springframework.stereotype.Service;

/** What {@link RegistryController} and {@link ComparisonController} do, over gRPC. */
@Service
class RegistryRpcs extends RegistryServiceGrpc.RegistryServiceImplBase {
  private static final RegisteredModel NAME = RegisteredModel.getDefaultInstance();
  private static final ModelVersion VERSION = ModelVersion.getDefaultInstance();

  private final Registry registry;
  private final Aliases aliases;
  private final Comparisons comparisons;

  RegistryRpcs(Registry registry, Aliases aliases, Comparisons comparisons) {
    this.registry = registry;
    this.aliases = aliases;
    this.comparisons = comparisons;
  }

  @Override
  public void listRegisteredModels(
      ListRegisteredModelsRequest request, StreamObserver<ListRegisteredModelsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListRegisteredModelsResponse.getDefaultInstance(),
        caller ->
            registry.list(
                caller,
                Records.from(request, RegistryQuery.class, "page_size", "page_token"),
                page));
  }

  @Override
  public void getRegisteredModel(
      GetRegisteredModelRequest request, StreamObserver<RegisteredModel> answer) {
    Rpc.unary(request, answer, NAME, caller -> registry.get(caller, request.getName()));
  }

  @Override
  public void updateRegisteredModel(
      UpdateRegisteredModelRequest request, StreamObserver<RegisteredModel> answer) {
    Rpc.unary(
        request,
        answer,
        NAME,
        caller ->
            registry.update(
                caller, request.getName(), Records.from(request, RegistryUpdate.class, "name")));
  }

  @Override
  public void registerModel(RegisterModelRequest request, StreamObserver<ModelVersion> answer) {
    Rpc.unary(
        request,
        answer,
        VERSION,
        caller ->
            registry.register(
                caller, request.getName(), Records.from(request, VersionRequest.class, "name")));
  }

  @Override
  public void listModelVersions(
      ListModelVersionsRequest request, StreamObserver<ListModelVersionsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListModelVersionsResponse.getDefaultInstance(),
        caller -> registry.listVersions(caller, request.getName(), page));
  }

  @Override
  public void getModelVersion(GetModelVersionRequest request, StreamObserver<ModelVersion> answer) {
    Rpc.unary(
        request,
        answer,
        VERSION,
        caller -> registry.getVersion(caller, request.getName(), request.getVersion()));
  }

  @Override
  public void updateModelVersion(
      UpdateModelVersionRequest request, StreamObserver<ModelVersion> answer) {
    Rpc.unary(
        request,
        answer,
        VERSION,
        caller ->
            registry.updateVersion(
                caller,
                request.getName(),
                request.getVersion(),
                Records.from(request, RegistryUpdate.class, "name", "version")));
  }

  @Override
  public void setAlias(SetAliasRequest request, StreamObserver<AliasChange> answer) {
    var target =
        new AliasRequest(
            request.getVersion(),
            request.hasExpectedVersion() ? request.getExpectedVersion() : null,
            request.getForce());
    Rpc.unary(
        request,
        answer,
        AliasChange.getDefaultInstance(),
        caller -> aliases.set(caller, request.getName(), request.getAlias(), target));
  }

  @Override
  public void deleteAlias(DeleteAliasRequest request, StreamObserver<Empty> answer) {
    Integer expected = request.hasExpectedVersion() ? request.getExpectedVersion() : null;
    Rpc.action(
        request,
        answer,
        caller -> aliases.remove(caller, request.getName(), request.getAlias(), expected));
  }

  @Override
  public void listAliasChanges(
      ListAliasChangesRequest request, StreamObserver<ListAliasChangesResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListAliasChangesResponse.getDefaultInstance(),
        caller ->
            aliases.history(caller, request.getName(), Records.orNull(request.getAlias()), page));
  }

  @Override
  public void compareModels(ComparisonRequest request, StreamObserver<Comparison> answer) {
    Rpc.unary(
        request,
        answer,
        Comparison.getDefaultInstance(),
        caller ->
            comparisons.compare(
                caller, Records.from(request, dev.boostyard.api.ComparisonRequest.class)));
  }
}
