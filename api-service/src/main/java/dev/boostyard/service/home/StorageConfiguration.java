package dev.boostyard.service.home;

import dev.boostyard.blobs.BlobStore;
import dev.boostyard.blobs.FolderBlobStore;
import dev.boostyard.blobs.S3BlobStore;
import dev.boostyard.blobs.S3Settings;
import dev.boostyard.blobs.Sources;
import java.io.IOException;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Where blobs are kept: in the home, or under the s3:// URI in BOOSTYARD_BLOBS. */
@Configuration(proxyBeanMethods = false)
class StorageConfiguration {
  private final String blobs;
  private final S3Settings s3;

  StorageConfiguration(@Value("${boostyard.blobs:}") String blobs, Environment environment) {
    this.blobs = blobs;
    s3 = S3Settings.of(environment::getProperty);
  }

  @Bean
  BlobStore blobStore(Home home) throws IOException {
    if (blobs.isEmpty()) {
      return new FolderBlobStore(home.blobs());
    }
    try {
      return new S3BlobStore(s3, blobs, home.blobs());
    } catch (IOException e) {
      throw new InvalidConfigurationPropertyValueException(
          "boostyard.blobs", blobs, e.getMessage());
    }
  }

  @Bean
  Sources sources(Home home, BlobStore checkedFirst) {
    String folder = home.blobs().resolveSibling("").toString();
    return new Sources(s3, blobs.isEmpty() ? List.of(folder) : List.of(folder, blobs));
  }
}
