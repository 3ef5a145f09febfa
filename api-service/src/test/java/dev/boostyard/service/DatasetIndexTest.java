package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.tabular.DataIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetIndexTest extends ServiceTestBase {
  DatasetIndexTest() {
    super(TestService.Database.H2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIndexThatIsDamagedOrLostIsRebuiltFromTheSource(boolean isLost) throws Exception {
    String dataset = "/datasets/" + upload(CSV);
    String description = api.get(dataset + "/description").expect(200).text();
    Path index = storedIndexes().getFirst();

    byte[] bytes = Files.readAllBytes(index);
    Files.delete(index);
    if (!isLost) {
      bytes[bytes.length / 2] ^= 1;
      Files.write(index, bytes);
    }
    assertThat(storedIndexes()).isEmpty();

    assertThat(api.get(dataset + "/description").expect(200).text()).isEqualTo(description);
    assertThat(storedIndexes()).hasSize(1);
  }

  private List<Path> storedIndexes() throws IOException {
    List<Path> indexes = new ArrayList<>();
    for (Path blob : service.blobFiles()) {
      DataIndex.fromBytes(Files.readAllBytes(blob)).ifPresent(_ -> indexes.add(blob));
    }
    return indexes;
  }
}
