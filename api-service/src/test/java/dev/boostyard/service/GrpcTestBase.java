package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.boostyard.api.ServiceInfo;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.service.errors.Statuses;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives tests a channel to the public gRPC API. */
abstract class GrpcTestBase extends ServiceTestBase {
  /** Without a token. */
  ManagedChannel transport;

  /** With the home's. */
  Channel channel;

  GrpcTestBase() {
    super(TestService.Database.H2);
  }

  @BeforeEach
  void dial() throws Exception {
    int port = api.get("/info").as(ServiceInfo.class).grpcPort();
    transport =
        ManagedChannelBuilder.forAddress(service.url().getHost(), port).usePlaintext().build();
    channel = channelWith(service.token());
  }

  @AfterEach
  void hangUp() {
    transport.shutdownNow();
  }

  Channel channelWith(String token) {
    Metadata headers = new Metadata();
    headers.put(AgentProtocol.AUTHORIZATION, "Bearer " + token);
    return ClientInterceptors.intercept(
        transport, MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  /** Checks that a call is refused, and returns the description. */
  static String refusal(Status.Code status, String code, ThrowingCallable call) {
    Throwable failure = catchThrowable(call);
    assertThat(failure).isNotNull();
    assertThat(Status.fromThrowable(failure).getCode()).as("%s", failure).isEqualTo(status);
    assertThat(Status.trailersFromThrowable(failure).get(Statuses.CODE)).isEqualTo(code);
    return Status.fromThrowable(failure).getDescription();
  }

  static Struct struct(Map<String, ?> cells) {
    Struct.Builder struct = Struct.newBuilder();
    cells.forEach(
        (name, cell) ->
            struct.putFields(
                name,
                cell instanceof Number number
                    ? Value.newBuilder().setNumberValue(number.doubleValue()).build()
                    : Value.newBuilder().setStringValue(cell.toString()).build()));
    return struct.build();
  }
}
