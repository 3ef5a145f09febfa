package dev.boostyard.service.rpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Struct;
import com.google.protobuf.WireFormat;
import dev.boostyard.service.errors.ApiException;
import java.io.IOException;

/** Estimates from its bytes what a message will take once parsed: two of them can become 500. */
final class MessageSizes {
  // Each with its copy in the request's record.
  private static final int STRUCT_BYTES = 400;
  private static final int MESSAGE_BYTES = 80;
  private static final int SCALAR_BYTES = 48;

  /** For each byte of a field that this release does not know, which may hold nested groups. */
  private static final int UNKNOWN_EXPANSION = 256;

  /** The parser refuses more. */
  private static final int MOST_DEPTH = 100;

  private MessageSizes() {}

  static long parsed(byte[] message, Descriptor type) {
    try {
      return 2L * message.length + objects(CodedInputStream.newInstance(message), type, 0);
    } catch (IOException e) {
      throw ApiException.invalid("the request is not a %s: %s", type.getName(), e.getMessage());
    }
  }

  private static long objects(CodedInputStream in, Descriptor type, int depth) throws IOException {
    if (depth > MOST_DEPTH) {
      throw new IOException("it nests too deep");
    }
    long bytes = type == Struct.getDescriptor() ? STRUCT_BYTES : MESSAGE_BYTES;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int start = in.getTotalBytesRead();
      if (field == null || WireFormat.getTagWireType(tag) != field.getLiteType().getWireType()) {
        in.skipField(tag);
        bytes += UNKNOWN_EXPANSION * (1L + in.getTotalBytesRead() - start);
      } else if (field.getType() == FieldDescriptor.Type.MESSAGE) {
        int outer = in.pushLimit(in.readRawVarint32());
        bytes += objects(in, field.getMessageType(), depth + 1);
        in.popLimit(outer);
      } else {
        in.skipField(tag);
        bytes += SCALAR_BYTES;
      }
    }
    return bytes;
  }
}
