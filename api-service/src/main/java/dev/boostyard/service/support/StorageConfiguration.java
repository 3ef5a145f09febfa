package dev.boostyard.service.support;

import dev.boostyard.blobs.BlobStore;
import dev.boostyard.blobs.FolderBlobStore;
import dev.boostyard.service.home.Home;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class StorageConfiguration {
  @Bean
  BlobStore blobStore(Home home) throws IOException {
    return new FolderBlobStore(home.blobs());
  }
}
