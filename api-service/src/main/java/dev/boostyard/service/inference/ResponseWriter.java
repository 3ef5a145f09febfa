package dev.boostyard.service.inference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.LittleEndianDataOutputStream;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.PredictResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.MediaType;

/** Writes an answer: JSON, and after it the bytes of the tensors that are wanted so. */
final class ResponseWriter {
  private ResponseWriter() {}

  static void write(
      InferRequest request,
      PredictResponse answer,
      List<Tensor> outputs,
      HttpServletResponse response)
      throws IOException {
    var binary = new ByteArrayOutputStream();
    List<Map<String, Object>> tensors = new ArrayList<>();
    for (Tensor output : outputs) {
      Map<String, Object> tensor = new LinkedHashMap<>();
      tensor.put("name", output.name());
      tensor.put("datatype", output.type());
      tensor.put("shape", output.shape());
      if (request
          .outputs()
          .getOrDefault(output.name(), request.isSet(InferRequest.BINARY_OUTPUT))) {
        int start = binary.size();
        writeElements(output, new LittleEndianDataOutputStream(binary));
        tensor.put("parameters", Map.of(RequestReader.BINARY_SIZE, binary.size() - start));
      } else {
        tensor.put("data", output.elements());
      }
      tensors.add(tensor);
    }
    byte[] json = ApiJson.mapper().writeValueAsBytes(document(request, answer, tensors));
    if (binary.size() == 0) {
      response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    } else {
      response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
      response.setIntHeader(RequestReader.JSON_LENGTH_HEADER, json.length);
    }
    response.setContentLength(json.length + binary.size());
    response.getOutputStream().write(json);
    binary.writeTo(response.getOutputStream());
  }

  private static Map<String, Object> document(
      InferRequest request, PredictResponse answer, List<Map<String, Object>> tensors) {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("model_name", requireNonNullElse(answer.modelName(), answer.model()));
    if (answer.modelVersion() != null) {
      document.put("model_version", answer.modelVersion().toString());
    }
    // KServe's client needs an id, though the protocol does not.
    document.put("id", requireNonNullElse(request.id(), ""));
    // A parameter cannot be a list.
    document.put(
        "parameters",
        answer.warnings().isEmpty()
            ? Map.of("model_id", answer.model())
            : Map.of("model_id", answer.model(), "warnings", String.join("\n", answer.warnings())));
    document.put("outputs", tensors);
    return document;
  }

  private static void writeElements(Tensor tensor, LittleEndianDataOutputStream out)
      throws IOException {
    for (Object element : tensor.elements()) {
      if (element instanceof Float number) {
        out.writeFloat(number);
      } else {
        byte[] text = String.valueOf(element).getBytes(UTF_8);
        out.writeInt(text.length);
        out.write(text);
      }
    }
  }
}
