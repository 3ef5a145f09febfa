package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.boostyard.api.Job;
import dev.boostyard.grpc.v1.Dataset;
import dev.boostyard.grpc.v1.GridAxis;
import dev.boostyard.grpc.v1.JobSpec;
import dev.boostyard.grpc.v1.RegisteredModel;
import dev.boostyard.grpc.v1.StoredModel;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Keeps the .proto files from falling behind the records of the REST API. */
class ProtoContractTest {
  private static final List<FileDescriptor> FILES =
      List.of(
          Dataset.getDescriptor().getFile(),
          GridAxis.getDescriptor().getFile(),
          JobSpec.getDescriptor().getFile(),
          RegisteredModel.getDescriptor().getFile(),
          StoredModel.getDescriptor().getFile());

  private static Optional<Class<?>> namesake(String name) {
    return Optional.ofNullable(
        Class.forName(Job.class.getModule(), Job.class.getPackageName() + "." + name));
  }

  @Test
  void messagesHaveEveryFieldOfTheirRecords() {
    List<Descriptor> messages =
        FILES.stream()
            .flatMap(file -> file.getMessageTypes().stream())
            .filter(message -> namesake(message.getName()).isPresent())
            .toList();
    assertThat(messages).contains(JobSpec.getDescriptor(), StoredModel.getDescriptor());
    for (Descriptor message : messages) {
      RecordComponent[] components =
          namesake(message.getName()).orElseThrow().getRecordComponents();
      assertThat(message.getFields().stream().map(FieldDescriptor::getJsonName))
          .as(message.getName())
          .containsAll(Arrays.stream(components).map(RecordComponent::getName).toList());
    }
  }

  @Test
  void enumsHaveEveryConstant() {
    List<EnumDescriptor> enums =
        FILES.stream()
            .flatMap(file -> file.getEnumTypes().stream())
            .filter(type -> namesake(type.getName()).isPresent())
            .toList();
    assertThat(enums).isNotEmpty();
    for (EnumDescriptor type : enums) {
      for (Object constant : namesake(type.getName()).orElseThrow().getEnumConstants()) {
        assertThat(type.getValues()).anyMatch(value -> value.getName().endsWith("_" + constant));
      }
    }
  }
}
