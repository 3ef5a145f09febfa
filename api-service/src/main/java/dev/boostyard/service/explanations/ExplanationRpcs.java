package dev.boostyard.service.explanations;

import dev.boostyard.grpc.v1.ExplanationServiceGrpc;
import dev.boostyard.grpc.v1.InteractionsRequest;
import dev.boostyard.grpc.v1.InteractionsResponse;
import dev.boostyard.grpc.v1.PartialDependenceRequest;
import dev.boostyard.grpc.v1.PartialDependenceResponse;
import dev.boostyard.service.models.ModelRpcs;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.ServedModel;
import dev.boostyard.service.rpc.Records;
import dev.boostyard.service.rpc.Rpc;
import io.grpc.stub.StreamObserver;
import org.springframework.stereotype.Service;

/** What {@link ExplanationController} does, over gRPC. */
@Service
class ExplanationRpcs extends ExplanationServiceGrpc.ExplanationServiceImplBase {
  private final Models models;
  private final PartialDependences dependences;

  ExplanationRpcs(Models models, PartialDependences dependences) {
    this.models = models;
    this.dependences = dependences;
  }

  @Override
  public void getInteractions(
      InteractionsRequest request, StreamObserver<InteractionsResponse> answer) {
    Rpc.unary(
        request,
        answer,
        InteractionsResponse.getDefaultInstance(),
        caller -> {
          ServedModel served = models.serve(caller, request.getModel());
          ModelRpcs.requireNamedColumns(served, request.getRowsList());
          return InteractionValues.answer(
              served, Records.from(request, dev.boostyard.api.InteractionsRequest.class, "model"));
        });
  }

  @Override
  public void getPartialDependence(
      PartialDependenceRequest request, StreamObserver<PartialDependenceResponse> answer) {
    Rpc.unary(
        request,
        answer,
        PartialDependenceResponse.getDefaultInstance(),
        caller -> {
          ServedModel served = models.serve(caller, request.getModel());
          ModelRpcs.requireNamedColumns(served, request.getRowsList());
          return dependences.answer(
              caller,
              served,
              Records.from(request, dev.boostyard.api.PartialDependenceRequest.class, "model"));
        });
  }
}
