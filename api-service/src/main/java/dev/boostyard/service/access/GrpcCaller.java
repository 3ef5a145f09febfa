package dev.boostyard.service.access;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;

/** Who made the gRPC call that this thread is handling. */
public final class GrpcCaller {
  static final Context.Key<Caller> KEY = Context.key("caller");

  private GrpcCaller() {}

  public static Caller get() {
    return requireNonNull(KEY.get(), "this thread is handling no gRPC call");
  }
}
