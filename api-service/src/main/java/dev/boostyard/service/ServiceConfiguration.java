package dev.boostyard.service;

import dev.boostyard.service.home.Home;
import dev.boostyard.service.home.Settings;
import dev.boostyard.store.StoreConfiguration;
import java.io.IOException;
import java.time.Clock;
import java.time.ZoneOffset;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

@SpringBootApplication(proxyBeanMethods = false, exclude = ErrorMvcAutoConfiguration.class)
@EnableConfigurationProperties(Settings.class)
@Import(StoreConfiguration.class)
class ServiceConfiguration {
  @Bean
  Home home(Settings settings) throws IOException {
    return new Home(settings.home());
  }

  /** Ticks in milliseconds, so that a time is the same before and after it is stored. */
  @Bean
  @ConditionalOnMissingBean
  Clock clock() {
    return Clock.tickMillis(ZoneOffset.UTC);
  }
}
