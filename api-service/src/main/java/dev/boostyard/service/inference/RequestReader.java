package dev.boostyard.service.inference;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.web.RequestSizes;
import dev.boostyard.service.web.StrictJson;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads the body of a request: JSON, and after it the bytes of any binary tensors, in order. */
final class RequestReader {
  /** Has the length of the JSON, if bytes follow it. */
  static final String JSON_LENGTH_HEADER = "Inference-Header-Content-Length";

  /** The parameter of a tensor that has the length of its bytes. */
  static final String BINARY_SIZE = "binary_data_size";

  /** In memory for each byte of the densest JSON. */
  private static final int JSON_EXPANSION = 48;

  /** In memory for an element, and for its cell in a row. */
  private static final int ELEMENT_BYTES = 96;

  private static final int ROW_BYTES = 160;

  /** Python's clients write a missing number as NaN, which JSON lacks. */
  private static final JsonMapper JSON =
      ApiJson.configure(
              JsonMapper.builder(
                  JsonFactory.builder()
                      .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                      .streamReadConstraints(
                          StreamReadConstraints.builder().maxNestingDepth(32).build())
                      .build()))
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  private record Document(
      @Nullable String id,
      @Nullable Map<String, @Nullable Object> parameters,
      @Nullable List<@Nullable TensorDocument> inputs,
      @Nullable List<@Nullable TensorDocument> outputs) {}

  private record TensorDocument(
      @Nullable String name,
      @Nullable List<@Nullable Integer> shape,
      @Nullable String datatype,
      @Nullable Map<String, @Nullable Object> parameters,
      @Nullable List<@Nullable Object> data) {}

  private final byte[] body;
  private final int jsonLength;
  private final ByteBuffer binary;

  private RequestReader(byte[] body, int jsonLength) {
    this.body = body;
    this.jsonLength = jsonLength;
    binary = ByteBuffer.wrap(body).position(jsonLength);
  }

  /** Waits for all of the body. Nothing is parsed until {@link #read}. */
  static RequestReader receive(HttpServletRequest request) throws IOException {
    String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw new ApiException(ErrorCode.UNSUPPORTED_MEDIA_TYPE, "send the body without compression");
    }
    byte[] body =
        Work.current()
            .receive(
                request.getInputStream(), request.getContentLengthLong(), RequestSizes.ROWS_BYTES);
    String stated = request.getHeader(JSON_LENGTH_HEADER);
    Integer jsonLength =
        stated == null ? Integer.valueOf(body.length) : Ints.tryParse(stated.strip());
    if (jsonLength == null || jsonLength < 0 || jsonLength > body.length) {
      throw ApiException.invalid(
          "%s is '%s', and the body has %d bytes", JSON_LENGTH_HEADER, stated, body.length);
    }
    return new RequestReader(body, jsonLength);
  }

  InferRequest read() {
    Work.current().reserve((long) jsonLength * JSON_EXPANSION + 2L * binary.remaining());
    Document document;
    try {
      document = JSON.readValue(body, 0, jsonLength, Document.class);
    } catch (JacksonException e) {
      throw ApiException.invalid("%s", StrictJson.explain(e).detail());
    }
    if (document == null || document.inputs() == null || document.inputs().isEmpty()) {
      throw ApiException.invalid(
          "inputs is empty; give one 2-D tensor, or a tensor for each column");
    }
    List<Tensor> inputs = new ArrayList<>();
    for (TensorDocument input : document.inputs()) {
      inputs.add(decode(nameOf(input), requireNonNull(input), inputs.isEmpty()));
    }
    if (binary.hasRemaining()) {
      throw ApiException.invalid("the body's last %d bytes belong to no input", binary.remaining());
    }
    Map<String, @Nullable Object> parameters = orEmpty(document.parameters());
    boolean allBinary = InferRequest.isSet(parameters, InferRequest.BINARY_OUTPUT, false);
    Map<String, Boolean> outputs = new LinkedHashMap<>();
    if (document.outputs() != null) {
      for (TensorDocument output : document.outputs()) {
        outputs.put(
            nameOf(output),
            InferRequest.isSet(
                orEmpty(requireNonNull(output).parameters()), "binary_data", allBinary));
      }
    }
    return new InferRequest(document.id(), parameters, inputs, outputs);
  }

  private static String nameOf(@Nullable TensorDocument tensor) {
    if (tensor == null || tensor.name() == null) {
      throw ApiException.invalid("every input and output needs a name");
    }
    return tensor.name();
  }

  private static Map<String, @Nullable Object> orEmpty(
      @Nullable Map<String, @Nullable Object> parameters) {
    return parameters == null ? new HashMap<>() : parameters;
  }

  private Tensor decode(String name, TensorDocument input, boolean isFirst) {
    DataType type = DataType.of(name, input.datatype());
    List<Integer> shape = shapeOf(name, input);
    long count = shape.stream().mapToLong(Integer::longValue).reduce(1, (a, b) -> a * b);
    // Each element takes a byte at least, so a false shape reserves nothing.
    if (count > body.length) {
      throw mismatch(name, shape, "fewer");
    }
    Work.current()
        .reserve(count * ELEMENT_BYTES + (isFirst ? (long) shape.getFirst() * ROW_BYTES : 0));
    List<@Nullable Object> elements = new ArrayList<>();
    Object binarySize = orEmpty(input.parameters()).get(BINARY_SIZE);
    if (binarySize != null) {
      ByteBuffer bytes = take(name, binarySize);
      try {
        while (elements.size() < count) {
          elements.add(type.read(bytes));
        }
      } catch (BufferUnderflowException _) {
        throw mismatch(name, shape, "fewer");
      }
      if (bytes.hasRemaining()) {
        throw mismatch(name, shape, "more");
      }
    } else if (input.data() != null) {
      flatten(name, shape, input.data(), elements);
    }
    if (elements.size() != count) {
      throw mismatch(name, shape, String.valueOf(elements.size()));
    }
    return new Tensor(name, type, shape, elements);
  }

  private static List<Integer> shapeOf(String name, TensorDocument input) {
    List<@Nullable Integer> shape = input.shape();
    if (shape == null
        || shape.isEmpty()
        || shape.size() > 2
        || shape.stream().anyMatch(size -> size == null || size < 1)) {
      throw ApiException.invalid(
          "input '%s' has the shape %s; give [rows] or [rows, columns], with at least one of each",
          name, shape);
    }
    return shape.stream().map(Objects::requireNonNull).toList();
  }

  /** The data may be flat, or a list of rows. */
  private static void flatten(
      String name,
      List<Integer> shape,
      List<@Nullable Object> data,
      List<@Nullable Object> elements) {
    for (Object item : data) {
      if (!(item instanceof List<?> row)) {
        elements.add(item);
      } else if (shape.size() == 2
          && row.size() == shape.getLast()
          && data.size() == shape.getFirst()) {
        elements.addAll(row);
      } else {
        throw ApiException.invalid(
            "the lists in input '%s' do not have its shape, %s", name, shape);
      }
    }
  }

  private ByteBuffer take(String name, Object size) {
    if (!(size instanceof Integer length) || length < 0 || length > binary.remaining()) {
      throw ApiException.invalid(
          "input '%s' has a %s of %s, and %d bytes are left",
          name, BINARY_SIZE, size, binary.remaining());
    }
    ByteBuffer bytes = binary.slice(binary.position(), length).order(ByteOrder.LITTLE_ENDIAN);
    binary.position(binary.position() + length);
    return bytes;
  }

  private static ApiException mismatch(String name, List<Integer> shape, String found) {
    return ApiException.invalid("input '%s' has the shape %s, but %s elements", name, shape, found);
  }
}
